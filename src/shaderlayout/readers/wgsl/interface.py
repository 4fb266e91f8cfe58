"""An entry point's inputs and outputs, as slots. `@align` and `@size` play no part here."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from shaderlayout.diagnostics import codes
from shaderlayout.diagnostics.wording import choices_hint, did_you_mean, indefinite
from shaderlayout.readers.wgsl.expressions import Templated, head
from shaderlayout.readers.wgsl.module import (
    Attribute,
    Function,
    Item,
    Module,
    StructDefinition,
    Variable,
)
from shaderlayout.readers.wgsl.predeclared import BUILTINS, STAGE_BUILTINS
from shaderlayout.readers.wgsl.resolver import Place, Resolver
from shaderlayout.readers.wgsl.usage import references
from shaderlayout.shader import locations
from shaderlayout.shader.entry_point import Slot
from shaderlayout.shader.stages import Stage
from shaderlayout.syntax.values import scalar_of
from shaderlayout.types.declared import (
    BOOL,
    Array,
    Matrix,
    Scalar,
    Struct,
    Type,
    Vector,
    peel_arrays,
)

# Each interpolation, with the model's name for it.
_INTERPOLATIONS = {
    "flat": "flat",
    "linear": "noperspective",
    "perspective": "smooth",
    "per_vertex": None,
}
# The samplings of each interpolation, the default first.
_SAMPLINGS: dict[str, tuple[str, ...]] = {
    "flat": ("first", "either"),
    **dict.fromkeys(("linear", "perspective"), ("center", "centroid", "sample")),
}


class Interface:
    """Reads the inputs and outputs of one entry point."""

    def __init__(self, function: Function, stage: Stage, resolver: Resolver) -> None:
        self._function = function
        self._stage = stage
        self._resolver = resolver
        self._module = resolver.module
        self._builtins: list[Place] = []  # Those of the direction that is being read.

    def _in(self, module: Module) -> Interface:
        """A reader for the members of a struct that this module declares."""
        if module is self._module:
            return self
        other = Interface(self._function, self._stage, self._resolver.program.resolver(module))
        other._builtins = self._builtins
        return other

    def inputs(self) -> tuple[Slot, ...]:
        texts, parameters = self._module.tokens.texts, self._function.parameters
        # For each parameter, the members that the body selects; `None` is a use of it whole.
        uses: dict[str, set[str | None]] = {parameter.name: set() for parameter in parameters}
        for at in references(texts, self._function.body, uses):
            uses[texts[at]].add(texts[at + 2] if texts[at + 1] == "." else None)
        slots: list[Slot] = []
        for parameter in parameters:
            name, selected = parameter.name, uses[parameter.name]
            if (members := self._members(parameter)) is None:
                slots += self._slots(parameter, name, name, bool(selected))
            for owner, member in members or ():
                used = member.name in selected or (None if None in selected else False)
                slots += owner._slots(member, f"{name}.{member.name}", name, used)
        return self._checked(slots, is_output=False)

    def outputs(self) -> tuple[Slot, ...]:
        """The output slots. A result has no name of its own, so it takes its function's."""
        if self._stage == "mesh":
            return self._checked(list(self._mesh_outputs()), is_output=True)
        slots: list[Slot] = []
        if result := self._function.result:
            if (members := self._members(result)) is None:
                slots += self._slots(result, result.name, result.name, True)
            for owner, member in members or ():
                slots += owner._slots(member, member.name, member.name, True)
        return self._checked(slots, is_output=True)

    def _mesh_outputs(self) -> Iterator[Slot]:
        """The slots of the variable that `@mesh` names: its vertices and its primitives."""
        attribute = self._function.attributes["mesh"]
        symbol = self._resolver.lookup(attribute.arguments[0])
        parts = None
        if symbol and isinstance(variable := symbol.definition, Variable) and variable.type:
            parts = self._in(symbol.module)._members(
                Item(variable.name, variable.type, {}, variable.at)
            )
        if parts is None:
            message = "`@mesh` must name a variable whose type is a struct"
            raise self._module.error(codes.INVALID_ATTRIBUTE, message, attribute.at)
        for holder, part in parts:
            if isinstance(part.type, Templated) and head(part.type) == "array":
                # Its length may be an override, so only its element is resolved.
                element = holder._resolver.type_of(part.type.arguments[0])
            else:
                element, _ = peel_arrays(holder._resolver.type_of(part.type))
            for owner, member in self._members_of(element) or ():
                for slot in owner._slots(member, f"{part.name}.{member.name}", part.name, None):
                    yield replace(slot, per_vertex=True)

    def _members(self, item: Item) -> list[tuple[Interface, Item]] | None:
        members = self._members_of(self._resolver.type_of(item.type))
        if members and item.attributes.keys() & {"location", "builtin"}:
            message = "a struct cannot have a `@location` or be a `@builtin`; its members can"
            raise self._module.error(codes.INVALID_INTERFACE, message, item.at)
        return members

    def _members_of(self, type: Type) -> list[tuple[Interface, Item]] | None:
        """A struct's members, each with the reader for its module."""
        symbol = self._resolver.program.structs.get(type.name) if isinstance(type, Struct) else None
        if symbol is None or not isinstance(definition := symbol.definition, StructDefinition):
            return None
        owner = self._in(symbol.module)
        return [(owner, member) for member in definition.members]

    def _slots(self, item: Item, name: str, variable: str, used: bool | None) -> Iterator[Slot]:
        attributes, type = item.attributes, self._resolver.type_of(item.type)
        if "color" in attributes:  # Tint's framebuffer fetch: no stage supplies it.
            return
        if ("location" in attributes) == ("builtin" in attributes):
            message = f"`{name}` passes between stages, so it needs a `@location` or a `@builtin`"
            if "location" in attributes:
                message += ", not both"
            raise self._module.error(codes.INVALID_INTERFACE, message, item.at)
        interpolate = attributes.get("interpolate")
        mode = self._interpolation(interpolate) if interpolate else ""
        per_vertex = mode == "per_vertex" and isinstance(type, Array)
        location = builtin = None
        if "builtin" in attributes:
            builtin = self._builtin(attributes["builtin"])
        else:
            location = self._resolver.constants.argument(attributes["location"])
        if builtin or per_vertex:
            type, _ = peel_arrays(type)
        if builtin and isinstance(type, Matrix):
            type = Vector(type.scalar, type.rows)
        if not isinstance(type, Scalar | Vector) or (not builtin and scalar_of(type) is BOOL):
            rule = "only numbers and their vectors have a location"
            message = f"`{name}` is {indefinite(type)}, but {rule}"
            raise self._module.error(codes.INVALID_INTERFACE, message, item.at)
        for step, piece in enumerate(locations.location_parts(type, name)):
            yield Slot(
                name=name,
                variable=variable,
                scalar=piece.scalar.name,
                width=piece.width,
                part_of=piece.part_of,
                location=None if location is None else location + step,
                builtin=builtin,
                per_vertex=per_vertex,
                per_primitive="per_primitive" in attributes and not builtin,
                used=used,
                index=self._blend_source(item),
                interpolation=_INTERPOLATIONS.get(mode),
                sampling=self._sampling(interpolate, mode) if interpolate else None,
                omits_sampling=interpolate is not None and len(interpolate.arguments) < 2,
                span=self._module.span(item.at),
            )

    def _blend_source(self, item: Item) -> int:
        if attribute := item.attributes.get("blend_src"):
            return self._resolver.constants.argument(attribute)
        return int("second_blend_source" in item.attributes)  # As older wgpu spells it.

    def _interpolation(self, attribute: Attribute) -> str:
        mode = head(attribute.arguments[0]) or ""
        if mode not in _INTERPOLATIONS:
            hint = choices_hint(mode, _INTERPOLATIONS)
            message = "this is not a kind of interpolation"
            raise self._module.error(
                codes.INVALID_ATTRIBUTE, message, attribute.arguments[0].at, hint
            )
        return mode

    def _sampling(self, attribute: Attribute, mode: str) -> str | None:
        if len(attribute.arguments) < 2:
            return None
        node, choices = attribute.arguments[1], _SAMPLINGS.get(mode, ())
        sampling = head(node) or ""
        if sampling not in choices:
            message = f"this is not a sampling of `{mode}` interpolation"
            hint = choices_hint(sampling, choices) if choices else None
            raise self._module.error(codes.INVALID_ATTRIBUTE, message, node.at, hint)
        return None if sampling == choices[0] else sampling

    def _builtin(self, attribute: Attribute) -> str:
        node = attribute.arguments[0]
        name = self._module.tokens.texts[node.at]
        self._builtins.append(Place(self._module, node.at))
        if name == "position" and self._stage == "fragment":
            return "FragCoord"
        if name not in BUILTINS:
            message = f"`{name}` is not a built-in value that we know"
            self._module.warn(codes.UNKNOWN_BUILTIN, message, node.at, did_you_mean(name, BUILTINS))
        return BUILTINS.get(name, name)

    def _checked(self, slots: list[Slot], *, is_output: bool) -> tuple[Slot, ...]:
        """The slots in order, with a warning for each built-in that is repeated or misplaced."""
        locations.check_overlaps(slots)
        allowed = STAGE_BUILTINS.get((self._stage, is_output), BUILTINS)
        role = f"{'an output' if is_output else 'an input'} of"
        seen = set()
        for module, at in self._builtins:
            name = module.tokens.texts[at]
            if name in seen:
                message = f"`@builtin({name})` is {role} `{self._function.name}` twice"
                module.warn(codes.INVALID_INTERFACE, message, at)
            elif name in BUILTINS and name not in allowed:
                message = f"`@builtin({name})` is not {role} a {self._stage} shader"
                module.warn(codes.INVALID_INTERFACE, message, at)
            seen.add(name)
        self._builtins = []
        return locations.sorted_slots(slots)
