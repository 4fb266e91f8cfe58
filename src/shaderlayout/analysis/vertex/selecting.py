"""The vertex inputs that a name picks, as the shader's side of a check."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from shaderlayout.analysis.check.result import Side
from shaderlayout.analysis.check.select import shader_side
from shaderlayout.diagnostics import Error, NotFoundError, Span, codes
from shaderlayout.diagnostics.wording import did_you_mean
from shaderlayout.rules.engine import compute_layout
from shaderlayout.rules.rule_sets import C, Rules
from shaderlayout.shader.declaration import Declaration, default_declaration
from shaderlayout.shader.entry_point import EntryPoint, Slot
from shaderlayout.shader.languages import LANGUAGES
from shaderlayout.shader.locations import location_parts
from shaderlayout.shader.shader import Shader
from shaderlayout.shader.vertex_layout import VertexInput, vertex_inputs
from shaderlayout.types.declared import Array, Field, Scalar, Struct, Type, Vector

STAGE_SUFFIX = ":vertex"


def selected_side(shader: Shader, name: str | None, rules: Rules | None = None) -> Side:
    """The block or the struct with this name, or else the vertex inputs that it stands for.

    Those are the inputs of an entry point, of a struct that is in no buffer, or with no name, of a
    shader that has no block. `rules` ask for a struct's layout in a buffer. `ENTRY:vertex` is for
    an entry point whose name a block has too, as Slang's block of `uniform` parameters does,
    and `STRUCT:vertex` for a WGSL struct that only another file's entry point takes.
    """
    entries = [each for each in shader.entry_points if each.stage == "vertex"]
    if name is None:
        if entries and not shader.blocks:
            shader.require_layouts()
            return entry_side(shader.entry_point(stage="vertex"), shader)
    elif name.endswith(STAGE_SUFFIX):
        name = name.removesuffix(STAGE_SUFFIX)
        side = _located_struct_side(shader, name) if name in shader.structs else None
        return side or entry_side(shader.entry_point(name, "vertex"), shader)
    elif not shader.blocks.has_name(name) and name not in shader.blocks.struct_uses:
        if name not in shader.structs:
            shader.require("entry point", name)
            if any(each.name == name for each in shader.entry_points):
                return entry_side(shader.entry_point(name, _stage_of(name, entries)), shader)
        elif rules is None and (side := _struct_side(shader, name, entries)):
            return side
        elif rules is None and (side := _located_struct_side(shader, name)):
            return replace(shader_side(shader, name), as_vertex_inputs=side)
    try:
        return shader_side(shader, name, rules)
    except NotFoundError as error:
        if name and (hint := did_you_mean(name, [each.name for each in entries])):
            error.diagnostic = replace(error.diagnostic, help=hint)
        raise


def may_be_unmarked_entry(shader: Shader, name: str) -> bool:
    """Whether a name may be that of an HLSL vertex function which nothing marks as one."""
    is_known = (
        shader.blocks.has_name(name)
        or name in shader.structs
        or name in shader.blocks.struct_uses
        or any(each.name == name for each in shader.entry_points)
    )
    return LANGUAGES[shader.language].has_semantics and name.isidentifier() and not is_known


def entry_side(entry: EntryPoint, shader: Shader | None = None) -> Side:
    """All of an entry point's inputs. `shader` is the file that it came from, if that is known."""
    inputs = vertex_inputs(entry)
    if not inputs:
        message = f"`{entry.name}` reads no vertex attribute"
        place = entry.span or (Span(shader.path) if shader else None)
        raise NotFoundError(codes.UNKNOWN_BLOCK, message, place)
    side = _side(entry.name, entry.span, entry, list(inputs.items()), shader)
    return replace(side, stored_inputs=_stored_inputs(shader, entry) if shader else None)


def _stored_inputs(shader: Shader, entry: EntryPoint) -> Side | None:
    """The struct that declares all of an entry point's inputs, if a buffer holds it too."""
    places = {str(slot.span) for slot in entry.inputs if not slot.builtin}
    for name, struct in shader.structs.items():
        if name in shader.blocks.struct_uses and places <= _member_places(struct.declaration):
            with suppress(Error):  # Buffers lay it out in several ways.
                return shader_side(shader, name)
    return None


def _stage_of(name: str, vertex_entries: Sequence[EntryPoint]) -> str | None:
    return "vertex" if any(each.name == name for each in vertex_entries) else None


def _struct_side(shader: Shader, name: str, entries: Sequence[EntryPoint]) -> Side | None:
    """The inputs that a struct declares, in the first entry point that takes it."""
    declaration = shader.structs[name].declaration
    places = _member_places(declaration)
    for entry in entries:
        inputs = vertex_inputs(entry).items()
        if own := [(key, each) for key, each in inputs if str(each.slots[0].span) in places]:
            return _side(name, declaration.span, entry, own, shader)
    return None


def _located_struct_side(shader: Shader, name: str) -> Side | None:
    """The inputs that a WGSL struct's `@location`s declare, for an entry point in any file."""
    type, declaration, locations = shader.structs[name]
    slots = tuple(
        Slot(
            name=f"{name}.{part.name}",
            variable=name,
            scalar=part.scalar.name,
            width=part.width,
            location=location,
            span=member.span,
        )
        for field, member, location in zip(
            type.fields, declaration.members, locations, strict=False
        )
        if isinstance(field.type, Scalar | Vector)
        for part in location_parts(field.type, field.name)
    )
    if len(slots) != len(type.fields) or not slots:
        return None
    entry = EntryPoint(name=name, stage="vertex", inputs=slots, span=declaration.span)
    # Its real entry point may read the index.
    return replace(entry_side(entry, shader), reads_vertex_index=True)


def _member_places(declaration: Declaration) -> set[str]:
    """Where a struct's members are declared, at any depth."""
    own = {str(each.span) for each in declaration.members if each.span}
    return own.union(*map(_member_places, declaration.members))


def _side(
    name: str,
    span: Span | None,
    entry: EntryPoint,
    inputs: list[tuple[str, VertexInput]],
    shader: Shader | None,
) -> Side:
    """A side whose layout is only for showing the inputs: they lie tightly, in their order."""
    if all(input.slots[0].register for _, input in inputs):
        inputs.sort(key=lambda each: each[1].slots[0].register or (0, 0))
    language = shader.language if shader else "wgsl"
    struct = Struct(name, [Field(key, _type(input)) for key, input in inputs])
    members = tuple(
        default_declaration(field.type, language, input.slots[0].span)
        for field, (_, input) in zip(struct.fields, inputs, strict=True)
    )
    layout = compute_layout(struct, C)
    return Side(
        name=name,
        path=shader.path if shader else span.path if span else None,
        language=language,
        size=layout.size,
        layout=layout,
        declaration=Declaration(name, span, members),
        rules="vertex",
        api=shader.api if shader else None,
        vertex_inputs=tuple(input for _, input in inputs),
        reads_vertex_index=any("vertex" in (it.builtin or "").lower() for it in entry.inputs),
        diagnostics=shader.diagnostics if shader else (),
    )


def _type(input: VertexInput) -> Type:
    if input.lengths and (whole := input.slots[0].part_of):
        return whole
    type: Type = Vector(input.scalar, input.width) if input.width > 1 else input.scalar
    for length in reversed(input.lengths):
        type = Array(type, length)
    return type
