import pytest

from tests.corrections.store import Store


@pytest.fixture
def store(db, tmp_path):
    return Store(db, tmp_path)
