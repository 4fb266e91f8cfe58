"""What each system-value semantic is in Vulkan and in a Direct3D signature."""

from enum import Enum, auto
from typing import NamedTuple

from shaderlayout.shader.stages import Stage


class Packing(Enum):
    """How Direct3D gives an element its register. In one register they lie in this order."""

    ORDINARY = auto()
    SYSTEM = auto()
    CLIP = auto()
    TESSELLATION = auto()
    GENERATED = auto()
    TARGET = auto()
    NONE = auto()


class Meaning(NamedTuple):
    """What a semantic is. `builtin` is SPIR-V's name for it; without one, it takes a location."""

    builtin: str | None
    packing: Packing = Packing.NONE


_ORDINARY = Meaning(None, Packing.ORDINARY)
_BETWEEN_STAGES = {
    "SV_POSITION": Meaning("Position", Packing.SYSTEM),
    "SV_CLIPDISTANCE": Meaning("ClipDistance", Packing.CLIP),
    "SV_CULLDISTANCE": Meaning("CullDistance", Packing.CLIP),
    "SV_RENDERTARGETARRAYINDEX": Meaning("Layer", Packing.SYSTEM),
    "SV_VIEWPORTARRAYINDEX": Meaning("ViewportIndex", Packing.SYSTEM),
    "SV_SHADINGRATE": Meaning("PrimitiveShadingRateKHR", Packing.SYSTEM),
}
_ANYWHERE = {
    "SV_TARGET": Meaning(None, Packing.TARGET),
    "SV_TESSFACTOR": Meaning("TessLevelOuter", Packing.TESSELLATION),
    "SV_INSIDETESSFACTOR": Meaning("TessLevelInner", Packing.TESSELLATION),
    **dict.fromkeys(
        ("SV_DEPTH", "SV_DEPTHGREATEREQUAL", "SV_DEPTHLESSEQUAL"), Meaning("FragDepth")
    ),
    "SV_STENCILREF": Meaning("FragStencilRefEXT"),
    "SV_COVERAGE": Meaning("SampleMask"),
    "SV_INNERCOVERAGE": Meaning("FullyCoveredEXT"),
    "SV_SAMPLEINDEX": Meaning("SampleId"),
    "SV_BARYCENTRICS": Meaning("BaryCoordKHR"),
    "SV_PRIMITIVEID": Meaning("PrimitiveId"),
    "SV_DISPATCHTHREADID": Meaning("GlobalInvocationId"),
    "SV_GROUPID": Meaning("WorkgroupId"),
    "SV_GROUPTHREADID": Meaning("LocalInvocationId"),
    "SV_GROUPINDEX": Meaning("LocalInvocationIndex"),
    "SV_OUTPUTCONTROLPOINTID": Meaning("InvocationId"),
    "SV_GSINSTANCEID": Meaning("InvocationId"),
    "SV_DOMAINLOCATION": Meaning("TessCoord"),
    "SV_VIEWID": Meaning("ViewIndex"),
    "SV_CULLPRIMITIVE": Meaning("CullPrimitiveEXT"),
    "SV_STARTVERTEXLOCATION": Meaning("BaseVertex"),
    "SV_STARTINSTANCELOCATION": Meaning("BaseInstance"),
}
# By stage, and by whether it is an output.
_BY_STAGE: dict[tuple[Stage, bool], dict[str, Meaning]] = {
    ("vertex", False): {
        **dict.fromkeys(_BETWEEN_STAGES, _ORDINARY),
        "SV_VERTEXID": Meaning("VertexIndex", Packing.SYSTEM),
        "SV_INSTANCEID": Meaning("InstanceIndex", Packing.SYSTEM),
    },
    ("geometry", True): {
        "SV_PRIMITIVEID": Meaning("PrimitiveId", Packing.GENERATED),
        "SV_ISFRONTFACE": Meaning(None, Packing.GENERATED),
    },
    ("mesh", True): {"SV_PRIMITIVEID": Meaning("PrimitiveId", Packing.SYSTEM)},
    ("fragment", False): {
        "SV_POSITION": Meaning("FragCoord", Packing.SYSTEM),
        "SV_SHADINGRATE": Meaning("ShadingRateKHR", Packing.SYSTEM),
        "SV_PRIMITIVEID": Meaning("PrimitiveId", Packing.GENERATED),
        "SV_ISFRONTFACE": Meaning("FrontFacing", Packing.GENERATED),
    },
}
# What Direct3D 9 called them.
_OLD_NAMES: dict[tuple[Stage, bool], dict[str, str]] = {
    ("fragment", True): {"COLOR": "SV_TARGET", "DEPTH": "SV_DEPTH"},
}
_OLD_PROFILE_NAMES: dict[tuple[Stage, bool], dict[str, str]] = {
    ("vertex", True): {"POSITION": "SV_POSITION"},
    ("fragment", False): {"VPOS": "SV_POSITION", "VFACE": "SV_ISFRONTFACE"},
}


def modern_name(name: str, stage: Stage, is_output: bool, is_old_profile: bool) -> str:
    """Today's name for a Direct3D 9 semantic. `POSITION` and `VPOS` need an old profile."""
    if is_old_profile:
        name = _OLD_PROFILE_NAMES.get((stage, is_output), {}).get(name, name)
    return _OLD_NAMES.get((stage, is_output), {}).get(name, name)


def meaning(name: str, stage: Stage, is_output: bool, is_patch: bool) -> Meaning:
    """The meaning of a semantic, given in upper case and without its number."""
    if found := _BY_STAGE.get((stage, is_output), {}).get(name):
        return found
    if name in _BETWEEN_STAGES and not is_patch:
        return _BETWEEN_STAGES[name]
    return _ANYWHERE.get(name, _ORDINARY)
