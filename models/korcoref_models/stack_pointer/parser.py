"""The parser as a stage, which replaces the default parser's trees."""

from collections.abc import Sequence

from korcoref_core.chunk_trees import Arcs, over_words
from korcoref_core.chunks import TaggedSentence, tagged_sentences
from korcoref_core.document import Document
from korcoref_models.batching import length_batches
from korcoref_models.chunking.chunker import Chunker
from korcoref_models.devices import torch_device
from korcoref_models.model_folder import load_part
from korcoref_models.stack_pointer.inputs import Batcher, Nodes, Shape, group_into_nodes, word_patterns
from korcoref_models.stack_pointer.network import StackPointer
from korcoref_models.vectors import load_vectors

_BATCH_NODES = 4096
_USUAL_INNER_LABEL = "NP"


def part_name(parser: str) -> str:
    return parser.replace("-", "_")


class StackPointerParser:
    def __init__(self, shape: Shape, model: str | None, device: str) -> None:
        vectors = load_vectors(model)
        self.shape = shape
        self.chunker = Chunker.load(model, device) if shape.units == "chunks" else None
        self.batcher = Batcher(shape, vectors, torch_device(device))
        self.network = StackPointer(shape, vectors.table).to(device).eval()

    @classmethod
    def load(cls, model: str | None, device: str, parser: str) -> "StackPointerParser":
        """`parser` is stack-pointer or chunk-stack-pointer."""
        tensors, shape = load_part(model, part_name(parser))
        loaded = cls(Shape(**shape), model, device)
        loaded.network.load_state_dict(tensors)
        return loaded

    def __call__(self, documents: list[Document]) -> None:
        trees = iter(self.parse([sentence for d in documents for sentence in tagged_sentences(d)]))
        for document in documents:
            document.words.heads, document.words.labels = [], []
            for start, (heads, labels) in zip(document.sentence_bounds[:-1], trees):
                document.words.heads += [start + head if head >= 0 else -1 for head in heads]
                document.words.labels += labels

    def parse(self, sentences: Sequence[TaggedSentence]) -> list[Arcs]:
        """Trees over eojeols."""
        grouped = group_into_nodes(sentences, self.chunker)
        return list(map(self.over_words, grouped, self.parse_nodes(grouped)))

    def parse_nodes(self, grouped: Sequence[Nodes]) -> list[Arcs]:
        """Trees over the parser's own units."""
        lengths = [len(nodes.units) for nodes in grouped]
        trees = {}
        for batch in length_batches(lengths, _BATCH_NODES):
            heads, labels = self.network.parse(self.batcher([grouped[index] for index in batch]))
            for index, head_row, label_row in zip(batch, heads.tolist(), labels.tolist()):
                names = [self.shape.labels[label] for label in label_row[: lengths[index]]]
                trees[index] = Arcs([*head_row[: lengths[index] - 1], -1], names)
        return [trees[index] for index in range(len(grouped))]

    def over_words(self, nodes: Nodes, arcs: Arcs) -> Arcs:
        patterns = word_patterns(nodes.sentence)
        inner_labels = [self.shape.inner_labels.get(pattern, _USUAL_INNER_LABEL) for pattern in patterns]
        return over_words(arcs, nodes.units, inner_labels)
