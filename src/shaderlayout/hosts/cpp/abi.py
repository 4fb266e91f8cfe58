"""Choosing the target whose ABI lays a type out."""

import platform
import re
import sys
from collections.abc import Iterable

from shaderlayout.hosts.cpp.flags import Flags, is_windows_path, program_name

_WINDOWS, _APPLE, _LINUX = "pc-windows-msvc", "apple-macosx", "unknown-linux-gnu"
_WASM = "wasm32-unknown-emscripten"
_SYSTEM_OF_HEADER = {
    _WINDOWS: re.compile(
        r"(?:windows|windef|winsock2|wrl|wrl/\w+|d3d\d+(?:_\d)?|dxgi(?:\d_\d)?|directxmath"
        r"|xnamath|directxtk(?:12)?/\w+)\.h"
    ),
    _APPLE: re.compile(r"(?:simd|metal|metalkit|foundation|cocoa|uikit|appkit)/\w+\.h(?:pp)?"),
    _WASM: re.compile(r"emscripten(?:/\w+)?\.h"),
}
_SYSTEM_OF_PROJECT = {"msbuild": _WINDOWS, "xcode": _APPLE}
_CROSS_COMPILER = re.compile(
    r"(\w+(?:-[\w.]+){1,3}?)-(?:gcc|g\+\+|cc|c\+\+|clang|clang\+\+)(?:-.*)?"
)
_ARCHITECTURE = re.compile(r"x86_64|i[3-6]86|aarch64|arm\w*|wasm\d+|riscv\d+|p\w*c64le|loongarch64")
_BIG_ENDIAN = re.compile(
    r"(?:s390x?|sparc\w*|p(?:ower)?pc(?:64)?|mips(?:64)?|m68k|\w+(?:eb|_be))(?:-|$)"
)
_ALIASES = {"amd64": "x86_64", "x64": "x86_64", "arm64": "aarch64", "x86": "i686"}
_NARROW = {"x86_64": "i686", "aarch64": "armv7"}


def machine_target() -> str:
    return _target(_machine_architecture(), _machine_system())


def is_windows(target: str) -> bool:
    return bool(re.search("windows|mingw|win32", target))


def is_microsoft(target: str) -> bool:
    """Whether a target has MSVC's ABI and library, which MinGW's has not."""
    return is_windows(target) and not re.search("gnu|mingw", target)


def is_big_endian(target: str) -> bool:
    return bool(_BIG_ENDIAN.match(target))


def choose_target(flags: Flags, headers: Iterable[str], build_system: str | None) -> str:
    """The target triple that the flags state, or else that the project shows signs of.

    `headers` are those that the source includes under no condition and that the project lacks.
    `build_system` is the one whose project builds the source, if that is for one system only.
    """
    stated = flags.target or _compilers_target(flags.compiler)
    if stated:
        architecture, _, system = stated.partition("-")
    else:
        names = [name.lower() for name in headers]
        signs = (key for key, each in _SYSTEM_OF_HEADER.items() if any(map(each.fullmatch, names)))
        system = _system_of_command(flags) or next(signs, "")
        system = system or _SYSTEM_OF_PROJECT.get(build_system or "") or _machine_system()
        if system == _WASM:
            return _WASM
        architecture = _usual_architecture(system)
    if flags.architecture:
        architecture = _ALIASES.get(flags.architecture, flags.architecture)
    if flags.pointer_bits == 32:
        architecture = _NARROW.get(architecture, architecture)
    elif flags.pointer_bits == 64 and re.fullmatch("i[3-6]86", architecture):
        architecture = "x86_64"
    return _target(architecture, system)


def _target(architecture: str, system: str) -> str:
    if architecture == "aarch64" and system.startswith("apple"):
        architecture = "arm64"
    return f"{architecture}-{system}" if system else architecture


def _compilers_target(compiler: str) -> str | None:
    """The target in a compiler's name or folder."""
    name = program_name(compiler)
    if name in ("emcc", "em++"):
        return _WASM
    found = _CROSS_COMPILER.fullmatch(name)
    if found and _ARCHITECTURE.fullmatch(found[1].partition("-")[0]):
        return found[1]
    if found := re.search(r"host\w+[\\/](x64|x86|arm64)[\\/]cl\.exe$", compiler.lower()):
        return _target(_ALIASES[found[1]], _WINDOWS)
    return None


def _system_of_command(flags: Flags) -> str | None:
    name = program_name(flags.compiler)
    if flags.is_cl:
        return _WINDOWS
    if flags.architecture or re.search(r"\.sdk\b|Xcode", f"{flags.sysroot} {flags.compiler}"):
        return _APPLE
    if is_windows_path(flags.compiler) or flags.compiler.lower().endswith(".exe"):
        is_mingw = "clang" not in name or re.search("mingw|msys", flags.compiler.lower())
        return "w64-windows-gnu" if is_mingw else _WINDOWS
    return None


def _usual_architecture(system: str) -> str:
    if system == _machine_system():
        return _machine_architecture()
    return "aarch64" if system == _APPLE else "x86_64"


def _machine_system() -> str:
    return {"win32": _WINDOWS, "darwin": _APPLE}.get(sys.platform, _LINUX)


def _machine_architecture() -> str:
    name = platform.machine().lower() or "x86_64"
    return _ALIASES.get(name, name)
