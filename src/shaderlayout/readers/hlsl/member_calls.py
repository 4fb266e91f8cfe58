"""Which method or overloaded operator a piece of code calls, where declarations make that evident.

Function bodies are not parsed. So this starts from a name whose struct type is declared, and
follows the type through members, subscripts, calls and operators:

    struct Sum { float4 value; Sum operator+(Sum other) {...} float4 total() {...} };
    Sum a, b[2];
    (a + b[0]).total();    calls `Sum::operator+` at the `+`, and `Sum::total` at `total`
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from shaderlayout.readers.hlsl.declared_names import NOT_TYPES, DeclaredNames
from shaderlayout.readers.token_lists import items
from shaderlayout.syntax.expressions import PRECEDENCE


class MemberCall(NamedTuple):
    """A call at the token `at`. `receiver` is its object, and is empty where that is `this`."""

    at: int
    overloads: Sequence[range]
    receiver: range
    arguments: Sequence[range]


class _Step(NamedTuple):
    """A member or an operator, at the token `at`, that is applied to a value to give `result`."""

    at: int
    arguments: Sequence[range]
    result: range


def calls_from(names: DeclaredNames, at: int, code: range) -> Iterator[MemberCall]:
    """The calls on the value that starts with the name at `at`, in the function `code`."""
    texts, value = names.texts, range(at, at + 1)
    owner = names.structs.get(texts[at - 2]) if texts[at - 1] == "::" else names.owner(code)
    declared = names.lookup(at, code, owner)
    if texts[at + 1] == "(" and any(each.is_function for each in declared):
        value = range(at, names.after(at + 1))
        if (holder := names.holder(owner, texts[at])) and texts[at] in holder.methods:
            yield MemberCall(at, holder.methods[texts[at]], range(0), _arguments(names, at + 1))
    struct = owner if texts[at] == "this" else None
    while struct or len(declared) == 1:
        if struct is None:
            (type,) = declared
            struct = names.structs.get(type.type_name)
            for _ in range(type.subscripts):
                if texts[value.stop] != "[":
                    return
                value = range(value.start, names.after(value.stop))
        while struct and texts[value.stop] == ")" and _is_grouping(texts, value.start - 1):
            value = range(value.start - 1, value.stop + 1)
        step = _next_step(names, value) if struct else None
        if not (step and (holder := names.holder(struct, name := texts[step.at]))):
            return
        if name in holder.methods:
            yield MemberCall(step.at, holder.methods[name], value, step.arguments)
        declared, struct, value = holder.members[name], None, step.result


def _next_step(names: DeclaredNames, value: range) -> _Step | None:
    texts, start, end = names.texts, value.start, value.stop
    before, after = texts[start - 1], texts[end]
    if after == "." and texts[end + 2] == "(":
        return _Step(end + 1, _arguments(names, end + 2), range(start, names.after(end + 2)))
    if after == ".":
        return _Step(end + 1, (), range(start, end + 2))
    if after in ("(", "["):
        return _Step(end, _arguments(names, end), range(start, names.after(end)))
    if before == ")":  # It may be cast to another type.
        return None
    if before in ("-", "+", "!", "~") and not _ends_value(texts[start - 2]):
        return _Step(start - 1, (), range(start - 1, end))
    level = PRECEDENCE.get(after, 0)
    if level <= PRECEDENCE.get(before, 0):  # It is not the left operand of anything.
        return None
    stop = end + 1
    while stop < len(texts) - 1 and texts[stop] not in (")", "]", "}", ";", ",", "?", ":"):
        if 0 < PRECEDENCE.get(texts[stop], 0) <= level and _ends_value(texts[stop - 1]):
            break
        stop = names.after(stop)
    return _Step(end, [range(end + 1, stop)], range(start, stop))


def _arguments(names: DeclaredNames, opening: int) -> list[range]:
    return [each for each in items(names.texts, opening + 1, names.after(opening)) if each]


def _ends_value(text: str) -> bool:
    return (text[-1:].isalnum() or text[-1:] in ")]_.") and text not in NOT_TYPES


def _is_grouping(texts: Sequence[str], at: int) -> bool:
    """Whether a token opens parentheses that are no call's."""
    return texts[at] == "(" and not _ends_value(texts[at - 1]) and texts[at - 1] != ">"
