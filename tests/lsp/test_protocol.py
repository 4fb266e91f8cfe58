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


def with_hook(folder, code):
    """The environment in which each worker first runs some code."""
    hook = f"import os, sys\nif '-c' in sys.orig_argv:{code}"
    write(folder, {"hook/sitecustomize.py": hook})
    paths = os.pathsep.join([str(folder / "hook"), *filter(None, sys.path)])
    return {**os.environ, "PYTHONPATH": paths}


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
        page = editor.request("shaderlayout/byteMap", textDocument={"uri": editor.uri(name)})
        assert code in page["html"]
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
    """The reader is made to print, and to end its process on a word."""
    hook = """
    from shaderlayout.hosts.cpp.reader import Reader
    real = Reader.structs
    def structs(self, path, toolchain):
        print("noise", flush=True)
        if "crash" in self._sources.source(path).text:
            os._exit(139)
        return real(self, path, toolchain)
    Reader.structs = structs
"""
    files = {
        "a.hlsl": "cbuffer Sun { float4 glow; float4 axis; float heat; };\n",
        "a.hpp": "struct Sun { float glow[3], axis[4], heat; }; // crash\n",
        "fog.hpp": FOG["fog.hpp"].replace("float start", "int start"),
    }
    with Editor(write(root, files), env=with_hook(tmp_path, hook)) as editor:
        editor.open("a.hpp")
        editor.settle()
        assert editor.codes("fog.hpp")
        assert "crashed" in json.dumps(editor.diagnostics[editor.uri("a.hpp")])
        editor.replace("a.hpp", "// crash", "")
        editor.until(lambda: editor.codes("a.hpp"))


def test_a_large_project_checks_its_known_pairs_before_it_looks_for_new_ones(root, tmp_path):
    hook = """
    from shaderlayout.lsp import index_run, indexer
    index_run.SLOW_DISCOVERY, indexer._SECONDS_BEFORE_FINDING_PAIRS = -1, 9999
"""
    write(root, {"sun.hlsl": "cbuffer Sun { float4 glow; float4 axis; float heat; };\n"})
    with Editor(root, env=with_hook(tmp_path, hook)) as editor:
        editor.open("fog.hpp")
        editor.settle()
        editor.replace("fog.hpp", "struct", "struct Sun { int glow[4], axis[4], heat; };\nstruct")
        editor.replace("fog.hpp", "float start", "int start")
        editor.until(lambda: editor.codes("fog.frag"))
        assert not editor.codes("sun.hlsl")
        editor.settle()
        assert editor.codes("sun.hlsl") and editor.codes("fog.frag")


def test_a_second_start_reads_only_what_has_changed(root, tmp_path):
    hook = """
    from shaderlayout.hosts.cpp.reader import Reader
    Reader.read = None
"""
    write(root, {"fog.hpp": FOG["fog.hpp"].replace("float start", "int start")})
    with Editor(root) as editor:
        editor.settle()
        editor.settle()  # The indexer stores its results when it next finds nothing to do.
    with Editor(root, env=with_hook(tmp_path, hook)) as editor:
        editor.settle()
        assert editor.codes("fog.hpp") == ["type-mismatch"]
    with Editor(
        write(root, {"fog.hpp": FOG["fog.hpp"].replace("float wind", "int wind")})
    ) as editor:
        editor.settle()
        (found,) = editor.diagnostics[editor.uri("fog.hpp")]
        assert editor.covered("fog.hpp", found["range"]) == "wind"
