"""Which textures an entry point samples with which samplers, followed through its calls.

Each function is reduced to a `Body`: the pairs that it samples and the calls that it makes, in
terms of resources and of its own parameters. `trace` then walks down from the entry point, once for
each different list of resources that a function is called with.
"""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple, TypeVar

from shaderlayout.readers.token_lists import declared_name, items, parameters_and_body
from shaderlayout.shader.entry_point import Sampling
from shaderlayout.shader.resource import Resource
from shaderlayout.syntax.lexer import is_name

_F = TypeVar("_F", bound=Hashable)
_MOST_CALLS = 20_000


class Parameter(NamedTuple):
    position: int


Value = int | Parameter | None
"""A resource's position in the shader, a parameter of the function, or something else."""


class Body(NamedTuple):
    """A function's pairs, as texture, sampler and whether it compares; and its calls."""

    pairs: list[tuple[Value, Value, bool]]
    calls: list[tuple[Hashable, list[Value]]]


def trace(
    entry: _F, bodies_of: Callable[[_F], Iterable[Body]], resources: Sequence[Resource]
) -> list[Sampling]:
    """The samplings in all that `entry` calls. An overloaded function has several bodies."""
    bodies = cache(lambda function: list(bodies_of(function)))
    found: dict[Sampling, None] = {}
    calls: list[tuple[Hashable, tuple[int | None, ...]]] = [(entry, ())]
    seen = set(calls)
    for function, arguments in calls:
        for body in bodies(function):
            for *values, compares in body.pairs:
                texture, sampler = (_resource(value, arguments) for value in values)
                if _may_be("texture", texture, resources) and _may_be(
                    "sampler", sampler, resources
                ):
                    found[Sampling(texture, sampler, compares)] = None
            for callee, values in body.calls:
                call = callee, tuple(_resource(value, arguments) for value in values)
                if call not in seen:
                    seen.add(call)
                    calls.append(call)
        if len(calls) > _MOST_CALLS:
            return [*found, Sampling(None, None, False)]
    return list(found)


def _resource(value: Value, arguments: Sequence[int | None]) -> int | None:
    if isinstance(value, Parameter):
        return arguments[value.position] if value.position < len(arguments) else None
    return value


def _may_be(kind: str, position: int | None, resources: Sequence[Resource]) -> bool:
    return position is None or resources[position].kind == kind


# Source text

_WGSL_FUNCTION = re.compile(r"texture(?:Sample|Gather)\w*")
_GLSL_CONSTRUCTOR = re.compile(r"(?:[iu]|f16)?sampler(?:[123]D|Cube)\w*")
_HLSL_METHOD = re.compile(
    r"Sample(?:Cmp)?(?:Bias|Grad|Level|LevelZero)?|Gather(?:Cmp)?(?:Red|Green|Blue|Alpha|Raw)?"
    r"|CalculateLevelOfDetail(?:Unclamped)?"
)
_BEFORE_AN_EXPRESSION = ("return", "else", "do", "case")


def body_in_source(
    texts: Sequence[str],
    code: range,
    parameters: Sequence[str],
    resources: Mapping[str, int],
    functions: Mapping[str, Hashable],
) -> Body:
    """The body that some tokens are. The two mappings say what the global names in them mean."""
    values: dict[str, Value] = {**resources, **{n: Parameter(i) for i, n in enumerate(parameters)}}
    body = Body([], [])

    def arguments(at: int) -> list[Value]:
        parts = items(texts, at + 2, code.stop) if texts[at + 1] == "(" else ()
        return [values.get(_path(texts, part)) for part in parts]

    for at in code:
        text, before = texts[at], texts[at - 1]
        if text in functions:
            body.calls.append((functions[text], arguments(at)))
        if text in values and before != ".":
            is_declared = is_name(before) and before not in _BEFORE_AN_EXPRESSION
            if is_declared or texts[at + 1] == "=":
                values[text] = None  # It is now a local variable, whose value is not followed.
        if texts[at + 1] != "(":
            continue
        if before == "." and _HLSL_METHOD.fullmatch(text):
            texture = values.get(_path(texts, range(_path_start(texts, at - 2), at - 1)))
            body.pairs.append((texture, next(iter(arguments(at)), None), "Cmp" in text))
        elif _WGSL_FUNCTION.fullmatch(text) or _GLSL_CONSTRUCTOR.fullmatch(text):
            given = [*arguments(at), None, None, None]
            has_component = text == "textureGather" and given[0] is None
            texture, sampler = given[1:3] if has_component else given[:2]
            if text not in functions and len(given) > 4:
                body.pairs.append((texture, sampler, text.endswith("Shadow")))
    return body


def _path(texts: Sequence[str], part: range) -> str:
    """An expression without its subscripts and parentheses: `a.b` for `(a.b[i + 1])`."""
    depth, kept = 0, []
    for text in texts[part.start : part.stop]:
        depth += text == "["
        if not depth and text not in ("(", ")"):
            kept.append(text)
        depth -= text == "]"
    return "".join(kept)


def _path_start(texts: Sequence[str], last: int) -> int:
    """Where the expression such as `a[i].b` that ends at `last` starts."""
    depth = 0
    for at in range(last, 0, -1):
        depth += (texts[at] in ("]", ")")) - (texts[at] in ("[", "("))
        if depth <= 0 and texts[at] not in ("[", ".") and texts[at - 1] != ".":
            is_call = texts[at] == "(" and is_name(texts[at - 1]) and texts[at - 1] != "return"
            return at - 1 if is_call else at
    return last


def samplings_in_c_syntax(
    entry: str,
    texts: Sequence[str],
    code: Mapping[str, Sequence[range]],
    resources: Sequence[Resource],
) -> list[Sampling]:
    """The samplings of GLSL, HLSL or Slang.

    `code` has, by name, each function's tokens from its parameters on, and each initializer's.
    """
    positions = {each.name: at for at, each in enumerate(resources)}
    functions = {name: name for name in code}

    def bodies_of(name: str | None) -> Iterator[Body]:
        if name is None:  # Operators and constructors run without their name being written.
            yield Body([], [(entry, []), ("operator", [])])
        for part in code.get(name or "", ()):
            parameters, body = parameters_and_body(texts, part)
            names = [declared_name(texts, each) for each in parameters]
            if name == entry:  # Slang makes a resource of an entry point's parameter.
                names = [each for each in names if each not in positions]
            yield body_in_source(texts, body, names, positions, functions)

    return trace(None, bodies_of, resources)
