"""What DXC's flags ask for."""

import re
from dataclasses import dataclass, replace

from shaderlayout.diagnostics import UsageError, codes
from shaderlayout.diagnostics.wording import listed
from shaderlayout.readers.flags import Flag, glslang
from shaderlayout.readers.flags.splitting import means_hlsl
from shaderlayout.readers.options import Options
from shaderlayout.rules import rule_sets
from shaderlayout.rules.rule_sets import Rules
from shaderlayout.shader.languages import Api
from shaderlayout.shader.stages import Stage
from shaderlayout.types.declared import Major

# The first letters of a profile. A library and a root signature have no one stage.
PROFILES: dict[str, Stage | None] = {
    "ps": "fragment",
    "vs": "vertex",
    "gs": "geometry",
    "hs": "tess_control",
    "ds": "tess_evaluation",
    "cs": "compute",
    "ms": "mesh",
    "as": "task",
    "lib": None,
    "fx": None,
    "rootsig": None,
}
PROFILE = re.compile(rf"({'|'.join(PROFILES)})_(\d)_(\d{{1,2}}|x|[ab]|sw)(?:_level_9_\d)?")

_VERSIONS = {"2016": 2016, "2017": 2017, "2018": 2018, "2021": 2021, "202x": 2029}

# Direct3D's rows as the SPIR-V back end has them: a member always follows the one before it.
VULKAN_ROWS = replace(rule_sets.D3D_CBUFFER, offsets_first=False)

# The rules of a cbuffer, of a tbuffer and of a structured buffer.
_DIRECT3D = (rule_sets.D3D_CBUFFER, rule_sets.D3D_CBUFFER, rule_sets.D3D_STRUCTURED)
_RELAXED = (rule_sets.STD140_RELAXED, rule_sets.STD430_RELAXED, rule_sets.STD430_RELAXED)
_LAYOUT_FLAGS = {
    "-fvk-use-gl-layout": (rule_sets.STD140, rule_sets.STD430, rule_sets.STD430),
    "-fvk-use-dx-layout": (VULKAN_ROWS, VULKAN_ROWS, rule_sets.D3D_STRUCTURED),
    "-fvk-use-scalar-layout": (rule_sets.SCALAR_DXC,) * 3,
}
# With none of DXC's beside them, these say that glslang compiles the HLSL.
_GLSLANG_FLAGS = (
    *"-V -V100 -G -G100 -S -e -P --target-env -fshader-stage -fentry-point".split(),
    glslang.DEFAULT_SET,
    *glslang.SHIFTS,
)


@dataclass(frozen=True, kw_only=True)
class Target:
    """What the flags ask for. `profile` is the letters of `-T`, and `model` its two numbers.

    `glslang_flag` is a flag that says that glslang compiles the shader, which makes only SPIR-V.
    `compiler` is the generation of DXC, if the user named one.
    """

    spirv: bool
    glslang_flag: str | None
    compiler: str | None
    cbuffer_rules: Rules
    tbuffer_rules: Rules
    structured_rules: Rules
    native_16_bit: bool
    major: Major
    version: int
    profile: str | None
    model: tuple[int, int] | None
    stage: Stage | None
    entry: str | None

    @property
    def api(self) -> Api:
        return "vulkan" if self.spirv else "direct3d"


def target_of(options: Options) -> Target:
    glslang_flag = _glslang_flag(options)
    spirv = options.has("-spirv") or glslang_flag is not None
    for flag in options.flags:
        if flag.name.startswith("-fvk-") and not spirv:
            message = f"`{flag.name}` has a meaning only with `-spirv`"
            raise UsageError(codes.INVALID_ARGUMENT, message, help="add `-spirv`, or drop the flag")
    rules = _RELAXED if spirv else _DIRECT3D
    if layout_flag := _at_most_one(options, *_LAYOUT_FLAGS):
        rules = _LAYOUT_FLAGS[layout_flag]
    if rules[0] is rule_sets.SCALAR_DXC and options.compiler == "dxc-1.8":
        rules = (rule_sets.SCALAR_DXC_1_8,) * 3
    profile, model = _profile(options.last("-T"))
    version = options.last("-HV") or "2021"
    if version not in _VERSIONS:
        hint = f"choose {listed(_VERSIONS, 'or')}"
        raise UsageError(codes.INVALID_ARGUMENT, f"there is no HLSL version `{version}`", help=hint)
    if (order := options.last("-fvk-stage-io-order")) not in (None, "decl", "alpha"):
        message = f"`-fvk-stage-io-order` is `decl` or `alpha`, not `{order}`"
        raise UsageError(codes.INVALID_ARGUMENT, message)
    return Target(
        spirv=spirv,
        glslang_flag=glslang_flag,
        compiler=options.compiler_of("hlsl"),
        cbuffer_rules=rules[0],
        tbuffer_rules=rules[1],
        structured_rules=rules[2],
        native_16_bit=options.has("-enable-16bit-types"),
        major="row" if _at_most_one(options, "-Zpr", "-Zpc") == "-Zpr" else "column",
        version=_VERSIONS[version],
        profile=profile,
        model=model,
        stage=options.stage or PROFILES.get(profile or ""),
        entry=options.entry or options.last("-E"),
    )


def _glslang_flag(options: Options) -> str | None:
    if options.direct3d or means_hlsl(options.flags):
        return None
    return next((each.name for each in options.flags if each.name in _GLSLANG_FLAGS), None)


def _at_most_one(options: Options, *names: str) -> str | None:
    given = [name for name in names if options.has(name)]
    if len(given) > 1:
        raise UsageError(codes.CONFLICTING_FLAGS, f"{listed(given)} cannot be used together")
    return given[0] if given else None


def _profile(text: str | None) -> tuple[str | None, tuple[int, int] | None]:
    if text is None:
        return None, None
    found = PROFILE.fullmatch(text)
    if found is None:
        hint = "a profile is a stage and a shader model, such as `ps_6_0`, `cs_6_6` or `lib_6_3`"
        raise UsageError(codes.INVALID_ARGUMENT, f"there is no profile `{text}`", help=hint)
    minor = int(found[3]) if found[3].isdigit() else (15 if found[3] == "x" else 0)
    return found[1], (int(found[2]), minor)


def flag_number(flag: Flag, index: int) -> int:
    text = flag.values[index]
    if not re.fullmatch("[0-9]{1,10}", text):
        raise UsageError(
            codes.INVALID_ARGUMENT, f"`{flag.name}` needs a whole number, not `{text}`"
        )
    return int(text)


def default_space(options: Options) -> int:
    """The register space, or the set, of a resource that states none."""
    given = [flag for flag in options.flags if flag.name == "-auto-binding-space"]
    return flag_number(given[-1], 0) if given else 0
