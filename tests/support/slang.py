"""Compiling to SPIR-V with the Slang compiler that the `slangpy` package carries."""

import ctypes
import functools
import importlib.util
from pathlib import Path

import pytest

_BUFFER_POINTER, _BUFFER_SIZE = 3, 4  # Their slots in a blob's table of methods.


@functools.cache
def _compiler():
    """The library and a session. The package itself is not imported: it wants a device."""
    package = importlib.util.find_spec("slangpy") or pytest.skip("needs the Python package slangpy")
    found = sorted(Path(package.origin).parent.glob("*slang-compiler*"))
    library = ctypes.CDLL(str(found[0])) if found else pytest.skip("needs Slang's library")
    for name in ("spCreateSession", "spCreateCompileRequest"):
        getattr(library, name).restype = ctypes.c_void_p
    library.spGetDiagnosticOutput.restype = ctypes.c_char_p
    return library, ctypes.c_void_p(library.spCreateSession(None))


def _call(instance, slot, result):
    methods = ctypes.cast(instance, ctypes.POINTER(ctypes.POINTER(ctypes.c_void_p)))[0]
    return ctypes.CFUNCTYPE(result, ctypes.c_void_p)(methods[slot])(instance)


def compile_slang(folder, name, text, *flags):
    """The path of one module with all the entry points, under their own names."""
    library, session = _compiler()
    source, binary = folder / name, folder / f"{name}.spv"
    source.write_text(text)
    words = [source, "-target", "spirv", "-fvk-use-entrypoint-name", "-whole-program", *flags]
    arguments = (ctypes.c_char_p * len(words))(*(str(word).encode() for word in words))
    request = ctypes.c_void_p(library.spCreateCompileRequest(session))
    try:
        failed = library.spProcessCommandLineArguments(request, arguments, len(words))
        failed = failed or library.spCompile(request)
        assert not failed, library.spGetDiagnosticOutput(request).decode()
        blob = ctypes.c_void_p()
        assert not library.spGetTargetCodeBlob(request, 0, ctypes.byref(blob))
        data = _call(blob, _BUFFER_POINTER, ctypes.c_void_p)
        binary.write_bytes(ctypes.string_at(data, _call(blob, _BUFFER_SIZE, ctypes.c_size_t)))
    finally:
        library.spDestroyCompileRequest(request)
    return binary
