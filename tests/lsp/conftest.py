import pytest

from support.editor import Editor
from support.editor_projects import FOG, write


@pytest.fixture
def root(tmp_path):
    """A repository with one pair that matches, under a path that URIs must escape."""
    return write(tmp_path / "my game é", {".git/HEAD": "", **FOG})


@pytest.fixture
def editor(root):
    with Editor(root) as editor:
        yield editor


@pytest.fixture(scope="module")
def shared_editor(tmp_path_factory):
    """One server for the tests of a module that need no files but their own."""
    with Editor(write(tmp_path_factory.mktemp("shared"), {".git/HEAD": ""})) as editor:
        yield editor
