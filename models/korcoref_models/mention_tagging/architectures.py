"""The five networks of the papers. Light to import."""

from typing import NamedTuple


class Architecture(NamedTuple):
    layer: str  # feed-forward, rnn, lstm or bilstm
    crf: bool
    hidden: int  # the thesis's best size on its main test set


ARCHITECTURES = {
    "ffnn": Architecture("feed-forward", False, 500),
    "rnn": Architecture("rnn", False, 100),
    "lstm": Architecture("lstm", False, 500),
    "lstm-crf": Architecture("lstm", True, 100),
    "bilstm-crf": Architecture("bilstm", True, 200),
}
DEFAULT_ARCHITECTURE = "bilstm-crf"
