"""A shader's `main`: its stage, its interface and its modes."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from shaderlayout.diagnostics import Error, codes
from shaderlayout.readers.glsl.builtins import builtin_slots
from shaderlayout.readers.glsl.constants import primitive_vertices
from shaderlayout.readers.glsl.declarations import Function, Qualifiers
from shaderlayout.readers.glsl.interface import InterfaceReader, referenced_varyings
from shaderlayout.readers.glsl.resolver import Resolver
from shaderlayout.readers.glsl.unit import Unit
from shaderlayout.readers.options import Options
from shaderlayout.shader.block import Block
from shaderlayout.shader.entry_point import (
    EntryPoint,
    Sampling,
    Slot,
    Tessellation,
    deferred_samplings,
)
from shaderlayout.shader.locations import sorted_slots
from shaderlayout.shader.resource import Resource
from shaderlayout.shader.shader import Blocks
from shaderlayout.shader.stages import Stage
from shaderlayout.types.declared import Struct, Type

_PATCH_KINDS = ("triangles", "quads", "isolines")
_SPACINGS = ("equal_spacing", "fractional_even_spacing", "fractional_odd_spacing")


def read_entry_points(
    resolver: Resolver, options: Options, blocks: Blocks, resources: Sequence[Resource]
) -> tuple[EntryPoint, ...]:
    """The shader's one entry point, or none if it has no `main` that can be read."""
    unit = resolver.unit
    if unit.main:
        with unit.recovering(unit.main.at):
            if entry := _entry_point(resolver, unit.main, options.last("-e") or "main"):
                return (
                    entry if options.skips_usage else _with_uses(entry, blocks, resources, unit),
                )
    return ()


def _entry_point(resolver: Resolver, main: Function, name: str) -> EntryPoint | None:
    """The entry point that `main` makes, or `None` with a warning if its stage is unknown."""
    unit = resolver.unit
    stage = unit.likely_stage
    if stage is None:
        message = "cannot tell this shader's stage, so its inputs and outputs are not listed"
        unit.warn(codes.UNKNOWN_STAGE, message, main.at, help="give it with `--stage` (`stage=`)")
        return None
    has_workgroups = stage in ("compute", "task", "mesh")
    referenced = referenced_varyings(unit)
    return EntryPoint(
        name=name,
        stage=stage,
        inputs=_slots(resolver, stage, referenced, is_output=False),
        outputs=_slots(resolver, stage, referenced, is_output=True),
        workgroup_size=_workgroup_size(resolver) if has_workgroups else None,
        tessellation=_tessellation(resolver, stage),
        input_vertices=primitive_vertices(unit) if stage == "geometry" else None,
        payload=_payload(resolver) if stage in ("task", "mesh") else None,
        span=unit.span(main.at),
    )


def _with_uses(
    entry: EntryPoint, blocks: Blocks, resources: Sequence[Resource], unit: Unit
) -> EntryPoint:
    """The entry point, with the blocks and resources that the code mentions marked as used."""
    mentioned, texts, functions = unit.mentioned, unit.tokens.texts, unit.functions

    def find_samplings() -> list[Sampling]:
        from shaderlayout.readers.samplings import samplings_in_c_syntax

        code: dict[str, list[range]] = {}
        for each in functions:
            if each.body:
                code.setdefault(each.name, []).append(range(each.parameters.start, each.body.stop))
        return samplings_in_c_syntax("main", texts, code, resources)

    def is_mentioned(block: Block) -> bool:
        if block.instance or not isinstance(block.declared, Struct):
            return block.instance in mentioned
        is_type = block.kind == "buffer_reference"
        return is_type or any(field.name in mentioned for field in block.declared.fields)

    return replace(
        entry,
        used_blocks=frozenset(n for n, each in enumerate(blocks.values()) if is_mentioned(each)),
        used_resources=frozenset(
            n for n, each in enumerate(resources) if each.name.partition(".")[0] in mentioned
        ),
        samplings=deferred_samplings(resources, find_samplings),
    )


def _slots(
    resolver: Resolver, stage: Stage, referenced: frozenset[str], is_output: bool
) -> tuple[Slot, ...]:
    reader = InterfaceReader(resolver, stage, is_output, referenced)
    own = reader.read()
    builtins = builtin_slots(resolver.unit, stage, is_output, reader.captures.builtins)
    return sorted_slots(reader.captures.with_strides([*own, *builtins]))


def _payload(resolver: Resolver) -> Type | None:
    for variable in resolver.unit.variables.values():
        if variable.qualifiers.storage == "taskPayloadSharedEXT":
            with suppress(Error):  # No buffer's layout depends on it.
                return resolver.type_of(variable)
    return None


def _workgroup_size(resolver: Resolver) -> tuple[int, int, int] | None:
    if "local_size_variable" in resolver.unit.modes:
        return None
    x, y, z = resolver.workgroup_size().data
    return x, y, z


def _tessellation(resolver: Resolver, stage: Stage) -> Tessellation | None:
    modes = Qualifiers(layout=resolver.unit.modes)
    if stage == "tess_control":
        return Tessellation(control_points=resolver.number(modes, "vertices"))
    if stage != "tess_evaluation":
        return None
    spacing = modes.last_of(_SPACINGS)
    return Tessellation(
        patch_kind=modes.last_of(_PATCH_KINDS),
        winding=modes.last_of(("cw", "ccw")),
        partition=spacing and spacing.removesuffix("_spacing"),
        point_mode="point_mode" in modes.layout,
    )
