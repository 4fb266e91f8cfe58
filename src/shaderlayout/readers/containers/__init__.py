"""Files that hold shaders among other text: Unity's, sokol-shdc's, and a host's source files.

A container is not a shading language. Its module only finds the *programs* in a file: each is an
`Excerpt` of the file, with a language, and perhaps a stage and flags. For `app.py` that holds

    CODE = "@group(0) @binding(0) var<storage> nums: array<f32>;\\n" + MAIN

`literals` finds one WGSL program, named `CODE`. The language's own reader reads it, and the spans
that it makes lie in `app.py`, since an excerpt knows where each of its characters came from.
`merging` then joins the programs' results into the file's one `Shader`.

To add a container, write a module with a `programs` function and add its row to `CONTAINERS`.
"""

from __future__ import annotations

import os
import re
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from shaderlayout.diagnostics import Error, Source
from shaderlayout.system.text_files import Files

if TYPE_CHECKING:
    from shaderlayout.readers.containers.program import Program


class Container(NamedTuple):
    """A kind of file that holds programs.

    module    the module of this package whose `programs` function finds them.
    suffixes  the extensions that such a file may have.
    sign      a pattern that its text must hold. It keeps the search away from most other files.
    """

    module: str
    suffixes: tuple[str, ...]
    sign: str


PYTHON = ("py", "pyw")
RUST = ("rs",)
JAVASCRIPT = tuple("js jsx mjs cjs ts tsx mts cts".split())
C_FAMILY = tuple("c cc cpp cxx c++ h hh hpp hxx inl m mm".split())
HOST_SUFFIXES = (*PYTHON, *RUST, *JAVASCRIPT, *C_FAMILY)

COMMENT = r"//.*|/\*(?s:.*?)(?:\*/|\Z)"

_SHADER_WORDS = (
    r"@(?:group|vertex|fragment|compute)\b|#version\b|gl_(?:Position|Frag)|uniform\s|layout\s*\("
    r"|cbuffer\s|StructuredBuffer|numthreads|SV_"
)
_UNITY_HEADER = r'#\s*include\s*"(?:Packages/com\.unity|Unity\w+\.cginc)|CBUFFER_START\(\s*Unity'

CONTAINERS = (
    Container("shaderlab", ("shader",), r'\bShader\s*"'),
    Container("unity", ("compute", "cginc"), r"\A(?!\s*#\s*version)"),
    Container("unity", ("hlsl",), _UNITY_HEADER),
    Container("sokol", ("glsl",), r"@(?:vs|fs|cs|block)[ \t]"),
    Container("headings", ("glsl", "shader"), r"#(?:\[\w+\]|(?:type|shader|pragma\s+stage)\b)"),
    Container("literals", HOST_SUFFIXES, _SHADER_WORDS),
)


def suffix_of(path: str) -> str:
    return os.path.splitext(path)[1][1:].lower()


def programs_in(source: Source, files: Files) -> list[Program] | None:
    """The programs that a file holds, or `None` if it is no container."""
    suffix = suffix_of(source.path)
    for row in CONTAINERS:
        if suffix in row.suffixes and re.search(row.sign, source.text):
            module = import_module(f"{__name__}.{row.module}")
            found: list[Program] | None = module.programs(source, files)
            return found
    return None


def is_container(path: str, files: Files | None = None) -> bool:
    """Whether a file holds programs. Only a file with a container's extension is opened."""
    files, suffix = files or Files(), suffix_of(path)
    if not any(suffix in row.suffixes for row in CONTAINERS) or not files.is_file(path):
        return False
    try:
        return programs_in(files.source(path), files) is not None
    except Error:  # Reading the file reports this. A host's file is not known to need reading.
        return suffix not in HOST_SUFFIXES
