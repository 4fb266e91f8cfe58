"""Settings for folders, pipelines, and `--config` on every command."""

from pathlib import Path

import pytest

from shaderlayout.project.config.model import PathPattern
from support.command import shaderlayout

SIZED = "#version 450\nlayout(binding = 0) buffer B { float a[N]; };\nvoid main() {}\n"
VERTEX = "#version 450\nlayout(location = 0) out vec3 normal;\nvoid main() {}\n"
FRAGMENT = "#version 450\nlayout(location = 0) in TYPE normal;\nvoid main() {}\n"


@pytest.fixture(autouse=True)
def folder(tmp_path):
    (tmp_path / ".git").mkdir()


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, "utf-8")


@pytest.mark.parametrize(
    ("pattern", "path", "expected"),
    [
        ("a", "a/b/c.frag", True),
        ("a", "ab/c.frag", False),
        ("./a/", "a/c.frag", True),
        ("*.frag", "a/c.frag", False),
        ("**/*.frag", "c.frag", True),
        ("**/*.frag", "a/b/c.frag", True),
        ("**/*.frag", "../c.frag", False),
        ("a/**/dx", "a/b/c/dx/d.hlsl", True),
        ("game [old]/*.frag", "game [old]/c.frag", True),
    ],
)
def test_patterns(pattern, path, expected):
    assert PathPattern.of(pattern).covers(path) is expected


def test_each_shader_gets_the_tables_that_cover_it_and_then_the_command_line():
    settings = """shader-flags = "-DN=1"
        [[settings]]
        files = ["big"]
        shader-flags = "-UN -DN=2"
        [[settings]]
        files = ["**/huge.comp"]
        shader-flags = "-UN -DN=3"
    """
    names = ["a.comp", "big/a.comp", "big/huge.comp"]
    write({"shaderlayout.toml": settings, **dict.fromkeys(names, SIZED)})

    def sizes(*flags):
        result = shaderlayout("show", *names, "--json", "--config", "shaderlayout.toml", *flags)
        return [each["blocks"][0]["size"] for each in result.json["files"]]

    assert sizes() == [4, 8, 12]
    assert sizes("-UN", "-DN=5") == [20, 20, 20]


@pytest.mark.parametrize(
    "words",
    [
        "show s/a.comp",
        "save s/a.comp",
        "link s/a.comp",
        "compare s/a.comp --rules std430,scalar",
        "generate s/a.comp --to c",
        "translate s/a.comp --to hlsl",
        "decode s/a.comp dump.bin",
        "check s/a.comp b.h:B",
    ],
)
def test_a_command_uses_the_configuration_only_if_it_is_named(words):
    settings = '[[settings]]\nfiles = ["s"]\nshader-flags = ["-DN=2"]'
    write({"shaderlayout.toml": settings, "s/a.comp": SIZED, "dump.bin": "12345678"})
    write({"b.h": "struct B { float a[2]; };"})
    assert shaderlayout(*words.split()).status == 2
    result = shaderlayout(*words.split(), "--config", "shaderlayout.toml")
    assert result.status == 0, result.err


def test_generated_code_depends_on_the_configuration():
    write({"flags.toml": 'shader-flags = "-DN=2"', "a.comp": SIZED})
    words = "generate a.comp --to c -o a.h --depfile a.d --config flags.toml"
    assert shaderlayout(*words.split()).status == 0
    assert "flags.toml" in Path("a.d").read_text()


def test_lint_and_listed_pairs_get_a_folders_settings():
    settings = """[[settings]]
        files = ["s"]
        shader-flags = "-DN=2"
        [[settings]]
        files = ["src"]
        host-flags = "-DM=2"
        [[settings]]
        files = ["other"]
        shader-flags = "-DM=2"
        [[check]]
        shader = "s/a.comp"
        host = "src/b.h:B"
        [[check]]
        shader = "s/a.comp"
        host = "other/b.comp"
    """
    write({"shaderlayout.toml": settings, "s/a.comp": SIZED})
    write({"src/b.h": "struct B { float a[M]; };", "other/b.comp": SIZED.replace("N", "M")})
    assert shaderlayout("lint", "s").status == 0
    assert "2 of 2 pairs match" in shaderlayout("check").out


def test_permutations_for_a_folder():
    settings = """[[settings]]
        files = ["*.comp"]
        permutations = ["N={2,3}"]
        [[check]]
        shader = "a.comp"
        host = "b.h:B"
    """
    write({"shaderlayout.toml": settings, "a.comp": SIZED, "b.h": "struct B { float a[2]; };"})
    result = shaderlayout("check")
    assert result.status == 1 and "N=3" in result.out


@pytest.mark.parametrize(("flag", "status"), [("-DWIDE", 1), ("-UWIDE", 0)])
def test_csharp_flags(flag, status):
    host = "struct B {\n#if WIDE\npublic double a;\n#else\npublic float a;\n#endif\n}"
    settings = f'csharp-flags = "{flag}"\n[[check]]\nshader = "a.comp"\nhost = "B.cs:B"'
    write({"shaderlayout.toml": settings, "a.comp": SIZED.replace("[N]", ""), "B.cs": host})
    assert shaderlayout("check").status == status


def test_a_bare_link_runs_every_pipeline(monkeypatch):
    table = '[[link]]\nstages = ["s/a.vert", "s/a.frag"]\nshader-flags = "-DTYPE={}"\n'
    write({"shaderlayout.toml": table.format("vec3"), "s/a.vert": VERTEX, "s/a.frag": FRAGMENT})
    assert shaderlayout("link").status == 0
    write({"shaderlayout.toml": table.format("ivec2") + table.format("vec3")})
    monkeypatch.chdir("s")
    result = shaderlayout("link")
    assert result.status == 1 and "1 of 2 pipelines" in result.out
    Path("a.vert").rename("b.vert")
    result = shaderlayout("link", "--json")
    assert result.status == 2
    assert [each["ok"] for each in result.json["pipelines"]] == [False, False]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("", "there is nothing to link"),
        ("[[link]]\nstages = []", "`[[link]]` number 1 has no `stages`"),
        ("[[settings]]\nopengl = true", "`[[settings]]` number 1 has no `files`"),
        ('[[settings]]\nfiles = ["shadres"]', "`shadres`, which does not exist"),
        ("[[forbid]]", "neither `shader` nor `host`"),
        ('[expect]\nno-host = ["a.frag"]', "must have the form `FILE:NAME`"),
        ('[expect]\npairs = ["a"]', "pair number 1 in `[expect]` must be a table"),
    ],
)
def test_mistakes(settings, message):
    write({"shaderlayout.toml": settings})
    result = shaderlayout("link")
    assert result.status == 2 and message in result.err
