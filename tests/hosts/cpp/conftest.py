import pytest


@pytest.fixture(autouse=True)
def in_empty_repository(tmp_path, monkeypatch):
    (tmp_path / ".git").mkdir()
    for variable in ("CC", "CXX", "CPATH", "VULKAN_SDK"):
        monkeypatch.delenv(variable, raising=False)
