"""The flags of glslang and glslc."""

from __future__ import annotations

from shaderlayout.readers.flags.spec import JOINED, SWITCH, VALUE, FlagSpec

_WITHOUT_EFFECT = """
    -c -g -g0 -gV -gVS -O -O0 -Os -Od -w -Werror -MD -l -q -s -t -x --quiet --spirv-val
    --keep-uncalled --nan-clamp -fnan-clamp --invert-y -finvert-y --enhanced-msgs
    --aml --auto-map-locations -fauto-map-locations
    --amb --auto-map-bindings -fauto-bind-uniforms -fpreserve-bindings
"""
_WITHOUT_EFFECT_WITH_VALUE = "-o -MF -MT --depfile --vn --variable-name"

FLAGS: dict[str, FlagSpec] = {
    **dict.fromkeys(("-V", "-V100", "-G", "-G100", "--hlsl-offsets", "-fhlsl-offsets"), SWITCH),
    **dict.fromkeys(("-S", "-e", "--glsl-version"), VALUE),
    **dict.fromkeys(("--target-env", "-fshader-stage", "-fentry-point", "-std"), JOINED),
    **dict.fromkeys(_WITHOUT_EFFECT.split(), SWITCH),
    **dict.fromkeys(_WITHOUT_EFFECT_WITH_VALUE.split(), VALUE),
    **dict.fromkeys(("--target-spv", "-mfmt"), JOINED),
}
