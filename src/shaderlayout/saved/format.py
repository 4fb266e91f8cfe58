"""The keys of the saved format, which the encoder and the decoder share.

A key is filled from the attribute of the same name, or from another if it is listed as
`key:attribute`. So an attribute can be renamed, but a released key cannot. A new key needs a
default, for the files saved without it, and a new `VERSION`, so that older releases say why they
cannot read it.
"""

import json
from functools import cache
from typing import Any, get_type_hints
from zlib import crc32

from shaderlayout.diagnostics import Diagnostic, Related
from shaderlayout.diagnostics.edits import Edit
from shaderlayout.rules.engine import Derivation
from shaderlayout.rules.rule_sets import Rules
from shaderlayout.shader.assumptions import Assumption, Choice
from shaderlayout.shader.block import Block
from shaderlayout.shader.declaration import Declaration, NamedStruct
from shaderlayout.shader.entry_point import (
    Access,
    Capture,
    EntryPoint,
    Sampling,
    Slot,
    Tessellation,
)
from shaderlayout.shader.glsl_unit import GlslUnit, LooseUniform
from shaderlayout.shader.resource import Image, Resource
from shaderlayout.shader.root_signature import RegisterRange, RootParameter, RootSignature
from shaderlayout.shader.shader import Shader
from shaderlayout.shader.specialization import Constant
from shaderlayout.shader.unreadable import Unreadable
from shaderlayout.types import declared, layouts

FORMAT = "shaderlayout"
VERSION = 2

# Each entry of the table of types has a `kind`, which stands for a class and its keys.
KINDS: dict[str, tuple[type, str]] = {
    "scalar": (declared.Scalar, "name"),
    "vector": (declared.Vector, "scalar length packed"),
    "matrix": (declared.Matrix, "scalar rows columns"),
    "array": (declared.Array, "element length"),
    "field": (declared.Field, "name type offset align boundary size major bits base note"),
    "struct": (declared.Struct, "name fields packed align"),
    "pointer": (declared.Pointer, "target"),
    "opaque": (declared.Opaque, "name"),
    "scalar_layout": (layouts.ScalarLayout, "scalar size align"),
    "vector_layout": (layouts.VectorLayout, "component length stride size align"),
    "matrix_layout": (layouts.MatrixLayout, "component rows columns major stride size align"),
    "array_layout": (layouts.ArrayLayout, "element length stride size align"),
    "member": (layouts.Member, "name layout offset size align bits base"),
    "struct_layout": (layouts.StructLayout, "name members size align"),
    "pointer_layout": (layouts.PointerLayout, "target size align"),
    "opaque_layout": (layouts.OpaqueLayout, "name"),
}

_BOUND = "name set binding register dimensions access is_binding_assumed"
KEYS: dict[type, str] = {
    **dict(KINDS.values()),
    layouts.Bits: "offset width",
    # A saved shader's path is the one that it is loaded from, and it includes no other file.
    Shader: """language api blocks resources entry_points constants structs compiled_from glsl
        root_signatures diagnostics chosen_rules assumptions alternatives unreadable""",
    Unreadable: "kind name error",
    Block: f"""{_BOUND} kind language api instance rules declared major declaration derivation
        known_layout used_members pointer_stride reached_by assumptions alternatives""",
    Derivation: "type rules major",
    # `measure` is a function, and the encoder saves its results instead.
    Rules: """name aggregate_align pad_structs pad_arrays row_size relaxed_vectors thin_matrices
        offsets_first mixed_bit_fields sized_bit_fields block_multiple""",
    Declaration: "type_name span members specialized depends_on",
    NamedStruct: "type declaration locations",
    Resource: f"{_BOUND} kind type_name image comparison span",
    Image: "dimension arrayed multisampled texel depth format external atomic",
    EntryPoint: """name stage inputs outputs workgroup_size tessellation input_vertices payload
        used_blocks used_resources samplings heaps accesses assumptions alternatives span""",
    Slot: """name indices variable scalar width location component matrix whole:part_of in_block
        struct builtin patch per_vertex per_primitive used index interpolation sampling
        omits_sampling invariant semantic register xfb span""",
    Sampling: "texture sampler compares",
    Access: "is_block position path end uses_counter is_certain",
    RootSignature: "name is_local flags parameters static_samplers entry_points span",
    RootParameter: "kind ranges visibility constants state",
    RegisterRange: "letter first space count offset flags",
    Capture: "buffer offset stride",
    Tessellation: "patch_kind winding partition control_points point_mode",
    Constant: "name id scalar default value span",
    GlslUnit: "version es output_modes passes_through uniforms block_qualifiers",
    LooseUniform: "name type location offset initializer value qualifiers span",
    Assumption: "warning choices is_refuted",
    Choice: "label flags opengl compiler constants unknown_layouts",
    Diagnostic: "severity code message span notes help edits related",
    Edit: "path start end text",
    Related: "label span",
}
# The model names these classes without importing them, which some commands never need to do.
_ONLY_IN_ANNOTATIONS = {
    cls.__name__: cls for cls in (Edit, EntryPoint, GlslUnit, Resource, RootSignature)
}


@cache
def saved_fields(cls: type) -> dict[str, tuple[str, Any]]:
    """For each key of a class, the name and the annotation of its attribute."""
    hints = get_type_hints(cls, localns=_ONLY_IN_ANNOTATIONS)
    names = (word.split(":") for word in KEYS[cls].split())
    return {pair[0]: (pair[-1], hints[pair[-1]]) for pair in names}


def checksum(document: dict[str, Any]) -> str:
    """A checksum of the content and not of the text, so line endings and a formatter do no harm."""
    content = {key: value for key, value in document.items() if key != "checksum"}
    text = json.dumps(content, sort_keys=True, separators=(",", ":"))
    return f"{crc32(text.encode()):08x}"
