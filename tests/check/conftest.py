import pytest


@pytest.fixture(autouse=True)
def no_chosen_compiler(monkeypatch):
    for variable in ("CC", "CXX"):
        monkeypatch.delenv(variable, raising=False)
