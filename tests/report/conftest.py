import shutil
from functools import partial
from pathlib import Path

import pytest

from support.command import shaderlayout
from support.tools import ROOT, need_module, need_tool

# Each stands in a binary for a placeholder of its own length.
HOSTILE_NAMES = [
    "</script><script>window.owned=1</script>",
    '"><img src=x onerror=window.owned=1>',
    "</style></title></text><b>'&amp;",
    "{{content}} {{script}} ]]> <!--",
    "\x1b[31mred\x1b]0;title\x07\n\t\u202e",
    "名前",
]


@pytest.fixture
def project(tmp_path, monkeypatch):
    """The current folder, with the examples and this folder's data in it."""
    shutil.copytree(Path(__file__).parent / "data", tmp_path, dirs_exist_ok=True)
    for name in ("lit.frag", "material.frag"):
        shutil.copy(ROOT / "examples" / name, tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    for variable in ("NO_COLOR", "FORCE_COLOR"):
        monkeypatch.delenv(variable, raising=False)
    return tmp_path


@pytest.fixture
def hostile(project):
    """A binary whose block and members have hostile names, and those names."""
    holders = [chr(ord("A") + n) * len(name.encode()) for n, name in enumerate(HOSTILE_NAMES)]
    members = "".join(f"float {holder}[2];" for holder in holders)
    Path("plain.comp").write_text(f"#version 450\nuniform {holders[0]} {{ {members} }} u;")
    binary = shaderlayout("generate", "plain.comp", "--to", "spirv", "-o", "-").data
    for holder, name in zip(holders, HOSTILE_NAMES, strict=True):
        assert holder.encode() in binary
        binary = binary.replace(holder.encode(), name.encode())
    path = "\"'><img src=x onerror=window.owned=1>#%20.spv"
    Path(path).write_bytes(binary)
    return path, HOSTILE_NAMES


@pytest.fixture(scope="module")
def browser():
    program = need_tool("chromium")
    with need_module("playwright.sync_api").sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=program)
        yield launched
        launched.close()


@pytest.fixture
def open_page(browser, project):
    """Runs a command with `--html` and opens its page, which may not complain or fetch."""
    complaints, pages = [], []

    def opened(*words, status=0, fragment="", width=1400, **options):
        target = project / f"page{len(pages)}.html"
        outcome = shaderlayout(words[0], "--html", target, *words[1:])
        assert outcome.status == status, outcome.err
        page = browser.new_page(viewport={"width": width, "height": 900}, **options)
        pages.append(page)
        page.set_default_timeout(20_000)
        own = (target.as_uri(), "data:")
        page.on("request", lambda sent: sent.url.startswith(own) or complaints.append(sent.url))
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(str(error)))
        page.goto(target.as_uri() + fragment)
        return page

    yield opened
    for page in pages:
        page.close()
    assert complaints == []


@pytest.fixture
def open_on_phone(open_page):
    return partial(open_page, width=390, has_touch=True, is_mobile=True)
