"""The Slang compiler that `slangpy` carries: SPIR-V, and its reflection for Direct3D."""

import contextlib
import ctypes
import functools
import importlib.util
import json
from pathlib import Path

import pytest

_BUFFER_POINTER, _BUFFER_SIZE = 3, 4  # Their slots in a blob's table of methods.


@functools.cache
def _compiler():
    """The library and a session. The package itself is not imported: it wants a device."""
    package = importlib.util.find_spec("slangpy") or pytest.skip("needs the Python package slangpy")
    found = sorted(Path(package.origin).parent.glob("*slang-compiler*"))
    library = ctypes.CDLL(str(found[0])) if found else pytest.skip("needs Slang's library")
    for name in ("spCreateSession", "spCreateCompileRequest", "spGetReflection"):
        getattr(library, name).restype = ctypes.c_void_p
    library.spGetDiagnosticOutput.restype = ctypes.c_char_p
    return library, ctypes.c_void_p(library.spCreateSession(None))


def _call(instance, slot, result):
    methods = ctypes.cast(instance, ctypes.POINTER(ctypes.POINTER(ctypes.c_void_p)))[0]
    return ctypes.CFUNCTYPE(result, ctypes.c_void_p)(methods[slot])(instance)


def _content(blob):
    data = _call(blob, _BUFFER_POINTER, ctypes.c_void_p)
    return ctypes.string_at(data, _call(blob, _BUFFER_SIZE, ctypes.c_size_t))


@contextlib.contextmanager
def _compiled(*words):
    library, session = _compiler()
    arguments = (ctypes.c_char_p * len(words))(*(str(word).encode() for word in words))
    request = ctypes.c_void_p(library.spCreateCompileRequest(session))
    try:
        failed = library.spProcessCommandLineArguments(request, arguments, len(words))
        failed = failed or library.spCompile(request)
        assert not failed, library.spGetDiagnosticOutput(request).decode()
        yield library, request
    finally:
        library.spDestroyCompileRequest(request)


def compile_slang(folder, name, text, *flags):
    """The path of one module with all the entry points, under their own names."""
    source, binary, blob = folder / name, folder / f"{name}.spv", ctypes.c_void_p()
    source.write_text(text)
    flags = ("-target", "spirv", "-fvk-use-entrypoint-name", "-whole-program", *flags)
    with _compiled(source, *flags) as (library, request):
        assert not library.spGetTargetCodeBlob(request, 0, ctypes.byref(blob))
        binary.write_bytes(_content(blob))
    return binary


def direct3d_types(folder, text):
    """By name, each global's type as Slang reflects it for Direct3D. A warning is a failure."""
    source, blob = folder / "reflected.hlsl", ctypes.c_void_p()
    source.write_text(text)
    flags = ("-target", "hlsl", "-profile", "cs_6_2", "-entry", "main")
    with _compiled(source, *flags) as (library, request):
        assert not (warnings := library.spGetDiagnosticOutput(request).decode()), warnings
        reflection = ctypes.c_void_p(library.spGetReflection(request))
        assert not library.spReflection_ToJson(reflection, request, ctypes.byref(blob))
        return {each["name"]: each["type"] for each in json.loads(_content(blob))["parameters"]}
