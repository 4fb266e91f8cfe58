"""docs/diagnostics.md lists the codes that the source has, and each example gives its code."""

import re
import runpy
import shlex
import shutil
from typing import NamedTuple

import pytest

from shaderlayout import Error
from shaderlayout.cli.main import COMMANDS
from shaderlayout.diagnostics.codes import CODES
from shaderlayout.diagnostics.wording import indefinite
from support.command import shaderlayout
from support.tools import ROOT

PAGE = (ROOT / "docs/diagnostics.md").read_text(encoding="utf-8")


class Entry(NamedTuple):
    command: str
    code: str
    meaning: str
    example: str
    fix: str

    @property
    def severity(self):
        stated = re.match("(Warning|Note): ", self.meaning)
        return stated[1].lower() if stated else "error"


def entries():
    for heading, section in re.findall(r"^## (.*)\n((?:(?!## ).*\n)*)", PAGE, re.MULTILINE):
        command = heading.strip("`") if heading.strip("`") in COMMANDS else "show"
        for code, cells in re.findall(r"^\| `([a-z-]+)` \| (.*) \|$", section, re.MULTILINE):
            yield Entry(command, code, *cells.split(" | "))


ENTRIES = list(entries())


def test_the_page_lists_the_codes_of_the_source_once_each():
    source = "".join(path.read_text("utf-8") for path in (ROOT / "src").rglob("*.py"))
    used = {name.lower().replace("_", "-") for name in re.findall(r"\bcodes\.([A-Z_]+)", source)}
    assert sorted(entry.code for entry in ENTRIES) == sorted(used) == list(CODES)


def test_each_meaning_starts_with_the_description_of_its_code():
    updated = runpy.run_path(ROOT / "docs/update_diagnostics.py")["updated"]
    assert updated(PAGE) == PAGE, "run docs/update_diagnostics.py"
    assert updated(PAGE.replace("There is no such command.", "Outdated.")) == PAGE


def test_no_other_page_keeps_a_table_of_codes():
    pages = [page for page in (ROOT / "docs").glob("*.md") if page.name != "diagnostics.md"]
    assert [page.name for page in pages if "\n| code |" in page.read_text("utf-8")] == []


def from_command(words):
    outcome = shaderlayout(*words)
    return re.findall(r"^(\w+)\[([a-z-]+)\]", outcome.out + outcome.err, re.MULTILINE)


def from_python(expression):
    namespace = {}
    exec(re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1], namespace)
    try:
        result = eval(expression, namespace)
        found = getattr(result, "diagnostics", result)
    except Error as error:
        found = [error.diagnostic]
    return [(each.severity, each.code) for each in found]


@pytest.mark.parametrize(
    "entry", [entry for entry in ENTRIES if entry.example[0] != "*"], ids=lambda entry: entry.code
)
def test_the_example_gives_its_code(entry, tmp_path):
    if entry.example[0] == "`":
        shutil.copytree(ROOT / "examples", tmp_path / "examples")
    files, call = [], ""
    for name, text in re.findall(r"(?:([\w.]+): )?`([^`]*)`", entry.example):
        if not name:
            call = text
            continue
        path = tmp_path / name
        lacks_main = path.suffix in (".vert", ".tesc", ".tese", ".frag") and "main" not in text
        path.write_text(text.replace(" ⏎ ", "\n") + "void main() {}" * lacks_main)
        files.append(name)
    if call.startswith("shaderlayout "):
        found = from_command(shlex.split(call)[1:])
    elif files:
        files[-1] += ":B" * (entry.command == "check")
        found = from_command([entry.command, *files, *shlex.split(call)])
    else:
        found = from_python(call)
    assert (entry.severity, entry.code) in found


@pytest.mark.parametrize(
    ("type", "said"),
    [("int[3]", "an"), ("f32", "an"), ("RWBuffer", "an"), ("uint", "a"), ("float", "a")],
)
def test_a_type_takes_the_article_that_it_is_said_with(type, said):
    assert indefinite(type) == f"{said} `{type}`"
