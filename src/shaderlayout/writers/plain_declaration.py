"""A declared type as source, with no attributes: for a declaration that needs none to agree."""

from __future__ import annotations

from collections.abc import Iterator

from shaderlayout.shader.block import Block
from shaderlayout.types.declared import Field, Major, Matrix, Struct, Type, peel_arrays
from shaderlayout.types.spelling import spell, subscripts

_GLSL_KINDS = {
    "push_constant": ["push_constant"],
    "shader_record": ["shaderRecordEXT"],
    "buffer_reference": ["buffer_reference"],
}


def plain_declaration(type: Type, block: Block) -> str:
    """The structs that `type` needs, and `type` in the place of `block`, in its language."""
    language = "glsl" if block.language == "spirv" else block.language
    structs = list(dict.fromkeys(_structs(type)))
    parts = [
        _struct(each, block, language, is_block=each is type and _has_own_body(block))
        for each in structs
    ]
    if not isinstance(type, Struct):
        parts.append(f"// {block.name} holds {spell(type, language)}")
    return "\n".join(parts) + "\n"


def _has_own_body(block: Block) -> bool:
    if block.language == "hlsl":
        return block.kind == "uniform" and block.declaration.type_name == block.name
    return block.language != "wgsl"


def _structs(type: Type) -> Iterator[Struct]:
    element, _ = peel_arrays(type)
    if isinstance(element, Struct):
        for field in element.fields:
            yield from _structs(field.type)
        yield element


def _struct(struct: Struct, block: Block, language: str, is_block: bool) -> str:
    opening = "struct"
    if is_block and language == "hlsl":
        opening = "cbuffer"
    elif is_block:
        opening = _glsl_opening(block)
    # In GLSL only a block's own members can choose a matrix order.
    default = block.major if is_block or language == "hlsl" else None
    members = [
        _member(field, language, default, index) for index, field in enumerate(struct.fields)
    ]
    closing = "}" if language == "wgsl" else "};"
    return "\n".join([f"{opening} {struct.name} {{", *(f"    {m}" for m in members), closing])


def _glsl_opening(block: Block) -> str:
    qualifiers = [block.rules] if block.rules in ("std140", "std430", "scalar") else []
    if block.rules in ("shared", "packed"):  # Left so, it would again be each driver's choice.
        qualifiers = ["std140" if block.kind == "uniform" else "std430"]
    qualifiers += _GLSL_KINDS.get(block.kind, ())
    layout = f"layout({', '.join(qualifiers)}) " if qualifiers else ""
    return layout + ("uniform" if block.kind in ("uniform", "push_constant") else "buffer")


def _member(field: Field, language: str, default: Major | None, index: int) -> str:
    name = field.name or f"member{index}"
    if language == "wgsl":
        return f"{name}: {field.type},"
    element, lengths = peel_arrays(field.type)
    order = ""
    if (field.major or default) == "row":
        if language == "glsl" and isinstance(element, Matrix | Struct):
            order = "layout(row_major) "
        elif isinstance(element, Matrix):
            order = "row_major "
    bits = f" : {field.bits}" if field.bits else ""
    return f"{order}{spell(element, language)} {name}{subscripts(lengths)}{bits};"
