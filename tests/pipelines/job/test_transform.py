import apache_beam as beam
import pytest
from apache_beam.options.pipeline_options import PipelineOptions
from apache_beam.runners.portability.fn_api_runner import FnApiRunner
from apache_beam.testing.util import assert_that, equal_to

from korcoref_core.document import Document
from korcoref_core.errors import KorcorefError
from korcoref_models import stages
from korcoref_models.settings import Settings
from korcoref_models.stages import Stage
from korcoref_pipelines import ResolveCoreference, Resolver, worker_stages


def spans(document):
    return [[(m.start, m.end, m.text) for m in entity.mentions] for entity in document.entities]


def test_in_a_direct_runner_pipeline(tmp_path):
    text = "박서준 대표는 부산에 갔다. 그는 내일 돌아온다."
    expected = spans(Resolver()(text))
    assert any(len(chain) > 1 for chain in expected)
    # DirectRunner would download Prism. Told where a missing one lies, it runs the pipeline itself.
    options = PipelineOptions([], prism_location=str(tmp_path / "absent"))
    with beam.Pipeline("DirectRunner", options) as pipeline:
        result = pipeline | beam.Create([("a", text), ("b", "")]) | ResolveCoreference()
        found = (
            result.documents | beam.Reshuffle() | beam.Map(lambda document: (document.id, spans(document)))
        )
        assert_that(found, equal_to([("a", expected), ("b", [])]))
        assert_that(result.errors, equal_to([]), label="errors")


def test_bad_elements_go_to_errors_and_harm_no_neighbour(toy):
    with beam.Pipeline(FnApiRunner(), PipelineOptions([])) as pipeline:
        result = pipeline | beam.Create([(1, "서울"), (2, None), (3, "RAISE"), "서울"]) | ResolveCoreference()
        assert_that(result["documents"] | beam.Map(lambda document: document.id), equal_to([1]))
        errors = [
            (2, "read", "the text is NoneType, not str"),
            (3, "split", "ValueError: asked to raise"),
            ("", "read", "expected an (id, text) pair, not '서울'"),
        ]
        assert_that(result["errors"], equal_to(errors), label="errors")


def test_documents_stay_in_their_windows(toy):
    with beam.Pipeline(FnApiRunner(), PipelineOptions([])) as pipeline:
        result = (
            pipeline
            | beam.Create([(5, "서울"), (65, "부산"), (70, "강")])
            | beam.Map(lambda pair: beam.window.TimestampedValue(pair, pair[0]))
            | beam.WindowInto(beam.window.FixedWindows(60))
            | ResolveCoreference()
        )
        starts = result.documents | beam.Map(
            lambda d, window=beam.DoFn.WindowParam: (d.id, int(window.start))
        )
        assert_that(starts, equal_to([(5, 0), (65, 60), (70, 60)]))


@pytest.mark.parametrize(
    ("name", "load", "message"),
    [
        ("eager", lambda settings: 1 / 0, "cannot load the eager stage: ZeroDivisionError"),
        ("lazy", lambda settings: lambda documents: 1 / 0, "the lazy stage cannot run: ZeroDivisionError"),
    ],
)
def test_a_stage_that_would_fail_on_every_document_fails_at_once(monkeypatch, name, load, message):
    for module in (stages, worker_stages):
        monkeypatch.setattr(module, "stages_for", lambda settings: [Stage(name, load)])
    with pytest.raises(KorcorefError, match=message):
        worker_stages.load_stages((name,), Settings())


def test_a_stage_that_breaks_later_blames_no_document(monkeypatch):
    healthy = [True]
    stage = Stage("fragile", lambda settings: lambda documents: healthy[0])
    for module in (stages, worker_stages):
        monkeypatch.setattr(module, "stages_for", lambda settings: [stage])
    worker_stages.load_stages(("fragile",), Settings())
    healthy.clear()
    with pytest.raises(KorcorefError, match="the fragile stage cannot run"):
        worker_stages.run_named_stages(("fragile",), Settings(), [Document("서울")])
