"""The manual's examples run, its links lead somewhere, and it lists every diagnostic."""

import ast
import re
import shlex
import shutil

import pytest

from support.command import shaderlayout
from support.tools import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def fenced(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page.read_text(), re.DOTALL | re.MULTILINE)


@pytest.fixture
def in_a_copy(tmp_path, monkeypatch):
    """Examples may write files."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")


def as_pattern(shown):
    lines = (line.rstrip() for line in shown.strip("\n").splitlines())
    return "".join(
        r"(?:.*\n)*?" if line.strip() == "..." else re.escape(line) + r" *\n" for line in lines
    )


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if fenced(page, "console") or fenced(page, "python")],
    ids=lambda page: page.name,
)
def test_examples(page, in_a_copy):
    namespace = {"__name__": "example"}
    for code in fenced(page, "python"):
        exec(compile(code, page.name, "exec"), namespace)
    for session in fenced(page, "console"):
        for step in re.split(r"^\$ ", session, flags=re.MULTILINE)[1:]:
            line, _, shown = step.partition("\n")
            program, *words = shlex.split(line.removeprefix("python3 dev.py "), comments=True)
            assert program == "shaderlayout", line
            outcome = shaderlayout(*words)
            if not shown.strip():
                assert outcome.status == 0, f"{line}\n{outcome.err}"
                continue
            printed = (outcome.out + outcome.err).strip("\n") + "\n"
            assert re.fullmatch(as_pattern(shown), printed), f"{line}\n{printed}"


@each_page
def test_links(page):
    text = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", text)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_leads_to_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def strings_in_source():
    """Every string, and those that are the first argument of something that reports."""
    every, reported = set(), set()
    for path in (ROOT / "src").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                every.add(node.value)
            elif isinstance(node, ast.Call) and node.args:
                first, callee = node.args[0], ast.unparse(node.func).rpartition(".")[2]
                reports = re.search("(?i)error|warn|fault|finding|limit|refus", callee)
                if reports and isinstance(first, ast.Constant) and isinstance(first.value, str):
                    reported.add(first.value)
    return every, {text for text in reported if re.fullmatch(r"[a-z]+(-[a-z0-9]+)*", text)}


def test_the_manual_lists_the_codes_that_exist():
    documented = set()
    for page in PAGES:
        _, _, table = page.read_text().partition("\n## Diagnostics\n")
        for cell in re.findall(r"^\| (`.*?) \|", table, re.MULTILINE):
            documented |= set(re.findall(r"`([a-z0-9-]+)`", cell))
    every, reported = strings_in_source()
    assert sorted(reported - documented) == []
    assert sorted(documented - every) == []
