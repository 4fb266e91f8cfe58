"""A compiler's command line as data: what affects layout is kept, and the rest is passed over.

Nothing reaches libclang unless it is recognised here, so no flag can load a plugin or write a file.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from shaderlayout.diagnostics import InputError, Span, codes
from shaderlayout.hosts.host_type import Sources
from shaderlayout.system import disk
from shaderlayout.system.command_lines import split_flag_string

_LAUNCHERS = ("ccache", "sccache", "distcc", "icecc", "buildcache", "env")
_RESPONSE_FILE_DEPTH = 16
_LAYOUT_OPTION = re.compile(
    r"-f(?:no-)?(?:pack-struct(?:=\d+)?|short-enums|short-wchar|(?:un)?signed-char|char8_t"
    r"|ms-extensions|ms-compatibility|declspec|enable-matrix|exceptions|rtti|fast-math)"
    r"|-fclang-abi-compat=[\d.]+|-O[0-3sgz]?"
    r"|-m(?:no-)?(?:ms-bitfields|align-double|long-double-\d+|s?sse[\d.]*|avx2?|avx512f|fma|f16c"
    r"|simd128)"
)
_X86_LEVEL = re.compile(r"-march=x86-64(?:-v[234])?")
_STANDARD = re.compile(r"(?:c|gnu)(?:\+\+(?:98|03|0x|1[147yz]|2[036abc])|89|9[09]|1[178x]|2[3xy])")
_GCC_OPTION = re.compile(
    r"(-include-pch|-isystem|-iquote|-idirafter|-isysroot|-include|-imacros|-target|-arch"
    r"|--target|--sysroot|--?std|-stdlib|-M[FTQJ]|-Xlinker|-mllvm|-[DUIxo])=?(.*)",
    re.DOTALL,
)
_CL_OPTION = re.compile(r"[-/](external:I|imsvc|std:|arch:|FI|[DUI])(.*)", re.DOTALL)
_CL_AS_GCC = {"external:I": "-isystem", "imsvc": "-isystem", "FI": "-include", "std:": "-std"}
_CL_ARCHITECTURES = {"AVX": "-mavx", "AVX2": "-mavx2", "AVX512": "-mavx512f"}
_CL_SWITCHES = {
    "TP": ["-xc++"],
    "TC": ["-xc"],
    "J": ["-funsigned-char"],
    "Zp": ["-fpack-struct=1"],
    **{f"Zp{size}": [f"-fpack-struct={size}"] for size in (1, 2, 4, 8, 16)},
    **{name: ["-D_DEBUG"] for name in ("MDd", "MTd", "LDd")},
}
_WINDOWS_WORD = re.compile(r'(?:\\\\|\\"|"(?:\\.|[^"\\])*"?|[^\s"])+', re.DOTALL)
_WINDOWS_QUOTE = re.compile(r'(\\*)"')
_WINDOWS_COMMAND = re.compile(r'\s*(?:"?[A-Za-z]:[\\/]|"[^"]*\.exe"|\S*\.exe\b)', re.IGNORECASE)
_DRIVE = re.compile(r"[A-Za-z]:[\\/]")


@dataclass(frozen=True)
class Flags:
    """What a command says that can affect a layout. Paths are absolute.

    `macros` holds each name with its definition, or with `None` where it is undefined. `options`
    are in clang's spelling.
    """

    compiler: str = ""
    is_cl: bool = False
    language: str | None = None
    standard: str | None = None
    target: str | None = None
    architecture: str | None = None
    pointer_bits: int | None = None
    sysroot: str | None = None
    library: str | None = None
    uses_system_headers: bool = True
    macros: tuple[tuple[str, str | None], ...] = ()
    quote_folders: tuple[str, ...] = ()
    folders: tuple[str, ...] = ()
    system_folders: tuple[str, ...] = ()
    forced_includes: tuple[str, ...] = ()
    options: tuple[str, ...] = ()

    @property
    def search_path(self) -> tuple[tuple[str, ...], ...]:
        """All that decides which file an `#include` means."""
        return self.quote_folders, self.folders, self.system_folders

    def then(self, later: Flags) -> Flags:
        """These flags followed by others, which win where both make a choice."""
        return Flags(
            later.compiler or self.compiler,
            later.is_cl or self.is_cl,
            later.language or self.language,
            later.standard or self.standard,
            later.target or self.target,
            later.architecture or self.architecture,
            later.pointer_bits or self.pointer_bits,
            later.sysroot or self.sysroot,
            later.library or self.library,
            later.uses_system_headers and self.uses_system_headers,
            self.macros + later.macros,
            self.quote_folders + later.quote_folders,
            self.folders + later.folders,
            self.system_folders + later.system_folders,
            self.forced_includes + later.forced_includes,
            self.options + later.options,
        )


def program_name(path: str) -> str:
    """`cl` for `C:\\VC\\bin\\CL.exe`, on any system."""
    return re.sub(r"\.(?:exe|bat)$", "", re.split(r"[\\/]", path)[-1].lower())


def is_windows_path(path: str) -> bool:
    return bool(_DRIVE.match(path))


def resolved_path(folder: str, path: str) -> str:
    """A path from a command, which may have been written on Windows."""
    path = path.replace("\\", "/")
    return os.path.normpath(path if is_windows_path(path) else os.path.join(folder, path))


def split_command(command: str) -> list[str]:
    """The words of a command, by Windows' rules if its program is a Windows one."""
    first = command.split(None, 1)[0] if command.strip() else ""
    if _WINDOWS_COMMAND.match(command) or _is_cl(first):
        return _split_as_windows(command)
    return split_flag_string(command)


def _split_as_windows(text: str) -> list[str]:
    def unquoted(found: re.Match[str]) -> str:
        pairs, escapes_quote = divmod(len(found[1]), 2)
        return "\\" * pairs + ('"' if escapes_quote else "")

    return [_WINDOWS_QUOTE.sub(unquoted, word) for word in _WINDOWS_WORD.findall(text)]


def _is_cl(compiler: str) -> bool:
    return bool(re.fullmatch(r"cl|icl|(?:clang|icx)-cl(?:-\d+)?", program_name(compiler)))


def read_command(words: Sequence[str], folder: str, sources: Sources) -> Flags:
    """The flags of a whole command, which starts with its compiler and runs in `folder`."""
    words = list(words)
    while len(words) > 1 and program_name(words[0]) in _LAUNCHERS:
        del words[0]
    is_cl = _is_cl(words[0]) or "--driver-mode=cl" in words
    flags = read_flags(words[1:], folder, sources, is_cl)
    return replace(flags, compiler=words[0], is_cl=is_cl)


def read_flags(words: Sequence[str], folder: str, sources: Sources, is_cl: bool = False) -> Flags:
    """Flags in gcc's spelling or cl's. With `is_cl`, cl's options may also start with `-`."""
    folder = folder if is_windows_path(folder) else os.path.abspath(folder)
    expanded = _expanded(words, folder, sources, is_cl, _RESPONSE_FILE_DEPTH)
    remaining = _in_gcc_spelling(expanded, is_cl)
    flags = Flags()
    for word in remaining:
        if _LAYOUT_OPTION.fullmatch(word) or _X86_LEVEL.fullmatch(word):
            flags = flags.then(Flags(options=(word,)))
        elif word in ("-m32", "-m64"):
            flags = replace(flags, pointer_bits=int(word[2:]))
        elif word in ("-nostdinc", "-nostdlibinc"):
            flags = replace(flags, uses_system_headers=False)
        elif found := _GCC_OPTION.fullmatch(word):
            flags = flags.then(_option(found[1], found[2] or next(remaining, ""), folder))
    return flags


def _expanded(
    words: Sequence[str], folder: str, sources: Sources, is_cl: bool, depth: int
) -> Iterator[str]:
    """The words, with response files read and the wrappers around single flags taken off."""
    for word in words:
        if word.startswith("-Wp,"):
            yield from word.split(",")[1:]
        elif word.startswith(("/clang:", "-clang:")):
            yield word.partition(":")[2]
        elif word.startswith("@") and not word.endswith(".modmap"):  # The build makes those.
            path = resolved_path(folder, word[1:])
            source = sources.source(path)
            if source is None or depth == 0:
                reason = "it names itself" if source else "it may hold flags that affect layout"
                message = f"cannot read the response file, and {reason}"
                raise InputError(codes.FILE_UNREADABLE, message, Span(path))
            split = _split_as_windows if is_cl else split_flag_string
            yield from _expanded(split(source.text), folder, sources, is_cl, depth - 1)
        elif word not in ("-Xclang", "-Xpreprocessor"):
            yield word


def _in_gcc_spelling(words: Iterator[str], is_cl: bool) -> Iterator[str]:
    previous = ""
    for word in words:
        option = _GCC_OPTION.fullmatch(previous)
        is_value = bool(option and not option[2]) and not (is_cl and previous == "-MT")
        previous = word
        is_cl_option = word.startswith(("/", "-") if is_cl else "/") and not is_value
        if not is_cl_option or (not is_cl and disk.exists(word)):
            yield word
        elif word[1:] == "link":
            return
        elif word[1:] in _CL_SWITCHES:
            yield from _CL_SWITCHES[word[1:]]
        elif found := _CL_OPTION.fullmatch(word):
            name, value, previous = found[1], found[2] or next(words, ""), ""
            if name == "arch:":
                yield _CL_ARCHITECTURES.get(value, "")
            else:
                yield _CL_AS_GCC.get(name, f"-{name}")
                yield re.sub(r"^(\w+)#", r"\1=", value).replace("c++latest", "c++23")
        elif word != "-MT":
            yield word


def _option(name: str, value: str, folder: str) -> Flags:
    if not value:
        return Flags()
    path = resolved_path(folder, value)
    match name:
        case "-D":
            macro, equals, definition = value.partition("=")
            return Flags(macros=((macro, definition if equals else "1"),))
        case "-U":
            return Flags(macros=((value, None),))
        case "-I":
            return Flags(folders=(path,))
        case "-iquote":
            return Flags(quote_folders=(path,))
        case "-isystem" | "-idirafter":
            return Flags(system_folders=(path,))
        case "-include" | "-imacros":  # If it is not in the folder, it is searched for.
            return Flags(forced_includes=(path if disk.is_file(path) else value,))
        case "-isysroot" | "--sysroot":
            return Flags(sysroot=path)
        case "-target" | "--target":
            return Flags(target=value)
        case "-arch":
            return Flags(architecture=value)
        case "-stdlib":
            return Flags(library=value)
        case "-x" if value != "none":
            return Flags(language="cpp" if "++" in value or value == "cuda" else "c")
        case "-std" | "--std" if _STANDARD.fullmatch(value):
            return Flags(standard=value)
    return Flags()
