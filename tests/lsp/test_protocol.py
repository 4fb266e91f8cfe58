"""Bad messages, cancelled requests, and the lives of the server's processes."""

import json
import os
import select
import signal
import sys
from pathlib import Path

import pytest

from support.editor import Editor
from support.editor_projects import ADD_MEMBER, FOG, write

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
INVALID_PARAMS, CANCELLED, CONTENT_MODIFIED = -32602, -32800, -32801


def workers(editor):
    threads = Path(f"/proc/{editor.process.pid}/task").iterdir()
    return [int(each) for it in threads for each in (it / "children").read_text().split()]


def test_no_message_ends_the_server(editor):
    editor.open("fog.frag")
    editor.send_bytes(b"{", b"\xff\xfe\0", b"[]", b"7", b"{}", b'{"jsonrpc": "2.0"}', b"[" * 99999)
    editor.notify("textDocument/didChange", textDocument=7)
    editor.notify("textDocument/didClose", textDocument={"uri": "file:///never/opened"})
    editor.notify("$/cancelRequest")
    editor.send(id="unasked", result=None)
    for method in ("textDocument/hover", "textDocument/inlayHint", "shaderlayout/byteMap"):
        assert editor.response(editor.start(method, text=[]))["error"]["code"] == INVALID_PARAMS
    assert "error" in editor.response(editor.start("no/such/method"))
    for uri, line in (
        (editor.uri("fog.frag"), 10**9),
        ("file:///never/opened", 0),
        ("http://[", 0),
    ):
        place = {"textDocument": {"uri": uri}, "position": {"line": line, "character": 10**9}}
        for method in ("textDocument/hover", "textDocument/definition"):
            assert not editor.request(method, **place)
    assert "offset 20" in editor.hover("fog.frag", "start")


def test_no_text_ends_the_server(editor):
    texts = {
        "binary.frag": "".join(map(chr, range(256))) * 99,
        "surrogate.hlsl": "cbuffer A { float \ud800; };",
        "deep.wgsl": "const a = " + "(" * 99999,
        "huge.frag": "#version 450\n" + "// filler\n" * 4_000_000 + "?",
    }
    for name, text in texts.items():
        editor.open(name, text)
        (code, *_) = editor.until(lambda: editor.codes(name))  # noqa: B023
        assert code != "internal-error" and editor.hints(name) == {}
        editor.close(name)
    for uri in ("file:///a%00b.frag", "file://[/a.frag", "file:", "git:/a.frag?ref"):
        editor.open(uri, FOG["fog.frag"], "glsl")
        assert "offset 20" in editor.hover(uri, "start")


def test_cancelled_and_outdated_requests(editor):
    """The workers have yet to start, so the requests are still waiting for them."""
    editor.open("fog.frag")
    cancelled = editor.start("textDocument/hover", **editor.at("fog.frag", "start"))
    outdated = editor.start("textDocument/hover", **editor.at("fog.frag", "start"))
    editor.notify("$/cancelRequest", id=cancelled)
    editor.replace("fog.frag", *ADD_MEMBER)
    assert editor.response(cancelled)["error"]["code"] == CANCELLED
    assert editor.response(outdated)["error"]["code"] == CONTENT_MODIFIED
    assert "offset 28" in editor.hover("fog.frag", "start")


@on_linux
@pytest.mark.parametrize("ending", ["shutdown", "exit", "closed input", "kill"])
def test_the_workers_end_with_the_server(editor, ending):
    editor.open("fog.frag")
    editor.settle()
    handles = [os.pidfd_open(each) for each in workers(editor)]
    assert len(handles) == 2
    if ending == "shutdown":
        editor.request("shutdown")
    if ending in ("shutdown", "exit"):
        editor.notify("exit")
    elif ending == "kill":
        editor.process.kill()
    else:
        editor.process.stdin.close()
    assert (editor.process.wait(60) == 0) == (ending == "shutdown")
    for handle in handles:
        assert select.select([handle], [], [], 60)[0]
        os.close(handle)


@on_linux
def test_killed_workers_are_replaced(editor):
    editor.open("fog.frag")
    editor.settle()
    for each in workers(editor):
        os.kill(each, signal.SIGKILL)
    editor.replace("fog.frag", *ADD_MEMBER)
    assert "offset 28" in editor.hover("fog.frag", "start")
    editor.until(lambda: editor.codes("fog.hpp"))


def test_a_host_that_crashes_libclang_costs_only_its_own_pairs(root, tmp_path):
    """Each process loads `sitecustomize`, which prints, and makes the reader abort on a word."""
    hook = """
import os, sys
if "-c" in sys.orig_argv:
    from shaderlayout.hosts.cpp.reader import Reader
    real = Reader.structs
    def structs(self, path, toolchain):
        print("noise", flush=True)
        if "crash" in self._sources.source(path).text:
            os._exit(139)
        return real(self, path, toolchain)
    Reader.structs = structs
"""
    write(tmp_path, {"hook/sitecustomize.py": hook})
    files = {
        "a.hlsl": "cbuffer Sun { float4 glow; float4 axis; float heat; };\n",
        "a.hpp": "struct Sun { float glow[3], axis[4], heat; }; // crash\n",
        "fog.hpp": FOG["fog.hpp"].replace("float start", "int start"),
    }
    paths = os.pathsep.join([str(tmp_path / "hook"), *filter(None, sys.path)])
    with Editor(write(root, files), env={**os.environ, "PYTHONPATH": paths}) as editor:
        editor.open("a.hpp")
        editor.settle()
        assert editor.codes("fog.hpp")
        assert "crashed" in json.dumps(editor.diagnostics[editor.uri("a.hpp")])
        editor.replace("a.hpp", "// crash", "")
        editor.until(lambda: editor.codes("a.hpp"))
