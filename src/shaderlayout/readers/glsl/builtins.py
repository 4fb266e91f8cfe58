"""The built-in inputs and outputs that a shader mentions, under their SPIR-V names."""

from collections.abc import Iterator, Mapping
from functools import lru_cache

from shaderlayout.readers.glsl.unit import Unit
from shaderlayout.shader.entry_point import Capture, Slot
from shaderlayout.shader.stages import Stage, is_per_vertex

# The name after `gl_`: its component, its width and, where that differs, its name in SPIR-V.
_PER_VERTEX = {
    "Position": "f32 4",
    "PointSize": "f32 1",
    "ClipDistance": "f32 1",
    "CullDistance": "f32 1",
}
_PER_PATCH = {"TessLevelOuter": "f32 1", "TessLevelInner": "f32 1"}
_ROUTING = {
    "PrimitiveID": "i32 1 PrimitiveId",
    "Layer": "i32 1",
    "ViewportIndex": "i32 1",
    "SampleMask": "i32 1",
}
_OUTPUTS = {
    "FragDepth": "f32 1",
    "FragStencilRefARB": "i32 1 FragStencilRefEXT",
    "PrimitiveShadingRateEXT": "i32 1 PrimitiveShadingRateKHR",
    "PrimitivePointIndicesEXT": "u32 1",
    "PrimitiveLineIndicesEXT": "u32 2",
    "PrimitiveTriangleIndicesEXT": "u32 3",
    "CullPrimitiveEXT": "bool 1",
}
_INPUTS = {
    "VertexIndex": "i32 1",
    "InstanceIndex": "i32 1",
    "VertexID": "i32 1 VertexId",
    "InstanceID": "i32 1 InstanceId",
    "BaseVertex": "i32 1",
    "BaseInstance": "i32 1",
    "DrawID": "i32 1 DrawIndex",
    "BaseVertexARB": "i32 1 BaseVertex",
    "BaseInstanceARB": "i32 1 BaseInstance",
    "DrawIDARB": "i32 1 DrawIndex",
    "ViewIndex": "i32 1",
    "DeviceIndex": "i32 1",
    "InvocationID": "i32 1 InvocationId",
    "PrimitiveIDIn": "i32 1 PrimitiveId",
    "PatchVerticesIn": "i32 1 PatchVertices",
    "TessCoord": "f32 3",
    "FragCoord": "f32 4",
    "FrontFacing": "bool 1",
    "PointCoord": "f32 2",
    "SampleID": "i32 1 SampleId",
    "SamplePosition": "f32 2",
    "SampleMaskIn": "i32 1 SampleMask",
    "HelperInvocation": "bool 1",
    "BaryCoordEXT": "f32 3 BaryCoordKHR",
    "BaryCoordNoPerspEXT": "f32 3 BaryCoordNoPerspKHR",
    "ShadingRateEXT": "i32 1 ShadingRateKHR",
    "NumWorkGroups": "u32 3 NumWorkgroups",
    "WorkGroupID": "u32 3 WorkgroupId",
    "LocalInvocationID": "u32 3 LocalInvocationId",
    "GlobalInvocationID": "u32 3 GlobalInvocationId",
    "LocalInvocationIndex": "u32 1",
    "SubgroupSize": "u32 1",
    "NumSubgroups": "u32 1",
    "SubgroupID": "u32 1 SubgroupId",
    "SubgroupInvocationID": "u32 1 SubgroupLocalInvocationId",
    **{f"Subgroup{test}Mask": "u32 4" for test in ("Eq", "Ge", "Gt", "Le", "Lt")},
    "LaunchIDEXT": "u32 3 LaunchIdKHR",
    "LaunchSizeEXT": "u32 3 LaunchSizeKHR",
    "InstanceCustomIndexEXT": "i32 1 InstanceCustomIndexKHR",
    "GeometryIndexEXT": "i32 1 RayGeometryIndexKHR",
    "WorldRayOriginEXT": "f32 3 WorldRayOriginKHR",
    "WorldRayDirectionEXT": "f32 3 WorldRayDirectionKHR",
    "ObjectRayOriginEXT": "f32 3 ObjectRayOriginKHR",
    "ObjectRayDirectionEXT": "f32 3 ObjectRayDirectionKHR",
    "RayTminEXT": "f32 1 RayTminKHR",
    "RayTmaxEXT": "f32 1 RayTmaxKHR",
    "HitTEXT": "f32 1 RayTmaxKHR",
    "HitKindEXT": "u32 1 HitKindKHR",
    "IncomingRayFlagsEXT": "u32 1 IncomingRayFlagsKHR",
    "ObjectToWorldEXT": "f32 3 ObjectToWorldKHR",
    "WorldToObjectEXT": "f32 3 WorldToObjectKHR",
}
_ALL = {
    f"gl_{name}": facts
    for name, facts in {**_PER_VERTEX, **_PER_PATCH, **_ROUTING, **_OUTPUTS, **_INPUTS}.items()
}

_NAMES, _ORDER = frozenset(_ALL), tuple(_ALL)


def builtin_slots(
    unit: Unit, stage: Stage, is_output: bool, captures: Mapping[str, Capture]
) -> Iterator[Slot]:
    """A slot for each built-in of one direction that the code mentions or captures."""
    present = (_NAMES & unit.mentioned) | _NAMES.intersection(captures)
    for name in sorted(present, key=_ORDER.index):
        if is_output in _directions(unit, stage, name.removeprefix("gl_")):
            yield _slot(name, stage, is_output, captures.get(name))


@lru_cache(maxsize=256)
def _slot(name: str, stage: Stage, is_output: bool, capture: Capture | None) -> Slot:
    short = name.removeprefix("gl_")
    scalar, width, *other_name = _ALL[name].split()
    is_arrayed = is_per_vertex(stage, is_output, patch=False)
    return Slot(
        name=name,
        variable=name,
        scalar=scalar,
        width=int(width),
        builtin=other_name[0] if other_name else short,
        patch=short in _PER_PATCH,
        per_vertex=is_arrayed and (short in _PER_VERTEX or stage == "mesh"),
        xfb=capture,
    )


def _directions(unit: Unit, stage: Stage, name: str) -> set[bool]:
    """The values of `is_output` for which a built-in is listed. `gl_Position` can have both."""
    if name in _PER_VERTEX and is_per_vertex(stage, is_output=False, patch=False):
        return {unit.base_of(at) != "gl_in" for at in unit.mentions(f"gl_{name}")} or {True}
    if name in _PER_PATCH:
        return {stage == "tess_control"}
    if name == "PrimitiveID":
        return {stage in ("geometry", "mesh")}
    if name in _OUTPUTS or name == "SampleMask":
        return {True}
    return {name not in _INPUTS and stage != "fragment"}
