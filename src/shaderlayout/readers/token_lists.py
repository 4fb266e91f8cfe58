"""Splitting the tokens of calls and of function heads, in code that is not parsed."""

from collections.abc import Iterator, Sequence

from shaderlayout.syntax.lexer import is_name

_DEPTHS = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}
_DEPTHS_IN_TYPES = {**_DEPTHS, "<": 1, ">": -1, ">>": -2}


def items(texts: Sequence[str], start: int, stop: int, in_types: bool = False) -> Iterator[range]:
    """The items of the list that runs from `start` to its closing bracket."""
    depths, depth = _DEPTHS_IN_TYPES if in_types else _DEPTHS, 0
    for at in range(start, stop):
        depth += depths.get(texts[at], 0)
        if depth < 0 or (depth == 0 and texts[at] == ","):
            yield range(start, at)
            start = at + 1
        if depth < 0:
            return


def closers(texts: Sequence[str], tokens: range) -> dict[int, int]:
    """For the position of each opening bracket, that of the closing one."""
    found, opened = {}, []
    for at in tokens:
        if texts[at] in ("(", "[", "{"):
            opened.append(at)
        elif texts[at] in (")", "]", "}") and opened:
            found[opened.pop()] = at
    return found


def parameters_and_body(texts: Sequence[str], code: range) -> tuple[list[range], range]:
    """The parts of a function, whose tokens start at its parameters or before.

    An initializer has no parameters, and is all body.
    """
    brace = next((at for at in code if texts[at] == "{"), code.start)
    opening = next((at for at in range(code.start - 1, brace) if texts[at] == "("), brace)
    declared = items(texts, opening + 1, brace, in_types=True)
    parameters = [each for each in declared if each and texts[each.stop - 1] != "void"]
    return parameters, range(brace, code.stop)


def declared_name(texts: Sequence[str], parameter: range) -> str:
    """The name in a declaration such as `in Texture2D<float4> maps[4] : register(t0)`."""
    name, depth = "", 0
    for text in texts[parameter.start : parameter.stop]:
        depth += _DEPTHS.get(text, 0)
        if not depth and text in (":", "="):
            break
        if not depth and is_name(text):
            name = text
    return name
