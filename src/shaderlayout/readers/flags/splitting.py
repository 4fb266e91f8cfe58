"""Picking the compilers' flags out of a command line."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterable, Sequence

from shaderlayout.diagnostics.errors import UsageError
from shaderlayout.diagnostics.wording import counted, did_you_mean
from shaderlayout.readers.flags import dxc, glslang
from shaderlayout.readers.flags.spec import JOINED, Flag

_KNOWN = {**glslang.FLAGS, **dxc.FLAGS, **dict.fromkeys(("-D", "-U", "-I"), JOINED)}
_JOINED_LONGEST_FIRST = sorted((name for name in _KNOWN if _KNOWN[name].joined), key=len)[::-1]
_SLASHED_WITH_VALUE = r"/(?:D\w*(?:=.*)?|[TE]\w+|HV\w+)"


def split_flags(words: Sequence[str], own: Collection[str] = ()) -> tuple[list[Flag], list[str]]:
    """The compilers' flags, and the other words. A command's `own` flags are left to it."""
    flags, others = [], []
    position = 0
    while position < len(words):
        word = _with_dash(words[position])
        position += 1
        if word in own or not word.startswith("-"):
            others.append(word)
        elif word in _KNOWN:
            wanted = _KNOWN[word].values
            values = tuple(words[position : position + wanted])
            if len(values) < wanted:
                raise UsageError("invalid-argument", f"`{word}` takes {counted(wanted, 'value')}")
            flags.append(Flag(word, values))
            position += wanted
        elif name := next((name for name in _JOINED_LONGEST_FIRST if word.startswith(name)), None):
            flags.append(Flag(name, (word[len(name) :].removeprefix("="),)))
        else:
            others.append(word)
    return flags, others


def _with_dash(word: str) -> str:
    """On Windows, DXC's flags are often written `/Zpr` or `/DNAME`. A path stays a path."""
    if word[:1] != "/":
        return word
    dashed = f"-{word[1:]}"
    is_flag = dashed in dxc.FLAGS or dashed == "-I" or re.fullmatch(_SLASHED_WITH_VALUE, word)
    return dashed if is_flag and not os.path.exists(word) else word


def unknown_flag(word: str, own: Iterable[str] = ()) -> UsageError:
    hint = did_you_mean(word, [*_KNOWN, *own])
    return UsageError("unknown-flag", f"`{word}` is not a flag that is known here", help=hint)


def means_hlsl(flags: Iterable[Flag]) -> bool:
    """Whether one of the flags is DXC's alone."""
    return any(flag.name in dxc.FLAGS and flag.name not in glslang.FLAGS for flag in flags)
