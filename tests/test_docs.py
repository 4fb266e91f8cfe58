"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import shutil

import pytest

from support.command import shaderlayout
from support.tools import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def fenced(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page.read_text(), re.DOTALL | re.MULTILINE)


@pytest.fixture
def in_a_copy(tmp_path, monkeypatch):
    """Examples may write files."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.setenv("COLUMNS", "100")


def as_pattern(shown):
    """`...` stands for any lines when it is alone, and for the rest of a line that it ends."""
    pattern = ""
    for line in shown.strip("\n").splitlines():
        if line.strip() == "...":
            pattern += r"(?:.*\n)*?"
        elif line.endswith(" ..."):
            pattern += re.escape(line.removesuffix("...")) + r".*\n"
        else:
            pattern += re.escape(line.rstrip()) + r" *\n"
    return pattern


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if fenced(page, "console") or fenced(page, "python")],
    ids=lambda page: page.name,
)
def test_examples(page, in_a_copy, monkeypatch):
    namespace = {"__name__": "example"}
    for code in fenced(page, "python"):
        exec(compile(code, page.name, "exec"), namespace)
    for session in fenced(page, "console"):
        for step in re.split(r"^\$ ", session, flags=re.MULTILINE)[1:]:
            line, _, shown = step.partition("\n")
            program, *words = shlex.split(line.removeprefix("python3 dev.py "), comments=True)
            if program == "cd":
                monkeypatch.chdir(*words)
                continue
            assert program == "shaderlayout", line
            outcome = shaderlayout(*words)
            if not shown.strip():
                assert outcome.status == 0, f"{line}\n{outcome.err}"
                continue
            printed = (outcome.out + outcome.err).strip("\n") + "\n"
            assert re.fullmatch(as_pattern(shown), printed), f"{line}\n{printed}"


def test_the_tutorial_quotes_its_files():
    files = [path.read_text() for path in (ROOT / "examples/tutorial").iterdir()]
    page = ROOT / "docs/tutorial.md"
    quotes = [quote for language in ("glsl", "cpp", "toml") for quote in fenced(page, language)]
    assert quotes
    assert [quote for quote in quotes if not any(quote in file for file in files)] == []


def anchors(page):
    """As GitHub makes them from the headings."""
    text = re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)
    headings = re.findall(r"^#+ (.*)", text, re.MULTILINE)
    return [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


def leads_somewhere(page, link):
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links(page):
    text = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    links = re.findall(r"\]\((?!https?:)([^)]+)", text)
    assert [link for link in links if not leads_somewhere(page, link)] == []


def test_the_manual_names_all_that_is_promised():
    manual = "".join(page.read_text() for page in PAGES)
    in_code = set(re.findall(r"[\w-]+", " ".join(re.findall(r"`[^`\n]+`", manual))))
    record = (ROOT / "tests/surface/promised.txt").read_text()
    patterns = (
        r"(\w+)=",  # Keyword arguments.
        r"^(?:attribute|json): [\w.]*\.(\w+)",
        r"^flag: .* (--[\w-]+)",
        r"^name: \w+ ([\w-]+)",
    )
    promised = {name for each in patterns for name in re.findall(each, record, re.MULTILINE)}
    assert promised - in_code == set()


def test_the_readme_leads_to_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
