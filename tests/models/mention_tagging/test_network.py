from itertools import product

import pytest
import torch

from korcoref_models.mention_tagging.architectures import ARCHITECTURES
from korcoref_models.mention_tagging.network import INSIDE, OUTSIDE, TaggerNetwork


def random_network(architecture):
    torch.manual_seed(0)
    network = TaggerNetwork(torch.randn(9, 4), [9, 9], architecture, 8).eval()
    for weights in network.parameters():
        torch.nn.init.normal_(weights, std=0.3)
    return network


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_padding_changes_no_score(architecture):
    network, rows = random_network(architecture), torch.randint(9, (3, 12, 3))
    lengths = [12, 5, 1]
    together = network(rows, torch.arange(12) < torch.tensor(lengths)[:, None])
    for index, length in enumerate(lengths):
        alone = network(rows[index, None, :length], torch.ones(1, length, dtype=torch.bool))
        torch.testing.assert_close(together[index, :length], alone[0], atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_inside_always_continues_a_mention(architecture):
    network = random_network(architecture)
    rows, mask = torch.randint(9, (50, 10, 3)), torch.ones(50, 10, dtype=torch.bool)
    network.output.bias.data -= network(rows, mask).mean((0, 1))  # so that every tag wins somewhere
    tags = network.decode(rows, mask)
    assert len(tags.unique()) == 3
    assert not (tags[:, 0] == INSIDE).any()
    assert not ((tags[:, :-1] == OUTSIDE) & (tags[:, 1:] == INSIDE)).any()


@pytest.mark.parametrize("architecture", ["ffnn", "bilstm-crf"])
def test_a_partial_label_sums_the_paths_that_it_allows(architecture):
    network = random_network(architecture)
    rows, mask = torch.randint(9, (1, 4, 3)), torch.ones(1, 4, dtype=torch.bool)
    choices = [(1,), (0, 1, 2), (0, 1), (0,)]
    allowed = torch.tensor([[[tag in tags for tag in range(3)] for tags in choices]])
    paths = [torch.eye(3, dtype=torch.bool)[list(path)][None] for path in product(*choices)]
    expected = -torch.stack([-network.loss(rows, mask, path) for path in paths]).logsumexp(0)
    torch.testing.assert_close(network.loss(rows, mask, allowed), expected, atol=1e-4, rtol=1e-4)
