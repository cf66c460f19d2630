from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shared_data():
    """The public corpora, which lie beside the checkout and are not part of it."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the corpora in ../shared/data are absent")
    return folder
