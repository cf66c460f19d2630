import pytest

from korcoref_core.labelled import LabelledDocument
from korcoref_models.settings import Settings
from korcoref_models.training.mentions.corpus import analysed


@pytest.fixture(scope="session")
def analyse():
    """Takes texts, and gives documents that have their rule mentions."""

    def documents(*texts):
        keys = [LabelledDocument("", text, []) for text in texts]
        return [document for examples in analysed(keys, Settings(spacing="off")) for document, _ in examples]

    return documents
