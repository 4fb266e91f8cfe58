"""Picking the flags that affect layout out of build scripts, which are never run.

Each function gives flags in gcc's or cl's spelling, with their offsets in the script.
"""

import os
import re
from collections import Counter
from collections.abc import Iterator

_CMAKE_COMMAND = re.compile(r'(?m)^[ \t]*(\w+)\s*\(((?:"[^"]*"|[^()"]|\([^()]*\))*)\)')
_CMAKE_BLOCKS = ("if", "function", "macro", "foreach", "while")
_CMAKE_FOLDER_SETTERS = ("add_definitions", "add_compile_definitions", "add_compile_options")
_CMAKE_DEFINERS = ("add_compile_definitions", "target_compile_definitions")
_CMAKE_NOT_FOR_THE_COMPILER = ("message", "add_custom_command", "execute_process")
_DEFINITION = r"""([A-Za-z_]\w*)(?:=(["']?[^\s"',;>)]*))?"""
_DEFINE_FLAG = re.compile(rf"(?<![\w/-])[-/]D ?[\"']?{_DEFINITION}")
_BARE_DEFINITION = re.compile(r"(?<!\$\()(?<![\w${<=/-])" + _DEFINITION)
_LUA_DEFINES = re.compile(r"""defines\s*(?:[({]([^)}]*)|["'](.*))""")
_XCODE_DEFINES = re.compile(r"GCC_PREPROCESSOR_DEFINITIONS\S*\s*=\s*(?:\(([^;]*)|(.*))")
_PACKING_FLAG = re.compile(r"(?<![\w/-])(?:-fpack-struct(?:=\d+)?|-fshort-enums|[-/]Zp\d*)\b")
_FORCED_INCLUDE = re.compile(
    r"""(?<![\w/-])(?:-include|[-/]FI|c(?:pp)?_pch\b|forceincludes|set_pc(?:xx)?header)"""
    r"""[\s:=({["']*(?:\$[{(]\w+[)}]/)?([\w./-]+\.(?:h|hh|hpp|hxx|pch))\b"""
)
_CMAKE_TARGET_MAKERS = ("add_executable", "add_library")
_CMAKE_FILE = re.compile(r"(?<![\w./}-])[\w./-]+\.\w+")
_CMAKE_VARIABLE = re.compile(r"\$\{(\w+)\}")
_CMAKE_ASSIGNMENT = re.compile(r"\s*(?:(?:APPEND|PREPEND)\s+)?(\w+)\s(.*)", re.DOTALL)
_CMAKE_SCOPE = re.compile(r"\b(?:PUBLIC|PRIVATE|INTERFACE)\b")
_CMAKE_HEADER = re.compile(r"(?:\$\{\w+\}/)?([\w./-]+\.(?:h|hh|hpp|hxx|pch))\b|(?<!\$)<(\w+)>")
_CMAKE_TESTS = ("if", "elseif", "else", "endif", "while")
_COMMENT = re.compile(r"""(?im)(?<![\w${"'])#.*|^[ \t]*(?://|::|@?rem\b).*""")
_SHADER_COMMAND = re.compile(
    r'(?im)^[ \t]*@?(?:call )?"?[\w$%{}()./\\:~-]{0,200}'
    r'(?:glslc|glslang(?:validator)?|[df]xc|slangc|shaderc)(?:\.exe|[%})])?"?'
    r"[ \t]+(?![:+?]?=)[^&;|\n]*"
)
_VALUE_AFTER_NAME = (
    r"""(?:["']?[ \t]*[=:][ \t]*|["'],[ \t]*(?!["'][A-Za-z_]))["']?([^\s"',;)\]]*)"""
)
_COMPUTED_VALUE = re.compile(r"[$%{`+]|^[\"']$")
_UNKNOWN_VALUE = "$?"  # Only `#ifdef` can use it without an error.

# A flag, its offset in a script, and the relative paths of the sources and folders that get it.
Stated = tuple[str, int, tuple[str, ...]]


def without_asides(text: str) -> str:
    """A script without its comments and its calls of shader compilers. Lines keep their numbers."""
    return _SHADER_COMMAND.sub("", _COMMENT.sub("", text))


def without_cmake_asides(text: str) -> str:
    """A CMake script without the commands that cannot define a macro. Lines keep their numbers."""

    def kept(command: re.Match[str]) -> str:
        is_aside = command[1].lower() in (*_CMAKE_NOT_FOR_THE_COMPILER, *_CMAKE_TESTS)
        return "\n" * command[0].count("\n") if is_aside else command[0]

    return _CMAKE_COMMAND.sub(kept, text)


def mentions(macro: str, text: str) -> Iterator[tuple[str, int]]:
    """The definitions that a script in any language may mean where it names a macro."""
    name = rf"(?<![\w$%])(?<!\w-){re.escape(macro)}\b"  # Not the end of `-Wno-implicit-int`.
    for found in re.finditer(rf"{name}(?:{_VALUE_AFTER_NAME})?", text):
        value = found[1]
        if value is None:
            yield f"-D{macro}", found.start()
        else:
            yield f"-D{macro}={value if value.isdecimal() else _UNKNOWN_VALUE}", found.start()


def cmake_flags(text: str) -> Iterator[Stated]:
    commands = list(_CMAKE_COMMAND.finditer(text))
    sources_of = _sources_by_target(commands)
    variables: dict[str, str] = {}
    depth = 0
    for command in commands:
        name, arguments, offset = command[1].lower(), command[2], command.start()
        depth += (name in _CMAKE_BLOCKS) - (name[:3] == "end" and name[3:] in _CMAKE_BLOCKS)
        if name in _CMAKE_NOT_FOR_THE_COMPILER:
            continue
        if name in ("set", "list") and (assignment := _CMAKE_ASSIGNMENT.match(arguments)):
            variables[assignment[1]] = f"{variables.get(assignment[1], '')} {assignment[2]}"
        receivers: tuple[str, ...] = ()
        if depth == 0 and name in _CMAKE_FOLDER_SETTERS:
            receivers = (os.curdir,)
        elif depth == 0 and name.startswith(("target_compile_", "target_precompile_")):
            own = sources_of.get(_first_word(arguments), ())
            receivers = (os.curdir,) if len(sources_of) == 1 else own
        listed = " ".join(_CMAKE_SCOPE.split(arguments)[1:]) or arguments
        held = " ".join(variables.get(each, "") for each in _CMAKE_VARIABLE.findall(listed))
        flags = [flag for flag, _, _ in script_flags(arguments)]
        possible = []
        if name in _CMAKE_DEFINERS:
            flags += _as_flags(listed)
            possible = _as_flags(held)
        elif name.startswith("set_"):
            possible = _as_flags(arguments.partition("COMPILE_DEFINITIONS")[2])
        elif name == "project":  # CMake itself defines it, in all configurations but Debug.
            possible = ["-DNDEBUG"]
        elif name == "target_precompile_headers":
            for header in _CMAKE_HEADER.finditer(f"{listed} {held}"):
                yield f"-include{header[1] or header[2]}", offset, receivers
        for flag in flags:
            yield flag, offset, () if "$<" in arguments or "$" in flag else receivers
        yield from ((flag, offset, ()) for flag in possible)


def _sources_by_target(commands: list[re.Match[str]]) -> dict[str, tuple[str, ...]]:
    """Each target of a script, with the files that it lists by name and no other target does."""
    makers = (each[2] for each in commands if each[1].lower() in _CMAKE_TARGET_MAKERS)
    listed = {_first_word(each): _CMAKE_FILE.findall(each) for each in makers}
    counts = Counter(file for files in listed.values() for file in files)
    return {name: tuple(f for f in files if counts[f] == 1) for name, files in listed.items()}


def _first_word(arguments: str) -> str:
    return "".join(arguments.split()[:1])


def script_flags(text: str) -> Iterator[Stated]:
    for found in _DEFINE_FLAG.finditer(text):
        yield _define_flag(found), found.start(), ()
    for found in _PACKING_FLAG.finditer(text):
        yield found[0], found.start(), ()
    for found in _FORCED_INCLUDE.finditer(text):
        yield f"-include{found[1]}", found.start(), ()
    for found in (*_LUA_DEFINES.finditer(text), *_XCODE_DEFINES.finditer(text)):
        yield from ((flag, found.start(), ()) for flag in _as_flags(found[1] or found[2] or ""))


def _as_flags(definitions: str) -> list[str]:
    """`-DA=1` and `-DB=2` for `A B=2`."""
    return list(map(_define_flag, _BARE_DEFINITION.finditer(definitions)))


def _define_flag(definition: re.Match[str]) -> str:
    name, value = definition[1], "1" if definition[2] is None else definition[2]
    value = _UNKNOWN_VALUE if _COMPUTED_VALUE.search(value) else value.lstrip("\"'")
    return f"-D{name}={value}"
