from itertools import product

import pytest
import torch

from korcoref_models.crf import Crf, bio_spans, bio_tags


def path_score(crf, emissions, path):
    moves = crf.transitions + crf.penalty
    total = crf.start_penalty[path[0]] + sum(emissions[step, tag] for step, tag in enumerate(path))
    return total + sum(moves[a, b] for a, b in zip(path, path[1:]))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("bio", [False, True])
def test_decoding_and_loss_agree_with_trying_every_path(seed, bio):
    torch.manual_seed(seed)
    crf = Crf(3, bio=bio).requires_grad_(False)
    crf.transitions.normal_()
    emissions, lengths = torch.randn(3, 4, 3), [4, 2, 1]
    mask = torch.arange(4) < torch.tensor(lengths)[:, None]
    best = crf.decode(emissions, mask)
    loss = 0
    for row, length in enumerate(lengths):
        scores = {path: path_score(crf, emissions[row], path) for path in product(range(3), repeat=length)}
        assert tuple(best[row, :length].tolist()) == max(scores, key=scores.get)
        loss += torch.stack(list(scores.values())).logsumexp(0) - max(scores.values())
    assert crf.loss(emissions, best, mask) == pytest.approx(float(loss), abs=1e-4)


def test_bio_tags_round_trip_with_adjacent_spans():
    spans = [(0, 1, 0), (2, 2, 0), (4, 6, 2)]
    assert bio_spans(bio_tags(7, spans)) == spans
    assert bio_spans([]) == []
