"""What a job is asked to do."""

from dataclasses import dataclass, field

import pyarrow as pa

from korcoref_core.dictionary import load_dictionary
from korcoref_core.sieves import check_sieves
from korcoref_models.settings import Settings
from korcoref_pipelines.output.store import Store
from korcoref_pipelines.output.tables import SCHEMAS, documents_schema
from korcoref_pipelines.readers import ReadOptions


@dataclass(frozen=True)
class Evaluation:
    """How labelled input is scored."""

    match: str = "head"
    keep_singletons: bool = False
    only_human: bool = False
    gold_mentions: bool = False


@dataclass(frozen=True)
class JobOptions:
    settings: Settings = field(default_factory=Settings)
    reading: ReadOptions = field(default_factory=ReadOptions)
    resolved_text_score: float | None = None  # the weakest link that is rewritten; None: no such column
    evaluation: Evaluation | None = None

    def check(self) -> None:
        """Raises for the mistakes that show without a model, before a job is submitted."""
        self.schemas()
        if self.settings.sieves is not None:
            check_sieves(self.settings.sieves)
        if self.settings.dictionary:
            load_dictionary(self.settings.dictionary)

    def schemas(self) -> dict[str, pa.Schema]:
        """The tables that this job writes."""
        documents = documents_schema(self.reading.keep_columns, self.resolved_text_score is not None)
        schemas = {**SCHEMAS, "documents": documents}
        if self.evaluation is None:
            del schemas["scores"]
        return schemas


@dataclass(frozen=True)
class Job:
    """All that a worker is told. The rest it reads from the folder."""

    folder: Store
    options: JobOptions
    run_id: str
    work_name: str  # the subfolder for this run's plan, spool and parts; an interrupted run's is reused
    plan_name: str  # new at each launch, so that a job left running on a cluster keeps its own

    @property
    def work(self) -> Store:
        return self.folder / self.work_name

    @property
    def staged_name(self) -> str:
        """The subfolder whose files the commit moves into place."""
        return f"{self.work_name}/staged"

    @property
    def staged(self) -> Store:
        return self.folder / self.staged_name
