"""What is fuzzed. A target may raise `shaderlayout.Error` and nothing else."""

from __future__ import annotations

import contextlib
import json
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from shaderlayout import Error, Shader
from shaderlayout.diagnostics.source import Source
from shaderlayout.readers.options import Options, make_options
from shaderlayout.readers.reading import read_data
from shaderlayout.report.json import shader_json
from shaderlayout.report.text import table
from shaderlayout.saved.encode import saved_text
from shaderlayout.saved.format import checksum
from shaderlayout.syntax.includes import Headers, IncludeFinder
from shaderlayout.syntax.lexer import c_lexicon
from shaderlayout.syntax.preprocessor import Preprocessor
from shaderlayout.system.text_files import decode

_LEXICON = c_lexicon(r"\\")
_LARGEST_WRITTEN = 1000  # Slots and members. Writing more finds nothing new, and is slow.
_HEADER = "#pragma once\n#define TWICE(x) x + x\n"
# An input's length picks one, so that a saved input is nothing but the file that failed.
_VARIANTS: dict[str, list[dict[str, object]]] = {
    "glsl": [
        {},
        {"stage": "vertex"},
        {"stage": "tess_control"},
        {"stage": "fragment", "opengl": True},
        {"stage": "mesh", "flags": "--hlsl-offsets"},
        {"constants": {"0": 5}},
        {"rules": "scalar", "number_outputs": True},
    ],
    "hlsl": [
        {},
        {"flags": "-spirv"},
        {"flags": "-T ps_6_2 -enable-16bit-types -Zpr"},
        {"flags": "-T vs_6_0 -spirv -fvk-use-dx-layout"},
        {"flags": "-spirv -fvk-use-scalar-layout", "compiler": "dxc-1.8"},
    ],
    "slang": [
        {},
        {"flags": "-target dxil -profile sm_6_6 -matrix-layout-row-major"},
        {"flags": "-target hlsl"},
        {"flags": "-target spirv -fvk-use-c-layout -fvk-t-shift 10 all"},
        {"flags": "-target spirv -fvk-use-dx-layout"},
    ],
    "wgsl": [{}, {"constants": {"0": 5}}, {"rules": "std140"}],
    "spirv": [{}, {"constants": {"0": 5}}, {"rules": "std430", "number_outputs": True}],
}


def options_for(language: str) -> list[Options]:
    """Every include is answered from memory, so no input can make a target open a file."""
    return [
        make_options(language=language, includes=lambda name: _HEADER, **variant)
        for variant in _VARIANTS[language]
    ]


def _size(shader: Shader) -> int:
    slots = sum(len(entry.inputs) + len(entry.outputs) for entry in shader.entry_points)
    return slots + sum(block.declared.member_count for block in shader.blocks.values())


def _read(variants: list[Options], data: bytes, path: str = "input") -> None:
    options = variants[len(data) // 4 % len(variants)]
    try:
        shader = read_data(path, data, options)
        if _size(shader) > _LARGEST_WRITTEN:
            return
        json.dumps(json.loads(shader_json(shader, explain=True)), allow_nan=False)
        for block in shader.blocks.values():
            table.block_table(block, True)
        list(table.interface_sections(shader))
        saved = saved_text(shader)
    except Error as error:
        assert error.code in str(error.diagnostic)
        _recover(path, data, options)
        return
    read_data("saved", saved, Options())  # Whatever we write, we must be able to read.


def _recover(path: str, data: bytes, options: Options) -> None:
    with contextlib.suppress(Error):
        shader = read_data(path, data, replace(options, recover=True))
        for block in shader.blocks.values() if _size(shader) <= _LARGEST_WRITTEN else ():
            table.block_table(block, True)


def _preprocess(data: bytes) -> None:
    text = decode(data)
    finder = IncludeFinder((), lambda name: text if name == "self" else _HEADER, Headers())
    with contextlib.suppress(Error, RecursionError):  # `read_data` reports the second as a limit.
        tokens = Preprocessor(_LEXICON, finder).run(Source("input", text))
        for position in range(min(len(tokens.texts), 100)):
            assert tokens.span(position).line is not None


def _read_modules(data: bytes) -> None:
    """WGSL with imports. A form feed starts the next module, and a name's length picks one."""
    shader, *modules = decode(data).split("\f")
    modules = modules or [shader]
    options = make_options(
        language="wgsl",
        defines={"A": None, "N": 3},
        includes=lambda name: modules[len(name) % len(modules)],
    )
    _read([options], shader.encode())


def _read_container(suffixes: tuple[str, ...], data: bytes) -> None:
    """Try the input under each suffix. Only Unity's usual header is absent; no file is opened."""
    options = make_options(includes=lambda name: None if name == "UnityCG.cginc" else _HEADER)
    for suffix in suffixes:
        _read([options], re.sub(rb"@include\b", b"@include_block", data), f"input.{suffix}")


def _read_saved(data: bytes) -> None:
    """With a checksum that fits, or no change would get past it."""
    with contextlib.suppress(ValueError, RecursionError):
        if isinstance(document := json.loads(data), dict):
            data = json.dumps({**document, "checksum": checksum(document)}).encode()
    if data.startswith(b"{"):
        _read([Options()], data)


TARGETS: dict[str, Callable[[bytes], None]] = {
    **{language: partial(_read, options_for(language)) for language in _VARIANTS},
    "preprocessor": _preprocess,
    "saved": _read_saved,
    "unity": partial(_read_container, ("shader", "compute")),
    "sokol": partial(_read_container, ("glsl",)),
    "literals": partial(_read_container, ("py", "rs", "js", "cpp")),
    "wesl": _read_modules,
}
