import pytest


@pytest.fixture
def write(tmp_path):
    """Writes a file in the current folder, which is a new one, and returns its name."""

    def write(name, text):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
        return name

    return write
