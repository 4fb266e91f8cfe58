"""The packed extension, installed in code-server and used through Chromium."""

import json
import os
import re
import shutil
import signal
import subprocess
import sysconfig
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from support.editor_projects import FOG, write
from support.tools import need_tool, run_tool

HERE = Path(__file__).parent
PATIENCE = 60_000  # Milliseconds.
QUIET_EDITOR = {
    "workbench.startupEditor": "none",
    "workbench.colorTheme": "Default Light Modern",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "chat.disableAIFeatures": True,
    "breadcrumbs.enabled": False,
    "editor.minimap.enabled": False,
    "editor.quickSuggestions": {"other": "off"},
    "files.autoSave": "off",
    "git.enabled": False,
    "telemetry.telemetryLevel": "off",
    "extensions.autoCheckUpdates": False,
    "security.workspace.trust.startupPrompt": "never",
    "security.workspace.trust.banner": "never",
    "workbench.editor.useModal": "off",
}

expect.set_options(timeout=PATIENCE)


class Window:
    def __init__(self, page, user_folder):
        self.page, self._user_folder = page, user_folder
        self.editor = page.locator(".editor-group-container.active .monaco-editor").first
        self.byte_map = page.frame_locator("iframe.webview").frame_locator("#active-frame")
        self.message = page.locator(".notification-list-item-message")

    def configure(self, **settings):
        own = {f"shaderlayout.{key.replace('_', '.')}": value for key, value in settings.items()}
        write(self._user_folder, {"Machine/settings.json": json.dumps(own)})

    def pick(self, text):
        """Open a file by its name, or run a command, whose title starts with `>`."""
        self.page.keyboard.press("F1")
        self.page.locator(".quick-input-box input").fill(text)
        self.page.locator(
            ".quick-input-list .monaco-list-row", has_text=text.lstrip(">")
        ).first.click()

    def open(self, name):
        self.pick(name)
        expect(self.editor).to_have_attribute("data-uri", re.compile(f"{name}$"))

    def go_to(self, line, column):
        self.page.keyboard.press("Control+g")
        self.page.locator(".quick-input-box input").fill(f":{line}:{column}")
        self.page.keyboard.press("Enter")

    def line(self, text):
        return self.editor.locator(".view-line", has_text=text).first

    def hover(self):
        self.pick(">Show or Focus Hover")
        return self.editor.locator(".monaco-hover:visible")

    def photograph(self, name):
        self.page.wait_for_timeout(700)  # Pop-ups fade in.
        self.page.screenshot(path=HERE / "screenshots" / f"{name}.png")


@pytest.fixture(scope="module")
def extensions(tmp_path_factory):
    """The options that give code-server a folder with our extension in it."""
    need_tool("code-server")
    run_tool("npm", "run", "package", cwd=HERE)
    folder = tmp_path_factory.mktemp("code-server")
    options = ["--config", folder / "config.yaml", "--extensions-dir", folder / "extensions"]
    install = ["--user-data-dir", folder, "--install-extension", HERE / "shaderlayout.vsix"]
    run_tool("code-server", *options, *install, env={**os.environ, "EXTENSIONS_GALLERY": "{}"})
    return options


@pytest.fixture
def program(tmp_path):
    """The server, at a path with a space."""
    (tmp_path / "my tools").mkdir()
    return shutil.copy(Path(sysconfig.get_path("scripts"), "shaderlayout"), tmp_path / "my tools")


@pytest.fixture
def open_folder(extensions, tmp_path):
    """Opens a folder in an editor that has no `shaderlayout` on its `PATH`."""
    folders = [each for each in os.get_exec_path() if not shutil.which("shaderlayout", path=each)]
    environment = {
        **os.environ,
        # code-server runs the first `node`, and needs the one that was installed beside it.
        "PATH": os.pathsep.join([os.path.dirname(need_tool("code-server")), *folders]),
        "EXTENSIONS_GALLERY": "{}",
        "SHADERLAYOUT_CACHE_DIR": str(tmp_path / "cache"),
    }
    command = [need_tool("code-server"), *extensions, "--user-data-dir", tmp_path / "user"]
    command += ["--bind-addr", "127.0.0.1:0", "--disable-proxy", "--auth", "none"]
    command += ["--disable-telemetry", "--disable-update-check"]
    with (
        subprocess.Popen(
            command, env=environment, stdout=subprocess.PIPE, text=True, start_new_session=True
        ) as server,
        sync_playwright() as playwright,
    ):

        def opened(folder, **settings):
            lines = (re.search(r"http://127\.0\.0\.1:\d+", line) for line in server.stdout)
            address = next(filter(None, lines))[0]
            browser = playwright.chromium.launch(
                executable_path=need_tool("chromium"),
                args=["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
            )
            page = browser.new_page(viewport={"width": 1200, "height": 640})
            page.set_default_timeout(PATIENCE)
            windows.append(window := Window(page, tmp_path / "user"))
            write(tmp_path / "user", {"User/settings.json": json.dumps(QUIET_EDITOR)})
            window.configure(**settings)
            page.goto(f"{address}/?folder={folder}")
            expect(page.locator(".explorer-item", has_text="fog.frag")).to_be_visible()
            return window

        windows = []
        try:
            yield opened
            for window in windows:
                window.photograph("last")  # It shows where a failed test stopped.
        finally:
            os.killpg(server.pid, signal.SIGTERM)


def test_an_edit_to_the_shader_underlines_the_host_and_one_click_fixes_it(
    open_folder, program, tmp_path
):
    root = write(tmp_path / "my game", FOG)
    window = open_folder(root, path=program)
    page, keyboard = window.page, window.page.keyboard
    window.open("fog.frag")
    keyboard.press("Control+b")
    expect(window.line("start")).to_contain_text(re.compile(r"offset\s20"))
    window.go_to(4, 12)
    expect(window.hover()).to_contain_text("offset 16")
    window.photograph("hover")
    keyboard.press("Escape")

    page.get_by_role("button", name="Show Byte Map").click()
    expect(window.byte_map.locator(".members")).to_contain_text("density")
    window.byte_map.get_by_label("Rules").select_option("scalar")
    window.line("density").click()
    keyboard.press("End")
    keyboard.type("\nfloat height;")
    expect(window.line("start")).to_contain_text(re.compile(r"offset\s24.*padding\s4"))
    expect(window.byte_map.locator(".members")).to_contain_text("height")
    expect(window.byte_map.locator("body")).to_have_attribute("data-rules", "scalar")
    window.byte_map.get_by_label("Rules").select_option("")

    window.line("density").click()
    window.pick(">View: New Editor Group Below")
    window.open("fog.hpp")
    expect(window.editor.locator(".squiggly-error").first).to_be_visible()
    window.go_to(1, 9)
    expect(window.hover()).to_contain_text("missing-member")
    window.photograph("mismatch")
    keyboard.press("Escape")
    keyboard.press("Control+.")
    expect(page.locator(".action-widget .focused")).to_contain_text("float height;")
    window.photograph("fix")
    keyboard.press("Enter")
    expect(window.line("float height;")).to_be_visible()
    expect(page.locator(".squiggly-error")).to_have_count(0)

    window.pick(">View: Focus First Editor Group")
    window.configure(path=program, inlayHints_offsets=False)
    expect(window.line("start")).to_have_text(re.compile(r"start;\W*padding\s4"))
    window.configure(path=program, inlayHints_padding=False)
    expect(window.line("start")).to_have_text(re.compile(r"start;\W*offset\s24\W*$"))

    window.configure(path="absent")
    expect(window.byte_map.locator("body")).to_contain_text("server is not running")
    window.configure(path=program)
    expect(window.byte_map.locator(".members")).to_contain_text("height")  # It is still unsaved.
    expect(window.line("start")).to_contain_text(re.compile(r"offset\s24.*padding\s4"))


def test_a_missing_server_is_explained_and_only_a_trusted_folder_may_name_one(
    open_folder, program, tmp_path
):
    own_settings = json.dumps({"shaderlayout.path": program})
    window = open_folder(write(tmp_path / "game", {**FOG, ".vscode/settings.json": own_settings}))
    expect(window.message).to_contain_text(re.compile("'shaderlayout' was not found.*pip install"))
    window.photograph("missing")
    window.page.get_by_role("button", name="Set Path").click()
    expect(window.page.get_by_role("textbox", name="shaderlayout.path")).to_be_visible()
    window.photograph("settings")
    window.pick(">View: Close All Editors")

    window.configure(path="../my tools/shaderlayout")
    expect(window.message.filter(has_text="needs an open, trusted folder")).to_be_visible()
    window.pick(">Workspaces: Manage Workspace Trust")
    window.page.get_by_role("button", name="Trust", exact=True).click()
    window.configure()
    window.pick(">View: Close All Editors")
    window.open("fog.frag")
    expect(window.line("start")).to_contain_text(re.compile(r"offset\s20"))


def test_the_byte_map_keeps_its_place_and_follows_the_active_shader(open_folder, program, tmp_path):
    structs = "".join(f"cbuffer Block{n} {{ float4 member{n}; }};\n" for n in range(12))
    window = open_folder(write(tmp_path / "game", {**FOG, "many.hlsl": structs}), path=program)
    window.open("many.hlsl")
    window.pick(">shaderlayout: Show Byte Map")
    heading = window.byte_map.locator(".block h3", has_text="Block8")
    heading.evaluate("heading => heading.scrollIntoView({block: 'center'})")
    window.line("Block8").click()
    window.page.keyboard.press("End")
    window.page.keyboard.type(" cbuffer Added { float late; };")
    expect(window.byte_map.locator(".members", has_text="late")).to_be_attached()
    window.photograph("place")
    expect(heading).to_be_in_viewport()
    window.open("fog.frag")
    heading = window.byte_map.locator(".block h3", has_text="Fog")
    expect(heading).to_be_attached()
    window.photograph("followed")
    assert heading.evaluate("() => scrollY") == 0
