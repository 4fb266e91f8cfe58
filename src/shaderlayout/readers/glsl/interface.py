"""A stage's own inputs and outputs, one slot for each location."""

from collections.abc import Iterator
from itertools import compress, product
from math import prod
from typing import NamedTuple

from shaderlayout.diagnostics import codes, limits
from shaderlayout.readers.glsl.capture import Captures
from shaderlayout.readers.glsl.constants import EXPLICIT_VERTICES, PER_PRIMITIVE
from shaderlayout.readers.glsl.declarations import (
    BlockDef,
    Defaults,
    Qualifiers,
    Variable,
)
from shaderlayout.readers.glsl.resolver import Resolver
from shaderlayout.readers.glsl.type_names import builtin_type
from shaderlayout.readers.glsl.unit import Unit
from shaderlayout.shader import locations
from shaderlayout.shader.entry_point import Capture, Slot, sampling_in
from shaderlayout.shader.stages import Stage, is_per_vertex
from shaderlayout.types.declared import Array, Scalar, Struct, Type, Vector, peel_arrays
from shaderlayout.types.spelling import subscripts


def referenced_varyings(unit: Unit) -> frozenset[str]:
    """The names of inputs and outputs that the code refers to, where no local or member hides them.

    A declaration that is not recognized counts as a reference, so what is left out is unused.
    """
    mentioned = unit.mentioned.intersection(_varying_names(unit))
    unseen, texts = set(mentioned), unit.tokens.texts
    code = [(range(0), each.initializer) for each in unit.variables.values() if each.initializer]
    code += [(each.parameters, each.body) for each in unit.functions if each.body]
    for parameters, body in reversed(code):  # `main` comes last, and has the most references.
        if not unseen.isdisjoint(texts[body.start : body.stop]):
            named = (at for at in parameters if texts[at] in unseen)
            hidden = {texts[at] for at in named if _follows_a_type(unit, at)}
            _remove_references(unit, body, hidden, unseen)
        if not unseen:
            break
    return mentioned - unseen


def _varying_names(unit: Unit) -> Iterator[str]:
    """The names through which code can reach the inputs and outputs."""
    for item in unit.qualified:
        if item.qualifiers.storage not in _VARYING_STORAGES:
            continue
        if isinstance(item, Variable):
            yield item.name
        else:
            yield from [item.instance] if item.instance else (m.name for m in item.members)


def _remove_references(unit: Unit, body: range, hidden: set[str], unseen: set[str]) -> None:
    """Remove from `unseen` the names that one body refers to. A local hides one in its block."""
    texts = unit.tokens.texts
    scopes: list[list[str]] = [[]]
    declared: list[str] = []
    watched = {*unseen, ";", "{", "}"}
    for at in compress(body, map(watched.__contains__, texts[body.start : body.stop])):
        text = texts[at]
        if text in unseen and text not in hidden and texts[at - 1] != ".":
            if texts[at - 2] in _BEFORE_A_DECLARATION and _follows_a_type(unit, at):
                declared.append(text)
            else:
                unseen.remove(text)
        elif text == ";" and declared:
            scopes[-1] += declared
            hidden.update(declared)
            declared = []
        elif text == "{":
            scopes.append([])
        elif text == "}" and len(scopes) > 1:
            hidden.difference_update(scopes.pop())


def _follows_a_type(unit: Unit, at: int) -> bool:
    before = unit.tokens.texts[at - 1]
    return before in unit.structs or (before.isidentifier() and builtin_type(before) is not None)


_VARYING_STORAGES = ("in", "out", "inout", "attribute", "varying")
_INTERPOLATIONS = ("flat", "noperspective", "smooth")
_ALL_INVARIANT = ["STDGL", "invariant", "(", "all", ")"]
_BEFORE_A_DECLARATION = (";", "{", "}", "const")


class _Owner(NamedTuple):
    """What the slots of one variable, or of one block, share."""

    name: str
    words: set[str]
    per_vertex: bool
    is_block: bool = False
    instance: str | None = None


class InterfaceReader:
    """Reads one direction of one stage. `referenced` is from `referenced_varyings`."""

    def __init__(
        self, resolver: Resolver, stage: Stage, is_output: bool, referenced: frozenset[str]
    ) -> None:
        self._resolver = resolver
        self._unit = resolver.unit
        self._stage = stage
        self._is_output = is_output
        self._slots: list[Slot] = []
        self._referenced = referenced
        self.captures = Captures(resolver)
        is_opengl = self._unit.dialect.compiler != "vulkan"
        self._are_opengl_attributes = is_opengl and stage == "vertex" and not is_output
        self._all_invariant = is_output and any(
            pragma.words == _ALL_INVARIANT for pragma in self._unit.pragmas
        )
        self._made_invariant = {
            item.name for item in self._unit.requalified if "invariant" in item.qualifiers.words
        }

    def read(self) -> list[Slot]:
        storages = ["out", "inout"] if self._is_output else ["in", "attribute"]
        if self._is_output == (self._stage == "vertex"):
            storages.append("varying")
        for item in self._unit.with_storage(storages):
            if "taskNV" in item.qualifiers.words:
                continue
            with self._unit.located(item.at):
                if isinstance(item, Defaults):
                    self.captures.set_defaults(item.qualifiers)
                elif isinstance(item, BlockDef):
                    self._block(item)
                elif self._unit.variables[item.name] is item:
                    self._variable(item)
        # Desktop OpenGL lets vertex inputs share a location, as long as no path reads both.
        if not self._are_opengl_attributes or self._unit.dialect.es:
            locations.check_overlaps(self._slots)
        return self._slots

    def _owner(self, name: str, words: set[str]) -> _Owner:
        per_vertex = is_per_vertex(self._stage, self._is_output, "patch" in words)
        return _Owner(name, words, per_vertex or not EXPLICIT_VERTICES.isdisjoint(words))

    def _without_vertices(self, item: Variable | BlockDef, owner: _Owner) -> tuple[range, ...]:
        passes_through = "passthrough" in item.qualifiers.layout and not item.dimensions
        if not owner.per_vertex or passes_through:
            return item.dimensions
        if not item.dimensions:
            message = f"`{item.name}` has a value for each vertex, so it must be an array"
            raise self._unit.error(codes.INVALID_INTERFACE, message, item.at)
        return item.dimensions[1:]

    def _variable(self, variable: Variable) -> None:
        qualifiers = variable.qualifiers
        if variable.name.startswith("gl_"):
            self.captures.of_builtins(qualifiers, [variable], is_block=False)
            return
        if "spirv_decorate" in qualifiers.words and "location" not in qualifiers.layout:
            return  # This is how a shader declares a built-in that its compiler lacks.
        owner = self._owner(variable.name, qualifiers.words)
        type = self._type(variable, self._without_vertices(variable, owner), None)
        location = self._resolver.number(qualifiers, "location")
        (capture,) = self.captures.place(qualifiers, [(variable, type)], is_block=False)
        self._add(owner, variable, variable.name, type, location, capture)

    def _type(self, variable: Variable, dimensions: tuple[range, ...], base: str | None) -> Type:
        type, _ = self._resolver.element(variable.type)
        for dimension in reversed(dimensions and dimensions[_view_levels(variable) :]):
            type = Array(type, self._length(dimension, variable.name, base))
        return type

    def _length(self, dimension: range, name: str, base: str | None) -> int:
        if dimension:
            return self._resolver.length(dimension)[0]
        length = self._resolver.implicit_length(name, base)
        if length is None:
            message = f"`{name}` needs a length"
            raise self._unit.error(codes.INVALID_ARRAY_LENGTH, message, dimension.start)
        return length

    def _block(self, block: BlockDef) -> None:
        if block.name.startswith("gl_"):
            self.captures.of_builtins(block.qualifiers, block.members, is_block=True)
            return
        number = self._resolver.number
        owner = self._owner(block.name, block.qualifiers.words)
        if all("patch" in member.qualifiers.words for member in block.members):
            owner = self._owner(block.name, owner.words | {"patch"})
        owner = owner._replace(is_block=True, instance=block.instance)
        dimensions = self._without_vertices(block, owner)
        lengths = [self._length(one, block.instance or "", None) for one in dimensions]
        limits.LOCATIONS.check(prod(lengths))
        members = [(one, self._type(one, one.dimensions, block.instance)) for one in block.members]
        self._check_block(block)
        location = number(block.qualifiers, "location")
        for element, indices in enumerate(product(*map(range, lengths))):
            captures = self.captures.place(block.qualifiers, members, True, element)
            for (member, type), capture in zip(members, captures, strict=True):
                own = number(member.qualifiers, "location")
                if own is not None and element:
                    message = "the members of an array of blocks cannot have their own locations"
                    raise self._unit.error(codes.INVALID_INTERFACE, message, member.at)
                location = location if own is None else own
                path = f"{block.name}{subscripts(indices)}.{member.name}"
                location = self._add(owner, member, path, type, location, capture)

    def _check_block(self, block: BlockDef) -> None:
        if "component" in block.qualifiers.layout:
            message = "`component` cannot stand on a block"
            raise self._unit.error(codes.INVALID_COMPONENT, message, block.at)
        unplaced = [one for one in block.members if "location" not in one.qualifiers.layout]
        if "location" not in block.qualifiers.layout and 0 < len(unplaced) < len(block.members):
            message = f"`{unplaced[0].name}` has no location, but other members of its block do"
            hint = "give a location to every member, or to the block"
            raise self._unit.error(codes.PARTIAL_LOCATIONS, message, unplaced[0].at, help=hint)

    def _add(
        self,
        owner: _Owner,
        variable: Variable,
        path: str,
        type: Type,
        location: int | None,
        capture: Capture | None,
    ) -> int | None:
        """Add a variable's slots, and return the location after its last."""
        qualifiers = variable.qualifiers
        words = owner.words | qualifiers.words
        component = self._component(qualifiers, type, location)
        pieces = locations.location_parts(
            type, path, len(self._slots), split_wide=not self._are_opengl_attributes
        )
        captures = self.captures.of_pieces(capture, type, len(pieces))
        index = self._resolver.number(qualifiers, "index") or 0
        span = self._unit.span(variable.at)
        element, _ = peel_arrays(type)
        is_invariant = self._all_invariant or variable.name in self._made_invariant
        is_named = variable.name in self._unit.mentioned
        may_be_used = is_named and (owner.instance or variable.name) in self._referenced
        self._slots += [
            Slot(
                name=piece.name,
                indices=piece.indices,
                variable=owner.name,
                scalar=piece.scalar.name,
                width=piece.width,
                matrix=piece.matrix,
                part_of=piece.part_of,
                in_block=owner.is_block,
                struct=element.name if isinstance(element, Struct) else None,
                location=None if location is None else location + step,
                component=component,
                patch="patch" in words,
                per_vertex=owner.per_vertex,
                per_primitive=not PER_PRIMITIVE.isdisjoint(words),
                used=None if may_be_used else False,
                index=index,
                interpolation=next(filter(words.__contains__, _INTERPOLATIONS), None),
                sampling=sampling_in(words),
                invariant=is_invariant or "invariant" in words,
                xfb=captures[step],
                span=span,
            )
            for step, piece in enumerate(pieces)
        ]
        return None if location is None else location + len(pieces)

    def _component(self, qualifiers: Qualifiers, type: Type, location: int | None) -> int:
        component = self._resolver.number(qualifiers, "component")
        if component is None:
            return 0
        element, _ = peel_arrays(type)
        if location is None:
            problem = "`component` needs a `location`"
        elif not isinstance(element, Scalar | Vector):
            problem = "`component` can only stand on a scalar, a vector or an array of them"
        else:
            scalar = element if isinstance(element, Scalar) else element.scalar
            units = 2 if scalar.size == 8 else 1
            end = component + units * (element.length if isinstance(element, Vector) else 1)
            if component % units:
                problem = f"a 64-bit value cannot start at component {component}"
            elif end > 4:
                problem = f"this would end at component {end - 1}, and a location has 0 to 3"
            else:
                return component
        raise self._unit.error(codes.INVALID_COMPONENT, problem, qualifiers.layout["component"].at)


def _view_levels(variable: Variable) -> int:
    """The number of array levels that take no locations: one for a per-view output."""
    return int("perviewNV" in variable.qualifiers.words)
