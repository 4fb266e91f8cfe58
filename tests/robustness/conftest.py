import pytest

BLOCK = "layout(binding = 0) uniform Light { vec3 position; float radius; };"


@pytest.fixture
def project(tmp_path):
    """An otherwise empty current folder with two shaders and a host that matches them."""
    for name in ("a.comp", "b.comp"):
        (tmp_path / name).write_text(f"#version 450\n{BLOCK}\nvoid main() {{}}\n")
    (tmp_path / "host.py").write_text('Light = [("position", "f4", 3), ("radius", "f4")]\n')
    return tmp_path
