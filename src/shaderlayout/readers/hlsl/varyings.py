"""An entry point's parameters and result, taken apart into the values that have a semantic."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from math import prod
from typing import NamedTuple

from shaderlayout.diagnostics import codes, limits
from shaderlayout.diagnostics.wording import indefinite
from shaderlayout.readers.hlsl.builtin_types import PATCHES, STREAMS
from shaderlayout.readers.hlsl.model import (
    ArrayOf,
    Function,
    HlslType,
    Numeric,
    Object,
    Record,
    Unknown,
    Variable,
    peel,
)
from shaderlayout.readers.hlsl.unit import Unit
from shaderlayout.readers.hlsl.usage import members_named
from shaderlayout.shader.entry_point import split_semantic
from shaderlayout.shader.stages import Stage
from shaderlayout.types.declared import Major, Matrix, Vector
from shaderlayout.types.spelling import join, subscripts

_FIRST_MEMBER = re.compile(r"[^.]*\.(\w+)")
PRIMITIVES = frozenset(("point", "line", "triangle", "lineadj", "triangleadj"))


class Channel(NamedTuple):
    """How one parameter passes. Parameters with one `signature` share Direct3D's registers."""

    is_output: bool
    per_vertex: bool = False
    patch: bool = False
    signature: object = None


@dataclass
class Semantic:
    """A semantic, with `text` as written. On a struct, `index` counts up through the members."""

    text: str
    name: str
    index: int

    def step(self, rows: int) -> None:
        self.index += rows
        self.text = f"{self.name}{self.index}"


Route = tuple[Variable | tuple[int, ...], ...]


class Varying(NamedTuple):
    """A scalar, vector or matrix, or an array of them, which Direct3D gives `rows` registers.

    `route` leads to it: the parameter, then the element's indices and the member in each struct.
    """

    path: str
    root: str
    variable: Variable
    type: Numeric
    lengths: tuple[int, ...]
    rows: int
    columns: int
    semantic: Semantic
    modifiers: frozenset[str]
    channel: Channel
    major: Major | None
    route: Route
    is_unused: bool = False


class Varyings:
    """Flattens the parameters and results of one stage's functions."""

    needs_semantics = True

    def __init__(self, parser: Unit, stage: Stage) -> None:
        self._parser = parser
        self._report = parser.report
        self._stage = stage
        self._count = 0

    def of_function(
        self, function: Function, *, is_patch_function: bool = False
    ) -> Iterator[Varying]:
        result, body = function.result, self._parser.body_of(function)
        if result.type.name != "void":
            outputs = self._plain(True, is_patch_function)
            yield from self._flatten(replace(result, name="return"), result.type, outputs)
        for parameter in self._parser.parameters_of(function):
            for type, channel in self.channels(parameter, is_patch_function):
                varyings = self._flatten(parameter, type, channel)
                # A hull shader's patch also goes to its patch constant function.
                is_shared = self._stage == "tess_control" and channel.per_vertex
                if is_shared or is_written(parameter):
                    yield from varyings
                else:
                    yield from _with_use(varyings, members_named(parameter.name, body))

    def _plain(self, is_output: bool, is_patch_function: bool) -> Channel:
        if is_output and self._stage == "tess_control":
            return Channel(True, not is_patch_function, is_patch_function, is_patch_function)
        is_patch = self._stage == "tess_evaluation" and not is_output
        return Channel(is_output, patch=is_patch, signature=is_patch)

    def channels(
        self, parameter: Variable, is_patch_function: bool
    ) -> Iterator[tuple[HlslType, Channel]]:
        """The type that a parameter passes, and how, once for each direction."""
        type, modifiers = parameter.type, parameter.modifiers
        if isinstance(type, Object):
            content = type.arguments[0] if type.arguments else 0
            if isinstance(content, int):
                return
            if type.keyword in STREAMS:
                yield content, Channel(True, signature=parameter)
            elif type.keyword in PATCHES and not is_patch_function:
                yield content, Channel(False, per_vertex=True)
        elif "payload" in modifiers or "indices" in modifiers:
            return
        elif "uniform" in modifiers and parameter.semantic is None:
            message = (
                f"the uniform parameter `{parameter.name}` is left out: DXC has no buffer for it"
            )
            self._report.warn(
                codes.IGNORED_ANNOTATION, message, parameter.at, help="make it a global"
            )
        elif isinstance(type, ArrayOf) and ("vertices" in modifiers or "primitives" in modifiers):
            yield type.element, Channel(True, per_vertex=True, signature=parameter)
        elif isinstance(type, ArrayOf) and not PRIMITIVES.isdisjoint(modifiers):
            yield type.element, Channel(False, per_vertex=True)
        else:
            if "out" not in modifiers or "in" in modifiers:
                yield type, self._plain(False, is_patch_function)
            if is_written(parameter):
                yield type, self._plain(True, is_patch_function)

    def _flatten(self, root: Variable, type: HlslType, channel: Channel) -> Iterator[Varying]:
        def visit(
            variable: Variable,
            type: HlslType,
            path: str,
            semantic: Semantic | None,
            modifiers: frozenset[str],
            route: Route,
        ) -> Iterator[Varying]:
            if semantic is None and variable.semantic:
                semantic = Semantic(variable.semantic, *split_semantic(variable.semantic))
            modifiers = modifiers.union(variable.modifiers)
            element, stated = peel(type)
            lengths = tuple(length or 1 for length in stated)
            self._count += prod(lengths)
            limits.LOCATIONS.check(self._count)
            if isinstance(element, Unknown):
                raise element.error
            if isinstance(element, Record):
                for indices in product(*map(range, lengths)):
                    for member in element.members:
                        inner = join(path + subscripts(indices), member.name)
                        onward = (*route, indices, member)
                        yield from visit(member, member.type, inner, semantic, modifiers, onward)
                return
            if not isinstance(element, Numeric):
                message = (
                    f"`{path}` is {indefinite(element.name)}, which cannot pass between stages"
                )
                raise self._report.error(codes.INVALID_INTERFACE, message, variable.at)
            if (
                semantic is None
                and self.needs_semantics
                and "vk::builtin" not in variable.attributes
            ):
                message = f"`{path}` passes between stages, so it needs a semantic"
                raise self._report.error(codes.MISSING_SEMANTIC, message, variable.at)
            semantic = semantic or Semantic("", "", 0)
            vectors, columns = self._shape(element)
            rows = vectors * prod(lengths)
            head = path, root.name, variable, element, lengths, rows, columns
            major = self._parser.lowering.major(element)
            own = Semantic(semantic.text, semantic.name, semantic.index)  # `step` moves it on.
            yield Varying(*head, own, modifiers, channel, major, route)
            semantic.step(rows)

        return visit(root, type, root.name, None, frozenset(), (root,))

    def _shape(self, type: Numeric) -> tuple[int, int]:
        """The number of a type's vectors in Direct3D, and their length."""
        shape = type.type
        if not isinstance(shape, Matrix):
            return 1, shape.length if isinstance(shape, Vector) else 1
        if self._parser.lowering.major(type) == "row":
            return shape.rows, shape.columns
        return shape.columns, shape.rows


def is_written(parameter: Variable) -> bool:
    return "out" in parameter.modifiers or "inout" in parameter.modifiers


def _with_use(varyings: Iterator[Varying], named: set[str] | None) -> Iterator[Varying]:
    for varying in varyings:
        member = _FIRST_MEMBER.match(varying.path)
        is_unused = named is not None and (member[1] not in named if member else not named)
        yield varying._replace(is_unused=True) if is_unused else varying
