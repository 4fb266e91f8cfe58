import pytest


@pytest.fixture(autouse=True)
def in_an_empty_repository(tmp_path):
    (tmp_path / ".git").mkdir()
