import json
import shutil

import pytest

from korcoref_core.labelled import LabelledDocument, write_labelled
from korcoref_pipelines.cli import main

SCRIPT = "<script>document.title='run'</script>"
TEXT = "이순신은 조선의 장군이다. 그는 서울에서 태어났다. "
OPTIONS = ["--workers", "1", "--kb", "none"]


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    root = tmp_path_factory.mktemp("report")
    records = [{"id": SCRIPT, "text": TEXT + SCRIPT}, {"id": "long", "text": TEXT + "." * 50_000}]
    records += [{"text": "비가 왔다."}] * 300 + [{SCRIPT: 1}] * 300
    source = root / "<script>x<img src=x onerror=alert(1)>.jsonl"
    source.write_text("\n".join(map(json.dumps, records)))
    assert main(["run", str(source), "--output", str(root / "out"), "--max-errors", "300", *OPTIONS]) == 0
    assert main(["report", str(root / "out")]) == 0
    return root / "out" / "report.html"


def test_the_page_is_small_and_has_each_part(report):
    page = report.read_text(encoding="utf-8")
    assert len(page) < 60_000
    for part in ("<b>302</b>", "50 of 300", "12 of 302", "<td>morphemes", "<td>이순신"):
        assert part in page
    assert "<script" not in page and "<img" not in page


def test_in_a_browser_text_stays_text_and_pointing_lights_the_chain(report):
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is absent")
    with playwright.sync_playwright() as driver:
        # Without the page's own policy, so that only its escaping is tested.
        page = driver.chromium.launch(executable_path=chromium).new_page(bypass_csp=True)
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(report.as_uri())
        assert page.title() == "korcoref report" and len(requests) == 1
        article = page.locator("article").first
        assert article.inner_text().count(SCRIPT) == 2 and "<script>x<img" in article.inner_text()

        def lit():
            script = (
                "ms => ms.filter(m => getComputedStyle(m).outlineStyle != 'none').map(m => m.textContent)"
            )
            return page.locator("mark").evaluate_all(script)

        assert lit() == []
        pronoun = article.locator("mark", has_text="그").first
        pronoun.hover()
        assert lit() == ["이순신", "그"]
        assert "linked by" in pronoun.evaluate("m => getComputedStyle(m, '::after').content")


def test_after_evaluate_it_shows_scores_and_link_errors(tmp_path):
    write_labelled(tmp_path / "gold.jsonl", [LabelledDocument("d", TEXT, [[(5, 7), (18, 20)]])])
    assert main(["evaluate", str(tmp_path / "gold.jsonl"), "--output", str(tmp_path / "out"), *OPTIONS]) == 0
    assert main(["report", str(tmp_path / "out"), "--output", str(tmp_path / "page.html")]) == 0
    scores, _, errors = (tmp_path / "page.html").read_text(encoding="utf-8").partition("Missed links")
    missed, _, wrong = errors.partition("Wrong links")
    assert "CoNLL 0.00% at head match" in scores
    assert "<b>서울</b>" in missed and "<b>그</b>" in wrong
