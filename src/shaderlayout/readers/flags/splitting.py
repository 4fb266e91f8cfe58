"""Picking the compilers' flags out of a command line."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import takewhile

from shaderlayout.diagnostics import UsageError, codes
from shaderlayout.diagnostics.wording import counted, did_you_mean
from shaderlayout.readers.flags import JOINED, Flag, dxc, glslang, slangc
from shaderlayout.shader.stages import STAGE_NAMES

_KNOWN = {**glslang.FLAGS, **dxc.FLAGS, **slangc.FLAGS, **dict.fromkeys(("-D", "-U", "-I"), JOINED)}
_JOINED_LONGEST_FIRST = sorted((name for name in _KNOWN if _KNOWN[name].joined), key=len)[::-1]
_DEFINITION = r"(?s)\s*[^\W\d]\w*(?:[\s(=].*)?"
_SOURCE_NAME = rf"(?i)\.(?:[gh]lsli?|slangh?|w[ge]sl|fxh?|{'|'.join(STAGE_NAMES)})(?::[\w:]+)?$"
# What may follow DXC's short flags when they start with a slash. Any other flag takes any value.
_SLASHED_VALUES = {
    "-D": _DEFINITION,
    "-I": r"(?!.*\w\.[a-zA-Z]+(?::[\w:]+)?$).+",  # A folder, so no `name.extension`.
    "-W": r"[\w=+#-]+",
    **dict.fromkeys(("-T", "-E", "-HV", "-Vn"), r"\w+"),
}


def split_flags(
    words: Sequence[str], own: Mapping[str, bool] | None = None
) -> tuple[list[Flag], list[str]]:
    """The compilers' flags, and the other words.

    A command's `own` flags are left to it. Each says whether it takes a value.
    """
    own = own or {}
    flags, others = [], []
    position = 0
    while position < len(words):
        word = words[position]
        if not (position and own.get(words[position - 1])):
            word = _usual_spelling(word)
        position += 1
        if word in own or not word.startswith("-"):
            others.append(word)
        elif word in _KNOWN:
            flags.append(_flag(word, _values(word, words[position:]), is_joined=False))
            position += len(flags[-1].values)
        elif name := _joined_name(word):
            value = word[len(name) :].removeprefix("=")
            if name in own:
                others += (name, value)
            else:
                flags.append(_flag(name, (value,), is_joined=True))
        else:
            others.append(word)
    return flags, others


def _usual_spelling(word: str) -> str:
    """A flag as the tables spell it: in glslang's lower case, or with a dash for a slash."""
    if word[:2] == "--" and word.lower() in glslang.FLAGS:  # glslang ignores their letter case.
        return word.lower()
    return f"-{word[1:]}" if word[:1] == "/" and _is_slashed_flag(word) else word


def _is_slashed_flag(word: str) -> bool:
    """Whether a word is one of DXC's flags as Windows writes them, such as `/Zpr`, and no path.

    It is a path if its first folder exists, or if it names a shader's source, even a missing one.
    """
    dashed = f"-{word[1:]}"
    if os.path.exists("/" + word[1:].replace("\\", "/").partition("/")[0]):
        return False
    if dashed in dxc.FLAGS or dashed in ("-D", "-I", "-P"):
        return True
    name = _joined_name(dashed)
    if name is None or not (name in dxc.FLAGS or name in _SLASHED_VALUES):
        return False
    if name in _SLASHED_VALUES:
        return bool(re.fullmatch(_SLASHED_VALUES[name], dashed[len(name) :]))
    return not re.search(_SOURCE_NAME, word)


def _joined_name(word: str) -> str | None:
    """The longest known flag that starts this word and allows the rest as its attached value."""
    for name in filter(word.startswith, _JOINED_LONGEST_FIRST):
        if re.fullmatch(_KNOWN[name].joined, word[len(name) :], re.DOTALL):
            return name
    return None


def _values(name: str, following: Sequence[str]) -> tuple[str, ...]:
    spec = _KNOWN[name]
    values = tuple(following[: spec.values])
    if name == "-D" and not re.fullmatch(_DEFINITION, "".join(values)):
        raise unsupported_flag("`-D` with no macro's name", glslang.COMPILES_HLSL)
    if len(values) < spec.values or any(re.match(r"--?[^\W\d]", value) for value in values):
        raise UsageError(codes.INVALID_ARGUMENT, f"`{name}` takes {counted(spec.values, 'value')}")
    if spec.further:
        values += tuple(takewhile(re.compile(spec.further).fullmatch, following[spec.values :]))
    return values


def _flag(name: str, values: tuple[str, ...], *, is_joined: bool) -> Flag:
    spec = _KNOWN[name]
    if spec.changes:
        raise unsupported_flag(f"`{name}`", spec.changes)
    if (name, values) == ("-x", ("hlsl",)):
        raise unsupported_flag("`-x hlsl`", glslang.COMPILES_HLSL)
    return Flag(spec.means or name, values, glslang.tool_with(name, values, is_joined))


def unsupported_flag(written: str, changes: str) -> UsageError:
    return UsageError(
        codes.UNSUPPORTED_FLAG,
        f"{written} would change the result, and is not followed: it {changes}",
        help="compile the shader to SPIR-V with your flags, and read that",
    )


def unknown_flag(word: str, own: Iterable[str] = ()) -> UsageError:
    hint = did_you_mean(word, [*_KNOWN, *own])
    return UsageError(codes.UNKNOWN_FLAG, f"`{word}` is not a flag that is known here", help=hint)


def glsl_tool(flags: Sequence[Flag]) -> str | None:
    """`glslang` or `glslc`, by the last flag that only one of them has."""
    return next((flag.tool for flag in reversed(flags) if flag.tool), None)


def means_slang(flags: Iterable[Flag]) -> bool:
    """Whether one of the flags belongs to slangc alone."""
    return any(flag.name in slangc.FLAGS for flag in flags)


def means_hlsl(flags: Iterable[Flag]) -> bool:
    """Whether one of the flags belongs to DXC and not to glslang."""
    return any(flag.name in dxc.FLAGS and flag.name not in glslang.FLAGS for flag in flags)
