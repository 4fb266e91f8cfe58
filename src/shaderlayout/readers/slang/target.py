"""What slangc's flags ask for."""

import re
from dataclasses import dataclass

from shaderlayout.diagnostics import UsageError, codes
from shaderlayout.diagnostics.wording import choices_hint
from shaderlayout.readers.flags.splitting import unsupported_flag
from shaderlayout.readers.hlsl.entry_points import EntryPoints
from shaderlayout.readers.hlsl.target import PROFILES, VULKAN_ROWS, Target
from shaderlayout.readers.options import Options
from shaderlayout.rules.rule_sets import (
    D3D_CBUFFER,
    D3D_STRUCTURED,
    SCALAR,
    STD140,
    STD430,
    C,
    Rules,
)
from shaderlayout.shader.stages import Stage

STAGES: dict[str, Stage | None] = {
    **EntryPoints.stage_names,
    "fragment": "fragment",
    "tesscontrol": "tess_control",
    "tesseval": "tess_evaluation",
    "task": "task",
}

_SPIRV_TARGETS = ("spirv", "spirv-asm", "spirv-assembly")
_DIRECT3D_TARGETS = ("hlsl", "dxil", "dxil-asm", "dxil-assembly", "dxbc")
# The rules of a constant buffer, a structured buffer, push constants and a pointer's target.
_DEFAULT_RULES = (STD140, STD430, STD430, SCALAR)
_DIRECT3D_RULES = (D3D_CBUFFER, D3D_STRUCTURED, D3D_CBUFFER, SCALAR)
_LAYOUT_FLAGS = {  # Where several are given, the first of these counts.
    "-fvk-use-scalar-layout": (SCALAR,) * 4,
    "-force-glsl-scalar-layout": (SCALAR,) * 4,
    "-fvk-use-c-layout": (C,) * 4,
    "-fvk-use-dx-layout": (VULKAN_ROWS, SCALAR, VULKAN_ROWS, SCALAR),
}
_ROW_MAJOR = "-matrix-layout-row-major"
_DIRECT3D_PROFILE = re.compile(r"([a-z]+)_(\d)_(\d+)")


@dataclass(frozen=True, kw_only=True)
class SlangTarget(Target):
    """The target, with the rules that Slang has besides DXC's.

    entry_rules those of an entry point's uniform parameters.
    raw_rules   those of `Load<T>` and `Store<T>`.
    has_spaces  parameter blocks get a set or a register space of their own.
    is_assumed  no flag chooses between SPIR-V and Direct3D.
    entries     the functions that `-entry` names, each with its `-stage`.
    """

    push_rules: Rules
    entry_rules: Rules
    pointer_rules: Rules
    raw_rules: Rules
    has_spaces: bool
    is_assumed: bool
    entries: tuple[tuple[str, Stage | None], ...]


def target_of(options: Options) -> SlangTarget:
    profile = (options.last("-profile") or "").partition("+")[0]
    stated = _stated_target(options, profile)
    spirv = stated is None or stated in _SPIRV_TARGETS
    rules = next((each for flag, each in _LAYOUT_FLAGS.items() if options.has(flag)), None)
    constant, structured, push, pointer = (rules or _DEFAULT_RULES) if spirv else _DIRECT3D_RULES
    found = _DIRECT3D_PROFILE.fullmatch(profile)
    model = (int(found[2]), int(found[3])) if found and found[1] != "spirv" else None
    orders = [each.name for each in options.flags if each.name.startswith("-matrix-layout-")]
    entries = _entries(options)
    stage = options.stage or (PROFILES.get(found[1]) if found else None)
    return SlangTarget(
        spirv=spirv,
        glslang_flag=None,
        compiler=None,
        cbuffer_rules=constant,
        tbuffer_rules=constant,
        structured_rules=structured,
        push_rules=push,
        entry_rules=STD430 if push is VULKAN_ROWS else push,
        pointer_rules=pointer,
        raw_rules=STD430 if spirv and options.has("-fvk-use-gl-layout") else SCALAR,
        native_16_bit=True,
        major="row" if orders[-1:] == [_ROW_MAJOR] else "column",
        version=2018,
        profile=None,
        model=model,
        stage=stage or (None if entries else _stage(options.last("-stage"))),
        entry=None,
        has_spaces=stated not in ("hlsl", "dxbc") or (model or (5, 0)) > (5, 0),
        is_assumed=stated is None,
        entries=entries,
    )


def _stated_target(options: Options, profile: str) -> str | None:
    targets = set(options.values("-target"))
    if len(targets) > 1:
        message = "only one `-target` can be read at a time"
        raise UsageError(codes.CONFLICTING_FLAGS, message)
    for name in targets:
        if name not in (*_SPIRV_TARGETS, *_DIRECT3D_TARGETS):
            raise unsupported_flag(f"`-target {name}`", "is neither SPIR-V nor Direct3D")
        return name
    if options.direct3d:
        return "dxil"
    is_for_vulkan = profile.startswith(("spirv", "glsl")) or any(
        flag.name.startswith(("-spirv", "-fvk-", "-force-glsl", "-emit-spirv"))
        for flag in options.flags
    )
    return "spirv" if is_for_vulkan else None


def _entries(options: Options) -> tuple[tuple[str, Stage | None], ...]:
    """A `-stage` belongs to the `-entry` before it, or else to the only one."""
    names = options.values("-entry")
    stages: dict[str, Stage | None] = dict.fromkeys(names)
    current = names[0] if names else None
    for flag in options.flags:
        if flag.name == "-entry":
            current = flag.values[0]
        elif flag.name == "-stage" and current:
            stages[current] = _stage(flag.values[0])
    return tuple(stages.items())


def _stage(name: str | None) -> Stage | None:
    if name is not None and name not in STAGES:
        hint = choices_hint(name, STAGES)
        raise UsageError(codes.INVALID_ARGUMENT, f"there is no stage `{name}`", help=hint)
    return STAGES.get(name or "")
