import pytest


@pytest.fixture(autouse=True)
def in_empty_repository(tmp_path, monkeypatch):
    (tmp_path / ".git").mkdir()
    monkeypatch.chdir(tmp_path)
