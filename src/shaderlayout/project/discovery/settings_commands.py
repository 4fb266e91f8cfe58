"""The calls of shader compilers in a project's scripts and programs, which are read and never run.

In a shell, batch, Make or CMake script, a call is one logical line, with the script's variables put
in. In a program, it is all the flags among the string literals. Either way, a flag is *optional*
if it stands under a condition that the call itself is not under. Conditions are told by
indentation, which every one of these languages has by custom.
"""

from __future__ import annotations

import contextlib
import os
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from shaderlayout.diagnostics import Error
from shaderlayout.readers.detection import is_shader_name
from shaderlayout.readers.flags import Flag
from shaderlayout.readers.flags.splitting import split_flags

DXC_LAYOUT_FLAGS = ("-fvk-use-gl-layout", "-fvk-use-dx-layout", "-fvk-use-scalar-layout")
LAYOUT_FLAGS = (*DXC_LAYOUT_FLAGS, "-fvk-use-c-layout", "-force-glsl-scalar-layout")
_OF_GLSL = ("-V", "-V100", "-G", "-G100", "-R", "--target-env", "--hlsl-offsets", "--glsl-version")
# The flags that bear on a layout, besides macros and include folders.
_KEPT = {
    "dxc": ("-spirv", *DXC_LAYOUT_FLAGS, "-enable-16bit-types", "-Zpr", "-HV"),
    "fxc": ("-Zpr",),
    "slangc": ("-target", *LAYOUT_FLAGS, "-matrix-layout-row-major"),
    "glslang": _OF_GLSL,
    "glslc": (*_OF_GLSL, "-std"),
}
_TOOL = re.compile(
    r"(?i)(?<![a-z])(?:(?P<dxc>dxc)|(?P<fxc>fxc)|(?P<slangc>slangc|slang_compiler)|(?P<glslc>glslc)"
    r"|(?P<glslang>glslang(?:validator)?|glsl_validator))(?![a-z])"
)
_CALLERS = ("call", "@call", "exec", "wine", "xargs", "time", "&", "(", "if", "!")
_DXC_LIBRARY = ("IDxcCompiler", "DxcCreateInstance", "DxcCompiler")
# A word that each call has once, by which a program's calls are found and counted.
_CALL_MARKS = {
    "dxc": r"[-/]T(?:\s*(?:[a-z]s|lib)_.*)?",
    "fxc": r"[-/]T(?:\s*[a-z]s_.*)?",
    "slangc": "-target",
    "glslang": "-[VG](?:100)?",
    "glslc": "-o",
}
_CONDITION = re.compile(r"(?i)[\s}]*(?:if|ifn?eq|ifn?def|elif|else|elseif|case|default|match)\b")
_INLINE_CONDITION = re.compile(r"\bif\b|\s\?\s|=>|\$<")
_LITERAL = r""""((?:\\.|[^"\\\n])*)"|'((?:\\.|[^'\\\n])*)'"""
_COMMENTS = {"py": "#.*", "build": "#.*", "lua": "--.*"}
_BETWEEN_ARGUMENTS = re.compile(r"[\s,;)]*(?:[\w.:>-]+\(\s*)?(?:L|u8|[rf])?")
_SCRIPT_COMMENT = re.compile(r"(?im)(?:^|(?<=\s))#.*|^[ \t]*(?:@?rem\b|::).*")
_SCRIPT_LINE = re.compile(r"(?:.*[\\^`]\r?\n)*.+")
_CMAKE_LINE = re.compile(r'(?m)^[ \t]*(\w+)\s*\(((?:"[^"]*"|[^()"]|\([^()]*\))*)\)')
_ASSIGNMENT = re.compile(r'(?is)\s*(?:@?set\s+"?|export\s+|local\s+|\$)?(\w+)\s*[:+?]?=(.*)')
_VARIABLE = re.compile(r"\$\{(\w+)(?:\[@\])?\}|\$\((\w+)\)|\$(\w+)|%(\w+)%")
_WORD = re.compile(r"""(?:"[^"]*"|'[^']*'|[^\s"'])+""")
_OWN_FOLDER = re.compile(
    r"%~dp0|\$PSScriptRoot|\$\{CMAKE_CURRENT_(?:SOURCE|LIST)_DIR\}"
    r"|\$\((?:MSBuildThisFile|MSBuildProject|Project)Dir(?:ectory)?\)"
)
_UNKNOWN = re.compile(r"[$%{}*]")
_MOST_WORDS = 2000  # Variables that are defined by each other can double at each step.


class Command(NamedTuple):
    """A call of a compiler. `sources` are the shaders that it names, as the script spells them."""

    tool: str
    flags: tuple[Flag, ...]
    optional_flags: tuple[Flag, ...]
    sources: tuple[str, ...]
    is_for_hlsl: bool
    path: str
    line: int


class Word(NamedTuple):
    text: str
    is_optional: bool = False


def make_command(tool: str, words: Sequence[Word], path: str, line: int) -> Command:
    """The call that these arguments make. Words that are unknown or have no effect are dropped."""
    texts = [_OWN_FOLDER.sub("./", word.text) for word in words]
    flags: dict[bool, dict[Flag, None]] = {False: {}, True: {}}
    for at, word in enumerate(words):
        flag = _flag_at(texts[at : at + 2])
        if flag is None or any(_UNKNOWN.search(value) for value in flag.values):
            continue
        if flag.name == "-I":
            folder = os.path.join(os.path.dirname(path), flag.values[0].replace("\\", "/"))
            if os.path.isdir(folder):
                flags[False][Flag("-I", (os.path.normpath(folder),))] = None
        elif flag.name in (*_KEPT[tool], "-D"):
            flags[word.is_optional][flag] = None
    names = (text.replace("\\", "/") for text in texts if not text.startswith("-"))
    sources = (
        name
        for name in names
        if is_shader_name(name)
        and not name.endswith(".spv")
        and "." in os.path.basename(name)
        and not _UNKNOWN.search(os.path.basename(name))
    )
    is_for_hlsl = tool in ("dxc", "fxc") or (
        "-D" in texts if tool == "glslang" else "hlsl" in texts or "-xhlsl" in texts
    )
    optional = tuple(flag for flag in flags[True] if flag not in flags[False])
    return Command(tool, tuple(flags[False]), optional, tuple(sources), is_for_hlsl, path, line)


def _flag_at(words: Sequence[str]) -> Flag | None:
    """The flag that the first word starts, which may take the second as its value."""
    for count in (1, 2) if words[0].startswith(("-", "/")) else ():
        with contextlib.suppress(Error):
            return next(iter(split_flags(words[:count])[0]), None)
    return None


class _Lines:
    """The lines of a text, with the conditions that each stands under."""

    def __init__(self, text: str) -> None:
        self._starts = [0, *(found.end() for found in re.finditer("\n", text))]
        self._conditions: list[frozenset[int]] = []
        enclosing: list[tuple[int, frozenset[int]]] = [(-1, frozenset())]
        for number, line in enumerate(text.split("\n")):
            indent = len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())
            is_code = line.strip() not in ("", "{") and not line.lstrip().startswith(("#", "//"))
            while is_code and enclosing[-1][0] >= indent:
                enclosing.pop()
            conditions = enclosing[-1][1]
            if is_code and (_CONDITION.match(line) or _INLINE_CONDITION.search(line)):
                conditions |= {number}
            if is_code:
                enclosing.append((indent, conditions))
            self._conditions.append(conditions)

    def number(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def conditions(self, offset: int) -> frozenset[int]:
        return self._conditions[self.number(offset) - 1]


def split_words(text: str) -> list[str]:
    return [re.sub("[\"']", "", word) for word in _WORD.findall(text)]


def script_commands(path: str, text: str) -> Iterator[Command]:
    """The calls in a shell, batch, PowerShell, Make or CMake script."""
    if not _TOOL.search(text):
        return
    text = _SCRIPT_COMMENT.sub("", text)
    lines = _Lines(text)
    is_cmake = path.lower().endswith((".txt", ".cmake"))
    variables: dict[str, list[tuple[str, frozenset[int]]]] = defaultdict(list)

    def expanded(words: Sequence[str]) -> list[tuple[str, frozenset[int]]]:
        found: list[tuple[str, frozenset[int]]] = []
        for word in words:
            whole = _VARIABLE.fullmatch(word)
            if whole and (value := variables.get(whole[whole.lastindex or 0])):
                found += value
            else:
                found.append((_VARIABLE.sub(only_value, word)[:_MOST_WORDS], frozenset()))
        return found[:_MOST_WORDS]

    def only_value(found: re.Match[str]) -> str:
        value = variables.get(found[found.lastindex or 0], [])
        return value[0][0] if len(value) == 1 else found[0]

    for offset, name, is_appended, words in (_cmake_lines if is_cmake else _shell_lines)(text):
        here, values = lines.conditions(offset), expanded(words)
        if name:
            kept = variables[name] if is_appended or here else []
            if here and not is_appended:  # The earlier value holds only if this one does not.
                kept = [(word, under | {-offset}) for word, under in kept]
            variables[name] = [*kept, *((w, under | here) for w, under in values)][:_MOST_WORDS]
            continue
        # A variable's own name may show the tool where its value does not.
        tool = _tool_called(word for word, _ in values) or _tool_called(words)
        arguments = [Word(word, not under <= here) for word, under in values]
        if tool and any(re.match(r"-|/[A-Z]\w*$", word.text) for word in arguments):
            yield make_command(tool, arguments, path, lines.number(offset))


def _tool_called(words: Iterable[str]) -> str | None:
    program = next((word for word in words if word.lower() not in _CALLERS), "")
    found = _TOOL.search(re.split(r"[\\/]", program)[-1])
    return found.lastgroup if found else None


_Line = tuple[int, str | None, bool, list[str]]
"""An offset, the variable that is assigned if any, whether it is appended to, and the words."""


def _shell_lines(text: str) -> Iterator[_Line]:
    for found in _SCRIPT_LINE.finditer(text):
        line = re.sub(r"[\\^`]\r?\n", " ", found[0])
        if assigned := _ASSIGNMENT.match(line):
            value = re.sub(r"""["',]|^\s*@?\(|(?<!\w)\)\s*$""", " ", assigned[2])
            yield found.start(), assigned[1], "+=" in line, value.split()
        else:
            for part in re.split(r"&&|\|\||;|\b(?:do|then)\s|\s-exec\s", line):
                yield found.start(), None, False, split_words(part)


def _cmake_lines(text: str) -> Iterator[_Line]:
    for found in _CMAKE_LINE.finditer(text):
        name = found[1].lower()
        words = re.sub('[";]', " ", found[2]).split()
        if name == "set" and words:
            value = words[1 : words.index("CACHE")] if "CACHE" in words else words[1:]
            yield found.start(), words[0], False, value
        elif name in ("list", "string") and words[:1] == ["APPEND"] and words[1:]:
            yield found.start(), words[1], True, words[2:]
        elif name == "find_program" and (tool := _TOOL.search(" ".join(words[1:]))):
            yield found.start(), words[0], False, [tool[0]]
        else:
            for part in re.split(r"\bCOMMAND\b", found[2])[1:]:
                call = re.split(r"\b(?:DEPENDS|COMMENT|OUTPUT|MAIN_DEPENDENCY)\b", part)[0]
                yield found.start(), None, False, split_words(call)


def program_commands(path: str, text: str) -> Iterator[Command]:
    """The calls that a program puts together from string literals, one for each compiler."""
    if not any(mark in text for mark in ('"-', "'-", '"/T', " -o ", " -T ", " -V ")):
        return
    lowered = text.lower()
    if not any(name in lowered for name in ("dxc", "fxc", "slang", "glsl")):
        return
    tools = {found.lastgroup or "" for found in _TOOL.finditer(text)}
    if any(name in text for name in _DXC_LIBRARY):
        tools = (tools | {"dxc"}) - {"fxc"}
    words = list(
        _literal_words(text, _COMMENTS.get(path.rpartition(".")[2], r"//.*|/\*[\s\S]*?\*/"))
    )
    counts = Counter(word for word, _ in words)
    for tool in sorted(tools):
        calls = [at for word, at in words if re.fullmatch(_CALL_MARKS[tool], word)]
        vulkan = [at for word, at in words if word == "-spirv" and tool == "dxc"]
        if not (calls := calls or vulkan):
            continue
        lines = _Lines(text)
        around_call = frozenset.intersection(*map(lines.conditions, calls))
        around_spirv = around_call.union(*map(lines.conditions, vulkan[:1]))
        # Calls in the branches of one choice, as of a profile by stage, are one call.
        call_count = sum(lines.conditions(at) == around_call for at in calls)
        arguments = []
        for word, at in words:
            around, needed = around_call, call_count
            if vulkan and word in LAYOUT_FLAGS:
                around, needed = around_spirv, len(vulkan)
            is_certain = lines.conditions(at) <= around and counts[word] >= needed
            is_shared_name = call_count > 1 and word in ("-D", "/D")
            arguments.append(Word(word, is_shared_name or not is_certain))
        command = make_command(tool, arguments, path, lines.number((vulkan or calls)[0]))
        yield command._replace(sources=())


def _literal_words(text: str, comment: str) -> Iterator[tuple[str, int]]:
    """The words of all string literals, with their offsets. `$` stands for a computed argument."""
    end = 0
    for found in re.finditer(f"{_LITERAL}|{comment}", text):
        if found.lastindex:
            if not _BETWEEN_ARGUMENTS.fullmatch(text, end, found.start()):
                yield "$", found.start()
            end = found.end()
            is_continued = text[end : end + 20].lstrip().startswith(("+", ".."))
            content = found[found.lastindex] + ("$" if is_continued else "")
            yield from ((word, found.start()) for word in content.split())
