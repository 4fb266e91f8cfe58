"""Picking the compilers' flags out of a command line."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterable, Sequence
from itertools import takewhile

from shaderlayout.diagnostics.errors import UsageError
from shaderlayout.diagnostics.wording import counted, did_you_mean
from shaderlayout.readers.flags import dxc, glslang
from shaderlayout.readers.flags.spec import JOINED, Flag

_KNOWN = {**glslang.FLAGS, **dxc.FLAGS, **dict.fromkeys(("-D", "-U", "-I"), JOINED)}
_JOINED_LONGEST_FIRST = sorted((name for name in _KNOWN if _KNOWN[name].joined), key=len)[::-1]
_SLASHED_WITH_VALUE = r"/(?:D\w*(?:=.*)?|[TE]\w+|HV\w+|(?:I|F[ocdeh]|Vn)[^/]*)"
_DEFINITION = r"(?s)\s*[^\W\d]\w*(?:[\s(=].*)?"


def split_flags(words: Sequence[str], own: Collection[str] = ()) -> tuple[list[Flag], list[str]]:
    """The compilers' flags, and the other words. A command's `own` flags are left to it."""
    flags, others = [], []
    position = 0
    while position < len(words):
        word = _usual_spelling(words[position])
        position += 1
        if word in own or not word.startswith("-"):
            others.append(word)
        elif word in _KNOWN:
            flags.append(_flag(word, _values(word, words[position:])))
            position += len(flags[-1].values)
        elif name := _joined_name(word):
            flags.append(_flag(name, (word[len(name) :].removeprefix("="),)))
        else:
            others.append(word)
    return flags, others


def _usual_spelling(word: str) -> str:
    if word[:2] == "--" and word.lower() in glslang.FLAGS:  # glslang ignores their letter case.
        return word.lower()
    if word[:1] != "/":
        return word
    # On Windows, DXC's flags are often written `/Zpr` or `/DNAME`. A path stays a path.
    dashed = f"-{word[1:]}"
    is_flag = dashed in dxc.FLAGS or re.fullmatch(_SLASHED_WITH_VALUE, word)
    return dashed if is_flag and not os.path.exists(word) else word


def _joined_name(word: str) -> str | None:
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
        raise UsageError("invalid-argument", f"`{name}` takes {counted(spec.values, 'value')}")
    if spec.further:
        values += tuple(takewhile(re.compile(spec.further).fullmatch, following[spec.values :]))
    return values


def _flag(name: str, values: tuple[str, ...]) -> Flag:
    spec = _KNOWN[name]
    if spec.changes:
        raise unsupported_flag(f"`{name}`", spec.changes)
    if (name, values) == ("-x", ("hlsl",)):
        raise unsupported_flag("`-x hlsl`", glslang.COMPILES_HLSL)
    return Flag(spec.means or name, values)


def unsupported_flag(written: str, changes: str) -> UsageError:
    return UsageError(
        "unsupported-flag",
        f"{written} would change the result, and is not followed: it {changes}",
        help="compile the shader to SPIR-V with your flags, and read that",
    )


def unknown_flag(word: str, own: Iterable[str] = ()) -> UsageError:
    hint = did_you_mean(word, [*_KNOWN, *own])
    return UsageError("unknown-flag", f"`{word}` is not a flag that is known here", help=hint)


def means_hlsl(flags: Iterable[Flag]) -> bool:
    """Whether one of the flags is DXC's alone."""
    return any(flag.name in dxc.FLAGS and flag.name not in glslang.FLAGS for flag in flags)
