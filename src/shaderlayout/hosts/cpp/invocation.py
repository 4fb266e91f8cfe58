"""What libclang is given for one source: its arguments, and the text of the project's files.

The project's files are handed over in memory. Where only our search finds a header, the `#include`
is rewritten to its full path, so no guessed folder can hide another header.
"""

from __future__ import annotations

import glob
import os
import re
import sys
from typing import NamedTuple

from shaderlayout.hosts.cpp import compilers, stand_ins
from shaderlayout.hosts.cpp.abi import is_microsoft, machine_target
from shaderlayout.hosts.cpp.absent_libraries import has_glm_from_missing_header
from shaderlayout.hosts.cpp.flags import Flags
from shaderlayout.hosts.cpp.project import Project
from shaderlayout.system import disk

# These exist only in memory. The first is searched before the machine's headers, the second after.
_PREFERRED = os.path.join(stand_ins.FOLDER, "preferred")
_FALLBACK = os.path.join(stand_ins.FOLDER, "fallback")
_ALWAYS = (
    "--no-default-config",
    "-ferror-limit=0",
    "-fno-spell-checking",  # Or clang takes a similar name in place of an unknown one.
    "-fno-access-control",
    "-fdeclspec",
    "-fno-modules",
    "-Xclang",
    "-disable-pragma-debug-crash",
)
_DEFAULT_STANDARDS = {"c": "gnu17", "cpp": "gnu++20"}
_SPELLED_NAME = re.compile(r'"[^"\n]*"|<[^>\n]*>')
_HAS_INCLUDE = re.compile(r'(__has_include\s*\(\s*)(?:"([^"\n]+)"|<([^>\n]+)>)')


class Compilation(NamedTuple):
    """One way in which a file is compiled. `source` is a header if no source includes it."""

    source: str
    flags: Flags
    language: str
    target: str


class Invocation(NamedTuple):
    """`files` holds the text for each path that clang is not to read from the disk."""

    main: str
    arguments: list[str]
    files: dict[str, bytes]
    library: str


class _SystemHeaders(NamedTuple):
    """The C++ library in use, how clang finds it, and the headers that stand-ins replace."""

    library: str
    arguments: list[str]
    replaced: list[str]


class Texts:
    """The text that clang is given for each of a project's files. Most compilations share it."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._texts: dict[tuple[object, ...], bytes] = {}
        self._distinct: dict[bytes, bytes] = {}

    def of(self, path: str, flags: Flags, *, hides_clang: bool) -> bytes:
        key = path, flags.search_path, hides_clang
        if key not in self._texts:
            text = _with_resolved_includes(self.project, path, flags)
            text = compilers.without_clang(text) if hides_clang else text
            self._texts[key] = self._distinct.setdefault(text, text)
        return self._texts[key]


def build_invocation(
    compilation: Compilation, texts: Texts, bundled_library: str | None, appended: str
) -> Invocation:
    """With `bundled_library`, the folder of libc++, a whole C++ library replaces the stand-in."""
    source, flags, project = compilation.source, compilation.flags, texts.project
    forced = project.forced_includes(source, flags)
    paths = project.reachable([*filter(disk.is_file, forced), source], flags)
    hides_clang = compilers.is_clang(flags, compilation.target) is False
    files = {path: texts.of(path, flags, hides_clang=hides_clang) for path in paths}
    arguments = _project_arguments(compilation)
    if hides_clang:
        arguments += compilers.renamed_macro_arguments(compilation.target)
    if compilation.language == "cpp" and has_glm_from_missing_header(project, paths, flags):
        forced = [stand_ins.GLM.path, *forced]
    main = os.path.join(stand_ins.FOLDER, "main")
    files[main] = "".join([*map(_include_line, [*forced, source]), appended]).encode()

    system = _system_headers(compilation, bundled_library)
    named = {each.name for path in paths for each in project.text(path).includes}
    fallbacks = [*named, *forced, *stand_ins.C_HEADERS, "vulkan/vulkan.h"]
    files |= _forwarding_headers(_PREFERRED, system.replaced)
    files |= _forwarding_headers(_FALLBACK, fallbacks)
    arguments += [*system.arguments, "-idirafter", _FALLBACK]
    return Invocation(main, arguments, files, system.library)


def _project_arguments(compilation: Compilation) -> list[str]:
    source, flags, language, target = compilation
    standard = flags.standard
    if standard is None or ("++" in standard) != (language == "cpp"):
        standard = _DEFAULT_STANDARDS[language]
    dialect = "objective-c" if source.endswith((".m", ".mm")) else "c"
    return [
        *_ALWAYS,
        f"--target={target}",
        f"-std={standard}",
        f"-x{dialect}++" if language == "cpp" else f"-x{dialect}",
        *flags.options,
        *(f"-U{name}" if text is None else f"-D{name}={text}" for name, text in flags.macros),
        *_each("-iquote", flags.quote_folders),
        *_each("-I", flags.folders),
        *_each("-isystem", flags.system_folders),
    ]


def _system_headers(compilation: Compilation, bundled_library: str | None) -> _SystemHeaders:
    flags, is_cpp = compilation.flags, compilation.language == "cpp"
    is_native = compilation.target == machine_target() and flags.uses_system_headers
    sysroot = flags.sysroot if flags.sysroot and disk.is_folder(flags.sysroot) else ""
    has_c_library = bool(sysroot) or (is_native and sys.platform == "linux")
    arguments = [f"--sysroot={sysroot}"] if sysroot else []
    if not has_c_library:
        arguments.append("-nostdlibinc")
    if is_native:
        arguments += _each("-idirafter", _installed_folders(flags))
    preferred = ["-isystem", _PREFERRED]  # Without any `-isystem`, the bindings add their libc++.
    if bundled_library is None:
        replaced = [*stand_ins.C_HEADERS, *stand_ins.INTRINSICS_HEADERS]
        replaced += [*stand_ins.CPP_HEADERS, *stand_ins.VULKAN_CPP_HEADERS] if is_cpp else []
        # GLM then leaves out the definitions of its methods, which are half of its text.
        arguments += ["-nostdinc++", "-DGLM_EXTERNAL_TEMPLATE", *preferred]
        return _SystemHeaders("stand-in", arguments, replaced)
    has_gnu_library = has_c_library and disk.glob(f"{glob.escape(sysroot)}/usr/include/c++/*/array")
    if has_gnu_library and usual_library(compilation) == "libstdc++":
        return _SystemHeaders("libstdc++", [*arguments, *preferred], [])
    if is_cpp:
        arguments += ["-nostdinc++", "-isystem", bundled_library, "-D_LIBCPP_NO_VCRUNTIME"]
    replaced = [] if has_c_library else stand_ins.C_HEADERS
    return _SystemHeaders("libc++", [*arguments, *preferred], replaced)


def usual_library(compilation: Compilation) -> str:
    """The C++ library that the project itself is built with."""
    target = compilation.target
    if compilation.flags.library:
        return compilation.flags.library
    if is_microsoft(target):
        return "Microsoft's library"
    return "libc++" if re.search("apple|wasm|android|bsd", target) else "libstdc++"


def _each(option: str, folders: tuple[str, ...]) -> list[str]:
    return [word for folder in folders for word in (option, folder)]


def _include_line(path: str) -> str:
    return '#include "{}"\n'.format(path.replace(os.sep, "/"))


def _installed_folders(flags: Flags) -> tuple[str, ...]:
    """Where this machine keeps libraries' headers, apart from the places that clang knows."""
    folders = []
    if os.path.isabs(flags.compiler) and not flags.compiler.startswith(("/usr/bin/", "/bin/")):
        folders.append(os.path.join(os.path.dirname(os.path.dirname(flags.compiler)), "include"))
    if sdk := os.environ.get("VULKAN_SDK"):
        folders.append(os.path.join(sdk, "include"))
    if sys.platform == "darwin":
        folders += ["/opt/homebrew/include", "/usr/local/include"]
    return tuple(folders)


def _forwarding_headers(folder: str, names: list[str]) -> dict[str, bytes]:
    """For each name that has a stand-in, a header of that name which includes it."""
    files = {}
    for name in names:
        stand_in = stand_ins.for_header(name)
        if text := _include_line(stand_in.path) if stand_in else stand_ins.packing_pragma(name):
            files[os.path.join(folder, name.replace("\\", "/"))] = text.encode()
    return files


def _with_resolved_includes(project: Project, path: str, flags: Flags) -> bytes:
    """A file's text with full paths in its `#include` lines. Every line keeps its number."""
    text, parts, done = project.text_with_plain_loops(path), [], 0

    def quoted(header: str) -> str:
        return '"{}"'.format(os.fsencode(header.replace(os.sep, "/")).decode("latin-1"))

    def resolve_test(found: re.Match[str]) -> str:
        header = project.find(found[2] or found[3], bool(found[2]), os.path.dirname(path), flags)
        return found[1] + quoted(header) if header else found[0]

    for include, header in project.includes(path, flags):
        if project.compiler_finds(include, path, flags):
            # What we cannot read, such as a device or a huge file, counts as missing.
            name = None if header else quoted(f"{include.name} (unreadable)")
        else:
            name = quoted(header) if header else None
        if spelled := _SPELLED_NAME.search(text, include.directive.start):
            parts += [text[done : spelled.start()], name or spelled[0].replace("\\", "/")]
            done = spelled.end()
    return _HAS_INCLUDE.sub(resolve_test, "".join([*parts, text[done:]])).encode("latin-1")
