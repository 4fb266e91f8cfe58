"""The language server, with URIs as Windows' editors spell them."""

import os
import subprocess
from contextlib import ExitStack
from pathlib import PureWindowsPath
from urllib.parse import quote

import pytest

from support.editor import Editor
from support.windows import write

HOST = "struct Sky {\n    float sun[3];\n    float haze;\n};\n"


@pytest.mark.parametrize("place", ["drive", "share"])
def test_a_mismatch_is_underlined_and_mended(windows, project, place):
    write(project, {"src/sky é.h": HOST})
    drive, folder = PureWindowsPath(windows.path(project)).as_posix().split(":")
    root = f"file:///{drive.lower()}%3A{quote(folder)}"  # As VS Code spells it.
    shader = f"file:///{drive.upper()}:{quote(folder)}/shaders/sky.hlsl"  # As Neovim does.
    with ExitStack() as stack:
        if place == "share":
            if not windows.wine:
                pytest.skip("needs Wine, where a folder can stand for a share")
            link = windows.wine / "prefix" / "dosdevices" / "unc" / "studio" / f"edit{os.getpid()}"
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(project)
            stack.callback(link.unlink)
            root = f"file://studio/{link.name}"
            shader = f"{root}/shaders/sky.hlsl"
        host = f"{root}/src/{quote('sky é.h')}"
        command = [*windows.command, "-m", "shaderlayout", "lsp"]
        popen = {"env": windows.environment, "stderr": subprocess.PIPE}  # Wine refuses a file.
        editor = Editor(project, folders=[root], command=command, **popen)
        stack.enter_context(editor)
        editor.open(shader, (project / "shaders/sky.hlsl").read_bytes().decode())
        editor.replace(shader, "float haze", "float dust; float haze")
        assert "offset 16" in editor.hover(shader, "haze")
        editor.until(lambda: editor.codes(host) and editor.codes(shader))
        fix = editor.actions(shader, "dust")[0]
        editor.open(host, (project / "src/sky é.h").read_bytes().decode())
        editor.apply(fix)
        editor.until(lambda: not editor.codes(host) and not editor.codes(shader))
        assert "float sun[3];\r\n    float dust;\r\n" in editor.text(host)
        editor.request("shutdown")
        editor.notify("exit")
        assert editor.process.wait(60) == 0
