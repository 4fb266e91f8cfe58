"""A shader's `main`: its stage, its interface and its modes."""

from contextlib import suppress

from shaderlayout.diagnostics import Error, codes
from shaderlayout.readers.glsl.builtins import builtin_slots
from shaderlayout.readers.glsl.constants import primitive_vertices
from shaderlayout.readers.glsl.declarations import Function, Qualifiers
from shaderlayout.readers.glsl.interface import InterfaceReader, referenced_varyings
from shaderlayout.readers.glsl.resolver import Resolver
from shaderlayout.readers.glsl.unit import Unit
from shaderlayout.shader.entry_point import EntryPoint, Slot, Stage, Tessellation
from shaderlayout.shader.locations import sorted_slots
from shaderlayout.types.declared import Type

_PATCH_KINDS = ("triangles", "quads", "isolines")
_SPACINGS = ("equal_spacing", "fractional_even_spacing", "fractional_odd_spacing")
# The modes, and the words of the code, that give a stage away; the first stage with one is the
# shader's. A mode's name is free for a variable, so it does not count in the code.
_SIGNS: dict[Stage, tuple[str, str]] = {
    "mesh": ("max_primitives", ""),
    "task": ("", "EmitMeshTasksEXT gl_TaskCountNV"),
    "compute": ("local_size_x local_size_y local_size_z local_size_x_id", "gl_GlobalInvocationID"),
    "geometry": ("max_vertices", "EmitVertex EmitStreamVertex"),
    "tess_control": ("vertices", "gl_out"),
    "tess_evaluation": ("quads isolines", "gl_TessCoord"),
    "fragment": (
        "",
        "gl_FragCoord gl_FragDepth gl_FragColor gl_FragData gl_FrontFacing discard "
        "dFdx dFdy fwidth",
    ),
    "vertex": ("", "gl_Position gl_VertexIndex gl_VertexID gl_InstanceIndex"),
}


def read_entry_point(resolver: Resolver, main: Function, name: str) -> EntryPoint | None:
    """The entry point that `main` makes, or `None` with a warning if its stage is unknown."""
    unit = resolver.unit
    stage = unit.stage or _stage_from_text(unit)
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


def _stage_from_text(unit: Unit) -> Stage | None:
    for stage, (modes, words) in _SIGNS.items():
        if unit.modes.keys() & modes.split() or unit.mentioned.intersection(words.split()):
            return stage
    return None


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
