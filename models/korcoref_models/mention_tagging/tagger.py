"""The `neural_mentions` stage."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from korcoref_core.document import Document
from korcoref_models.analysis.features import Sentences
from korcoref_models.batching import Indices, length_batches, padded_ranges
from korcoref_models.crf import bio_spans
from korcoref_models.devices import torch_device
from korcoref_models.mention_tagging.features import TaggerFeatures
from korcoref_models.mention_tagging.merging import merge_with_rules
from korcoref_models.mention_tagging.network import TaggerNetwork
from korcoref_models.mention_tagging.spans import Span
from korcoref_models.model_folder import load_part, save_part
from korcoref_models.vectors import load_vectors

_PART = "mentions"
_BATCH_MORPHEMES = {"cpu": 4000, "cuda": 100_000}


@dataclass(frozen=True)
class MentionTagger:
    """Takes documents that have their rule mentions."""

    features: TaggerFeatures
    network: TaggerNetwork

    @classmethod
    def untrained(
        cls, features: TaggerFeatures, architecture: str, hidden: int, model: str | None, device: str
    ) -> "MentionTagger":
        network = TaggerNetwork(load_vectors(model).table, features.column_sizes, architecture, hidden)
        return cls(features, network.to(torch_device(device)).eval())

    @classmethod
    def load(cls, model: str | None = None, device: str = "cpu") -> "MentionTagger":
        tensors, settings = load_part(model, _PART)
        features = TaggerFeatures(settings["features"])
        tagger = cls.untrained(features, settings["architecture"], settings["hidden"], model, device)
        tagger.network.load_state_dict(tensors)
        return tagger

    def save(self, folder: str) -> None:
        network = self.network
        settings = {"architecture": network.architecture, "hidden": network.hidden}
        save_part(folder, _PART, network.state_dict(), {**settings, "features": self.features.values})

    def __call__(self, documents: list[Document]) -> None:
        documents = [document for document in documents if document.given_spans is None]
        for document, spans in zip(documents, self.tag(documents)):
            document.candidates = merge_with_rules(document, spans)

    def batch(self, sentences: Sentences, chosen: Indices) -> tuple[Indices, Tensor, Tensor]:
        """Where each cell of a padded batch lies in `sentences.rows`, then its rows and its mask."""
        starts = sentences.bounds[chosen]
        cells, mask = padded_ranges(starts, sentences.bounds[chosen + 1] - starts)
        device = self.network.vectors.device
        rows = torch.from_numpy(sentences.rows.take(cells, axis=0))
        return cells, rows.to(device), torch.from_numpy(mask).to(device)

    @torch.inference_mode()
    def tag(self, documents: Sequence[Document]) -> list[list[Span]]:
        """The outermost mentions of each document."""
        if not documents:
            return []
        sentences = self.features(documents)
        tags = np.zeros(len(sentences.rows), np.int64)
        max_cells = _BATCH_MORPHEMES.get(self.network.vectors.device.type, 20_000)
        for chosen in length_batches(sentences.lengths, max_cells):
            cells, rows, mask = self.batch(sentences, chosen)
            tags[cells[mask.cpu().numpy()]] = self.network.decode(rows, mask)[mask].cpu().numpy()
        by_document = torch.from_numpy(tags).split([len(document.morphemes) for document in documents])
        return [[(first, last) for first, last, _ in bio_spans(part)] for part in by_document]
