"""The flags of glslang and glslc."""

from shaderlayout.readers.flags import JOINED, SWITCH, VALUE, FlagSpec, refused, spelled
from shaderlayout.shader.stages import STAGE_NAMES

_WITHOUT_EFFECT = """
    -c -C -d -g -g0 -gV -gVS -H -i -l -m -M -MD -MM -O -O0 -Os -Od -q -r -s -t -v -w -Werror
    --absolute-path --discard-is-terminate --dump-builtin-symbols --enhanced-msgs --error-column
    --keep-uncalled --ku --lto --no-link --no-storage-format --nsf --quiet --stdin --validate-io
    --nan-clamp -fnan-clamp --invert-y --iy -finvert-y --hlsl-dx-position-w
    -fhlsl_functionality1 -fhlsl-functionality1 --spirv-dis --spirv-val
    --relaxed-errors --relax-set-binding-limits --suppress-warnings
    --reflect-all-block-variables --reflect-basic-array-suffix --reflect-intermediate-io
    --reflect-separate-buffers --reflect-strict-array-suffix --reflect-unwrap-io-blocks
    --reflect-all-io-variables --reflect-shared-std140-ubo --reflect-shared-std140-ssbo
    --aml --auto-map-locations -fauto-map-locations --bindings-per-resource-type
    --amb --auto-map-binding --auto-map-bindings -fauto-bind-uniforms -fpreserve-bindings
"""
_WITHOUT_EFFECT_WITH_VALUE = """
    --depfile --vn --variable-name --sep --source-entrypoint --uniform-base
"""
_FOR_HLSL = """
    --hlsl-iomap --hlsl-iomapper --hlsl-iomapping -fhlsl-iomap --hlsl-dx9-compatible
    --hlsl-enable-16bit-types -fhlsl-16bit-types -fresource-set-binding
    --fua --flatten-uniform-array --flatten-uniform-arrays
"""
COMPILES_HLSL = "has glslang compile HLSL, whose layouts and bindings are then not DXC's"

_STAGE = "|".join(STAGE_NAMES)
_STAGE_AND_NUMBERS = FlagSpec(further=f"{_STAGE}|[0-9]+")

DEFAULT_SET = "--resource-set-binding"
# By what each shifts: its other spellings. glslang's UAVs are only in HLSL.
_SHIFTS = {
    "ubo": "--sub --scb --shift-cbuffer-binding --shift-cbuffer-bindings -fubo-binding-base"
    " -fcbuffer-binding-base",
    "ssbo": "--sbb -fssbo-binding-base",
    "image": "--sib -fimage-binding-base",
    "texture": "--stb -ftexture-binding-base",
    "sampler": "--ssb -fsampler-binding-base",
    "uav": "--suavb -fuav-binding-base",
    "combined_sampler": "--scsb",
    "as": "--sab",
}
SHIFTS = {f"--shift-{what.replace('_', '-')}-binding": what for what in _SHIFTS}

FLAGS: dict[str, FlagSpec] = {
    **dict.fromkeys(("-V", "-V100", "-G", "-G100", "-R"), SWITCH),
    **dict.fromkeys(("-fshader-stage", "-fentry-point", "-std"), JOINED),
    "--glsl-version": VALUE,
    **spelled("--hlsl-offsets -fhlsl-offsets", SWITCH),
    **spelled("--target-env --client", JOINED),
    **spelled("-e --entry-point", VALUE),
    **spelled("-D --D --define-macro", VALUE),
    **spelled("-U --U --undef-macro", VALUE),
    **spelled("-P --P --preamble-text", VALUE),
    "-P": FlagSpec(joined=".+"),  # Alone, it is DXC's flag to preprocess.
    "-S": FlagSpec(further=_STAGE),  # Alone, it is glslc's flag for assembly.
    "-x": FlagSpec(joined="[gh]lsl", further="[gh]lsl"),  # Alone, glslang's for hexadecimal.
    **spelled(f"{DEFAULT_SET} {DEFAULT_SET}s --rsb", _STAGE_AND_NUMBERS),
    **{
        spelling: spec
        for name, what in SHIFTS.items()
        for spelling, spec in spelled(f"{name} {name}s {_SHIFTS[what]}", _STAGE_AND_NUMBERS).items()
    },
    **dict.fromkeys(_WITHOUT_EFFECT.split(), SWITCH),
    **dict.fromkeys(_WITHOUT_EFFECT_WITH_VALUE.split(), VALUE),
    **dict.fromkeys(("--target-spv", "-mfmt", "-fmax-id-bound", "-MF", "-MT"), JOINED),
    "-o": FlagSpec(1, joined="(?!pengl|pt-|utput).+"),  # Those would be other flags, misspelt.
    "-u": FlagSpec(1, joined=r"\w+:[0-9]+"),
    # These name the blocks that `-R` makes, and a shader that would have one is refused.
    **spelled("--set-default-uniform-block --sdub", FlagSpec(3)),
    **spelled("--set-atomic-counter-block --sacb", FlagSpec(2)),
    **refused(_FOR_HLSL, COMPILES_HLSL),
    **refused("--set-block-backing --set-block-storage --sbs", "changes the kind of a block"),
    **refused("--auto-sampled-textures -fauto-combined-image-sampler", "removes the samplers"),
    **refused("-flimit -flimit-file", "changes `gl_Max` constants, which can be arrays' lengths"),
}


_IN_BOTH = frozenset("-D -I -E -o -g -O -Os -w -fhlsl_functionality1".split())
_OF_GLSLC = frozenset("-c -M -MD -MF -MM -MT -O0 -Werror -mfmt -std --target-spv".split())


def tool_with(name: str, values: tuple[str, ...], is_joined: bool) -> str | None:
    """Which of glslang and glslc a flag is written for, if only one of them takes it so."""
    if name in ("-S", "-x"):
        return "glslang" if bool(values) == (name == "-S") else "glslc"
    if name == "--target-env":
        return "glslc" if is_joined else "glslang"
    if name == "-o" and is_joined:
        return "glslc"
    if name in _IN_BOTH or name not in FLAGS or name == "-U":  # `-U` is also our own, for any tool.
        return None
    return "glslc" if name in _OF_GLSLC or name.startswith("-f") else "glslang"
