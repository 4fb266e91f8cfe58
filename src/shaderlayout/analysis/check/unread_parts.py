"""A host's value that is shorter than the shader's, with padding where the shader does not look.

`vec3 eye; float pad;` fills a `vec4 eye` as long as the code reads only `eye.xyz`.
"""

import re
from collections.abc import Sequence, Set
from dataclasses import replace

from shaderlayout.analysis.check.shapes import (
    ArrayShape,
    MemberShape,
    ScalarShape,
    StructShape,
    unwrapped,
)
from shaderlayout.analysis.check.values import differences

_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
_UNPACKS_HALVES = "(?:unpack2x16float|unpackHalf2x16|f16tof32)"
_WORD, _HALF = ScalarShape("uint", 4, "u32"), ScalarShape("float", 2, "f16")


def is_padded_to_fit(shader: MemberShape, host: MemberShape, holder: StructShape) -> bool:
    """Whether the host's struct has only padding, declared or not, in the rest of the member."""
    if host.offset != shader.offset or not host.end < shader.end <= holder.size:
        return False
    return not any(each.offset < shader.end and host.end < each.end for each in holder.data)


def is_half_in_word(
    shader: MemberShape, host: MemberShape, holder: StructShape, code: Sequence[str]
) -> bool:
    """Whether a 16-bit float lies in a `uint` that the code unpacks, and the other half is spare.

    The code may keep both halves in a variable, so the host must declare the other as padding.
    """
    if shader.shape != _WORD or unwrapped(host.shape) != _HALF:
        return False
    call = rf"{_UNPACKS_HALVES}\s*\([^;,()]*\b{re.escape(shader.name)}\s*\)"
    is_declared = any(each.offset == host.end for each in holder.members)
    reads_high = any(re.search(rf"{call}\s*\.\s*[xr]*[yg]", each) for each in code)
    return is_declared and not reads_high and any(re.search(call, each) for each in code)


def has_all_that_is_read(
    shader: MemberShape, host: MemberShape, used: Set[str], code: Sequence[str]
) -> bool:
    """Whether the host has a vector's first components, and the shader reads no other.

    `used` has the members that the shader accesses, and `code` the text of its files.
    """
    vector, count = shader.shape, host.shape.numbers
    if not (used and shader.name and isinstance(vector, ArrayShape) and vector.item == "component"):
        return False
    start = replace(vector, count=count)
    if differences(start, host.shape, start.extent):
        return False
    return shader.name not in used or _reads_only_start(shader.name, count, code)


def _reads_only_start(name: str, count: int, code: Sequence[str]) -> bool:
    """Whether each mention of a vector but its declaration is like `v.xy` or `vec2(block.v)`."""
    mention = rf"\b{re.escape(name)}\b"
    letters = "xyzw"[:count] + "rgba"[:count]
    swizzle = rf"{mention}\s*\.\s*[{letters}]{{1,4}}\b"
    conversion = rf"\bvec{count}\s*\(\s*(?:\w+\.)*{mention}\s*\)"
    rest, narrowed = re.subn(f"{swizzle}|{conversion}", " ", _COMMENT.sub(" ", "\n".join(code)))
    return narrowed > 0 and len(re.findall(mention, rest)) == 1
