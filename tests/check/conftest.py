import pytest

from support.tools import need_tool


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variable in ("CC", "CXX", "RUSTC"):
        monkeypatch.delenv(variable, raising=False)


@pytest.fixture(params=["g++", "clang++"])
def each_cxx(request, monkeypatch):
    monkeypatch.setenv("CXX", need_tool(request.param))
