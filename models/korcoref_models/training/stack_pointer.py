"""Trains a stack-pointer parser."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from korcoref_core.chunk_trees import Arcs, over_constituents
from korcoref_models.batching import length_batches
from korcoref_models.chunking.chunker import Chunker
from korcoref_models.chunking.vocabulary import all_tags, commonest, morpheme_keys
from korcoref_models.model_folder import save_part
from korcoref_models.stack_pointer.inputs import Batch, Nodes, Shape, group_into_nodes, word_patterns
from korcoref_models.stack_pointer.network import IGNORED, Step, oracle
from korcoref_models.stack_pointer.parser import StackPointerParser, part_name
from korcoref_models.training.loop import fit, shuffled_for_ever
from korcoref_models.training.parsed_sentences import ParsedSentence

_MORPHEMES = 1200
_CHARACTERS = 1200


def train_stack_pointer(
    parsed: Sequence[ParsedSentence],
    name: str,
    output: str,
    *,
    steps: int,
    batch_sentences: int,
    seed: int,
    model: str | None,
    device: str,
) -> None:
    torch.manual_seed(seed)
    parsed = [parsed[index] for index in torch.randperm(len(parsed)).tolist()]
    sentences = [sentence for sentence, _ in parsed]
    over_chunks = name == "chunk-stack-pointer"
    grouped = group_into_nodes(sentences, Chunker.load(model, device) if over_chunks else None)
    trees = [over_constituents(arcs, nodes.units) for (_, arcs), nodes in zip(parsed, grouped)]
    shape = Shape(
        "chunks" if over_chunks else "eojeols",
        commonest(morpheme_keys(sentences), _MORPHEMES),
        commonest(all_tags(sentences)),
        [" ", *commonest("".join(form for s in sentences for form in s.forms).replace(" ", ""), _CHARACTERS)],
        commonest(label for tree in trees for label in tree.labels),
        _inner_labels(grouped, parsed),
    )
    parser = StackPointerParser(shape, model, device)

    def example(indices: Sequence[int]) -> tuple[Batch, Tensor, Tensor, Tensor]:
        targets = _targets([trees[index] for index in indices], shape.labels)
        walks, heads, labels = (tensor.to(device) for tensor in targets)
        return parser.batcher([grouped[index] for index in indices]), walks, heads, labels

    # Both parsers see as many sentences a step, although one has fewer nodes.
    lengths = [len(tree.heads) for tree in trees]
    cells = batch_sentences * sum(lengths) // len(lengths)
    batches = [example(indices.tolist()) for indices in length_batches(lengths, cells)]
    losses = (parser.network.loss(*batch) for batch in shuffled_for_ever(batches, seed))
    fit(name, parser.network, losses, steps, 0.003)
    save_part(output, part_name(name), parser.network.state_dict(), asdict(shape))


def _inner_labels(grouped: Sequence[Nodes], parsed: Sequence[ParsedSentence]) -> dict[str, str]:
    seen = defaultdict(list)
    for nodes, (sentence, arcs) in zip(grouped, parsed):
        patterns = word_patterns(sentence)
        for unit in nodes.units:
            for word in range(unit.first, unit.last):
                seen[patterns[word]].append(arcs.labels[word])
    return {pattern: commonest(labels, 1)[0] for pattern, labels in seen.items()}


def _targets(trees: Sequence[Arcs], labels: list[str]) -> tuple[Tensor, Tensor, Tensor]:
    walks = [oracle(tree.heads) for tree in trees]
    longest = max(1, *map(len, walks))
    padded = [walk + [Step(0, 0, 0, IGNORED)] * (longest - len(walk)) for walk in walks]
    heads = [torch.tensor([*tree.heads[:-1], len(tree.heads) - 1]) for tree in trees]
    label_ids = [torch.tensor([labels.index(label) for label in tree.labels]) for tree in trees]
    return torch.tensor(padded), pad_sequence(heads, True), pad_sequence(label_ids, True, IGNORED)
