import csv
import random
from itertools import permutations

import pytest

from korcoref_core.document import Document, Failure
from korcoref_core.entities import Entity, Mention
from korcoref_core.errors import InputError
from korcoref_core.labelled import LabelledDocument, read_labelled
from korcoref_core.scoring import (
    METRICS,
    LinkError,
    Scores,
    align,
    bootstrap_interval,
    link_errors,
    paired,
    score_document,
    score_resolved,
)
from korcoref_core.scoring.metrics import score_clusters

# The table's MUC of 1.0 for these two is a placeholder, commented out in the reference scorer's own tests.
CORRECTED = {("B1", "muc"): 1 / 3, ("C1", "muc"): 2 / 4}


def test_agrees_with_the_reference_scorer(shared_data):
    folder = shared_data / "scorer"
    rows = csv.DictReader((folder / "expected.tsv").read_text().splitlines(), delimiter="\t")
    rows = [row for row in rows if row["metric"] != "blanc"]
    assert len(rows) > 60
    for row in rows:
        ((key, response),) = paired(
            read_labelled(folder / row["key"]), read_labelled(folder / row["response"])
        )
        scores = score_document(key, response.clusters, "exact", keep_singletons=True).as_dict()
        for part, value in scores[row["metric"]].items():
            expected = CORRECTED.get((row["case"], row["metric"]), float(row[part]))
            assert value == pytest.approx(expected, abs=1e-4), row


def test_each_metric_on_a_worked_example():
    scores = score_clusters(["abc", "defg"], ["ab", "cd", "fghi"])
    expected = {
        "muc": (2 / 5, 2 / 5),
        "bcub": (35 / 84, 4 / 8),
        "ceafe": (1.3 / 2, 1.3 / 3),
        "ceafm": (4 / 7, 4 / 8),
        "lea": ((1 + 4 / 6) / 7, (2 + 4 / 6) / 8),
        "mentions": (6 / 7, 6 / 8),
    }
    for metric, values in expected.items():
        assert (scores[metric].recall, scores[metric].precision) == pytest.approx(values)


def random_partition(generator, items, size):
    clusters = [[] for _ in range(size)]
    for item in items:
        generator.choice(clusters).append(item)
    return [cluster for cluster in clusters if cluster]


def test_ceaf_finds_the_best_pairing_and_swapping_sides_swaps_recall_and_precision():
    generator = random.Random(0)
    for _ in range(100):
        key, response = (random_partition(generator, generator.sample(range(14), 10), 4) for _ in range(2))
        scores, swapped = score_clusters(key, response), score_clusters(response, key)
        orders = permutations([*response, [], [], []], len(key))
        assert scores["ceafm"].recalled == max(sum(len({*k} & {*r}) for k, r in zip(key, o)) for o in orders)
        for metric in METRICS:
            assert scores[metric].recall == pytest.approx(swapped[metric].precision)


@pytest.mark.parametrize("match", ["head", "exact"])
def test_any_document_scores_one_against_itself(match):
    generator = random.Random(1)
    for _ in range(200):
        text = "".join(generator.choices("가나다 ()", k=30))
        spans = {(s, s + generator.randint(1, 8)) for s in generator.choices(range(22), k=12)}
        key = LabelledDocument("d", text, random_partition(generator, spans, 3))
        assert score_document(key, key.clusters, match).conll == pytest.approx(1)


@pytest.mark.parametrize(
    ("gold", "predicted", "pairs"),
    [
        ("새 한빛은행", "한빛은행", True),
        ("한빛은행", "새 한빛은행", True),
        ("한빛은행", "한빛", True),
        ("새 한빛은행", "새", False),
        ("새 한빛은행(Hanbit Bank)", "한빛은행", True),
        ("한빛은행", "한빛은행(Hanbit Bank)", True),
        ("새 한빛은행(Hanbit Bank)", "Hanbit", False),
        ("새 한빛은행(Hanbit Bank)", "Hanbit Bank", False),
        ("본점", "본점은", True),
        ("본점", "본점은 서울", False),
        ("서울", "부산", False),
    ],
)
def test_head_match(gold, predicted, pairs):
    text = "새 한빛은행(Hanbit Bank)의 본점은 서울·부산에 있다"
    gold, predicted = ((text.index(part), text.index(part) + len(part)) for part in (gold, predicted))
    assert align(text, [predicted], [gold]) == ({predicted: gold} if pairs else {})


def test_head_match_is_one_to_one_and_takes_the_largest_overlap_first():
    text = "푸른 바다 마을"
    assert align(text, [(6, 8), (3, 8)], [(0, 8)]) == {(3, 8): (0, 8)}
    assert align(text, [(6, 8)], [(0, 8), (6, 8)]) == {(6, 8): (6, 8)}


KEY = LabelledDocument("d", "가 나 다 라 마", [[(0, 1), (2, 3), (4, 5)], [(6, 7)]])


def test_singletons_are_dropped_on_both_sides_unless_kept():
    response = [KEY.clusters[0], [(8, 9)]]
    assert score_document(KEY, response).conll == 1
    assert score_document(KEY, response, keep_singletons=True)["ceafe"].f1 == 0.5


def test_a_failed_document_counts_as_all_missed_and_only_human_filters():
    mentions = [Mention(s, e, s, e, "", "name", 0) for s, e in KEY.clusters[0]]
    good = Document(KEY.text, entities=[Entity(0, "가", mentions, animacy="thing")])
    failed = Document(KEY.text, entities=good.entities, failure=Failure("link", "broken"))
    muc = score_resolved([KEY, KEY], [good, failed])["muc"]
    assert (muc.recall, muc.precision) == (0.5, 1)
    assert score_resolved([KEY], [good], only_human=True).conll == 0


def test_link_errors():
    assert link_errors(KEY, [[(0, 1), (2, 3), (8, 9)]]) == [
        LinkError("missed", (4, 5), (2, 3)),
        LinkError("wrong", (8, 9), (2, 3)),
    ]


def test_the_interval_holds_the_score_whatever_the_order():
    scores = [score_document(KEY, [KEY.clusters[0][: 1 + at % 3]]) for at in range(30)]
    low, high = bootstrap_interval(scores)
    assert 0 < low < sum(scores, Scores()).conll < high < 1
    assert bootstrap_interval(scores[::-1]) == (low, high)


def test_differing_ids_and_texts_are_errors():
    with pytest.raises(InputError, match="'d' is in the key but not"):
        list(paired([KEY], []))
    with pytest.raises(InputError, match="'d' is in the response but not"):
        list(paired([KEY], [KEY, KEY]))
    with pytest.raises(InputError, match="text of document 'd' differs"):
        list(paired([KEY], [LabelledDocument("d", "다른 글", [])]))


def test_a_response_that_is_spaced_differently_is_moved_onto_the_key():
    ((_, moved),) = paired([KEY], [LabelledDocument("d", "가나다\n\n라마", [[(1, 3), (5, 6)]])])
    assert moved.clusters == [[(2, 5), (6, 7)]]
