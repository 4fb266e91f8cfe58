"""GLSL source to a `Shader`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from shaderlayout.diagnostics import Error, Source, codes
from shaderlayout.readers.flags.splitting import unsupported_flag
from shaderlayout.readers.glsl.blocks import BlockReader
from shaderlayout.readers.glsl.constants import AXES
from shaderlayout.readers.glsl.declarations import BlockDef, StructDef, Variable
from shaderlayout.readers.glsl.resolver import Resolver
from shaderlayout.readers.glsl.targets import assumed_target
from shaderlayout.readers.glsl.type_names import builtin_type
from shaderlayout.readers.glsl.unit import Unit
from shaderlayout.readers.options import Options
from shaderlayout.shader.assumptions import Assumption, unproved_layouts
from shaderlayout.shader.declaration import NamedStruct
from shaderlayout.shader.member_usage import used_members
from shaderlayout.shader.shader import Blocks, Shader
from shaderlayout.shader.specialization import Constant
from shaderlayout.shader.unreadable import Unreadable
from shaderlayout.syntax.includes import Headers
from shaderlayout.syntax.macro_trace import Dependencies
from shaderlayout.types.numbers import Number

if TYPE_CHECKING:
    from shaderlayout.shader.entry_point import EntryPoint
    from shaderlayout.shader.resource import Resource


def read(source: Source, options: Options, headers: Headers) -> Shader:
    return read_unit(Resolver(Unit(source, options, headers), options.constants), options)


def read_unit(resolver: Resolver, options: Options, *, with_interface: bool = True) -> Shader:
    """The shader of a parsed unit. Its interface is its resources, uniforms and entry point.

    The translator calls this with a resolver of its own, and reads the interface in its own way.
    """
    unit = resolver.unit
    structs = {found.type.name: found for found in _structs(resolver)}
    blocks = Blocks(BlockReader(resolver, finds_usage=not options.skips_usage).read())
    if unit.tokens.trace:
        blocks, structs = _with_macros(unit, blocks, structs)
    resources: tuple[Resource, ...] = ()
    entry_points: tuple[EntryPoint, ...] = ()
    unreadable: tuple[Unreadable, ...] = ()
    if with_interface:
        from shaderlayout.readers.glsl.entry_point import read_entry_points
        from shaderlayout.readers.glsl.resources import read_resources
        from shaderlayout.readers.glsl.uniforms import read_glsl_unit

        resources = tuple(read_resources(resolver))
        try:
            entry_points = read_entry_points(resolver, options, blocks, resources)
        except Error as error:
            if not unit.tolerates_outside_layouts(error):
                raise
            unreadable = (Unreadable("entry point", "main", error.diagnostic),)
    constants = tuple(_constants(resolver))
    _check_loose_uniforms(unit)
    assumptions = (*assumed_target(unit), *_unproved(unit, blocks, constants))
    return Shader(
        path=unit.path,
        language="glsl",
        api=unit.dialect.api,
        blocks=blocks,
        resources=resources,
        entry_points=entry_points,
        constants=(*constants, *unit.used_limits.values()),
        structs=structs,
        includes=unit.includes,
        glsl=read_glsl_unit(resolver) if with_interface else None,
        diagnostics=tuple(unit.diagnostics),
        assumptions=(*assumptions, *unit.assumptions),
        unreadable=unreadable,
    )


def _with_macros(
    unit: Unit, blocks: Blocks, structs: dict[str, NamedStruct]
) -> tuple[Blocks, dict[str, NamedStruct]]:
    """The blocks and the structs, each with the macros that it depends on."""
    from shaderlayout.shader.dependencies import block_with_macros, struct_with_macros

    constants = (each for each in unit.variables.values() if "const" in each.qualifiers.words)
    named = [(each.name, each.at) for each in constants]
    named += ((name, each.at) for name, each in unit.structs.items())
    found = Dependencies(unit.tokens.texts, unit.tokens.trace, named)
    positions = defaultdict(list)
    for each in unit.qualified:
        if isinstance(each, BlockDef):
            positions[each.name, each.instance].append(each.at)
    return Blocks(
        block_with_macros(b, found, positions[b.name, b.instance], has_default_packing=True)
        for b in blocks.values()
    ), {
        name: struct_with_macros(each, found, unit.structs[name].at)
        for name, each in structs.items()
    }


def _unproved(unit: Unit, blocks: Blocks, constants: Sequence[Constant]) -> Iterator[Assumption]:
    """An assumption for each guessed length, overflow or unread decoration in the blocks."""
    for found in unit.assumed_lengths[:1]:
        from shaderlayout.readers.assumed_lengths import assumed_lengths

        yield assumed_lengths(found, blocks.values(), constants)
    for found in unit.overflows[:1]:
        yield unproved_layouts(found, tuple(each.name for each in blocks.values()))
    for name, found in unit.unread_members.items():
        holders = (each.name for each in blocks.values() if used_members(each.declared, {name}))
        yield unproved_layouts(found, tuple(holders))


def _structs(resolver: Resolver) -> list[NamedStruct]:
    """The named structs. It also reports globals of unknown types, a sign of a missing macro."""
    unit, structs = resolver.unit, []
    for item in unit.globals:
        if isinstance(item, Variable) and not item.type.arguments and builtin_type(item.type.name):
            continue
        with unit.recovering(item.at):
            try:
                if isinstance(item, StructDef) and item.name:
                    structs.append(resolver.struct(item))
                elif isinstance(item, Variable) and "subroutine" not in item.qualifiers.words:
                    resolver.element(item.type)
            except Error as error:
                is_bad_length = error.code == codes.INVALID_ARRAY_LENGTH
                is_loose_vector = is_bad_length and isinstance(item, Variable)
                if error.code != codes.NOT_CONSTANT and not is_loose_vector:
                    raise
                # A block that holds this struct raises the error again; without one, no byte moves.
                if isinstance(item, StructDef):
                    message = f"`{item.name}` is left out, as a length in it cannot be worked out"
                    unit.warn(codes.NOT_CONSTANT, message, item.at)
    return structs


def _constants(resolver: Resolver) -> Iterator[Constant]:
    unit = resolver.unit
    if not unit.has_specialization_constants:
        return
    defaults = resolver.at_defaults
    for variable in unit.variables.values():
        id = resolver.number(variable.qualifiers, "constant_id")
        if id is not None and variable.initializer is not None:
            yield Constant(
                name=variable.name,
                id=id,
                scalar=str(resolver.type_of(variable)),
                default=_value_if_known(defaults, variable),
                value=_value_if_known(resolver, variable),
                span=unit.span(variable.at),
            )
    for index, axis in enumerate(AXES):
        if mode := unit.modes.get(f"{axis}_id"):
            yield Constant(
                name=axis,
                id=resolver.number_of(mode),
                scalar="u32",
                default=defaults.workgroup_size().data[index],
                value=resolver.workgroup_size().data[index],
                span=unit.span(mode.at),
            )


def _value_if_known(resolver: Resolver, constant: Variable) -> Number | None:
    """A constant's value, or `None` with a warning. A layout that needs it has failed already."""
    try:
        value: Number = resolver.value_of(constant).data
    except Error as error:
        if error.code not in (codes.NOT_CONSTANT, codes.UNKNOWN_NAME):
            raise
        message = f"the default of `{constant.name}` cannot be worked out"
        resolver.unit.warn(codes.NOT_CONSTANT, message, constant.at)
        return None
    return value


def _check_loose_uniforms(unit: Unit) -> None:
    if unit.dialect.relaxed:
        counters = (each for each in unit.variables.values() if each.type.name == "atomic_uint")
        if moved := next(iter(unit.loose_uniforms or counters), None):
            changes = f"puts `{moved.name}` in a block that glslang makes up"
            raise unsupported_flag("`-R`", changes).at(unit.span(moved.at))
    if unit.loose_uniforms and unit.dialect.compiler == "vulkan":
        first = unit.loose_uniforms[0]
        message = f"`{first.name}` is outside any block, so it lies in no buffer"
        fix = "Vulkan needs it in a block; for OpenGL, give `--opengl`"
        unit.warn(codes.LOOSE_UNIFORM, message, first.at, help=fix)
