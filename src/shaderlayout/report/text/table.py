"""A shader as the tables that `show` prints."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from shaderlayout.codegen.hlsl.words import is_word_buffer
from shaderlayout.diagnostics.wording import counted
from shaderlayout.report.text.styled import Line, Text, columns
from shaderlayout.shader.binding import Bound
from shaderlayout.shader.block import Block
from shaderlayout.shader.entry_point import EntryPoint, Slot, Tessellation
from shaderlayout.shader.languages import LANGUAGES
from shaderlayout.shader.members import MemberInfo, Padding
from shaderlayout.shader.resource import DECLARES_NO_LAYOUT, Resource
from shaderlayout.shader.shader import Shader
from shaderlayout.shader.vulkan import device_requirements
from shaderlayout.types.declared import Struct, peel_arrays
from shaderlayout.types.layouts import Layout, MatrixLayout, runtime_array
from shaderlayout.types.spelling import subscripts

_HEADING, _NAME, _TYPE, _QUIET, _PADDING = "dim", "bold", "cyan", "dim", "yellow"
_REASON_WIDTH = 72
_REACHED_BY = {
    "raw_buffer": "in a raw buffer",
    "descriptor_heap": "from the descriptor heap",
    "address": "at a device address",
}


def title_line(shader: Shader) -> Line:
    return [
        Text(shader.path, "bold underline"),
        Text(f" ({shader.language}, {shader.api})", _QUIET),
    ]


def block_heading(block: Block, remarks: Sequence[str] = ()) -> Line:
    place = [_REACHED_BY[block.reached_by]] if block.reached_by else binding_words(block)
    facts = [rules_words(block), *place, *remarks]
    names = " ".join(dict.fromkeys(filter(None, (block.name, block.instance)))) or "(unnamed)"
    name = Text(names + subscripts(block.dimensions), _NAME)
    return [Text(f"{block.kind.replace('_', ' ')} "), name, Text(f"  {', '.join(facts)}", _QUIET)]


def rules_words(block: Block) -> str:
    return block.rules or ("offsets as stated" if block.known_layout else "as declared")


def why_no_layout(block: Block) -> str:
    return "each driver chooses these offsets" if block.rules else "no rule set was chosen"


def vulkan_lines(block: Block, api: str) -> list[Line]:
    """Which rule sets a binary's block fits, and what a block needs of a Vulkan device."""
    lines: list[Line] = []
    if LANGUAGES[block.language].is_binary:
        fits = ", ".join(block.fits) or "no rule set without explicit offsets"
        lines.append([Text(f"  fits {fits}", _QUIET)])
    if api == "vulkan" and block.known_layout is not None:
        found = device_requirements(block)
        for feature, extension in zip(found.features, found.extensions, strict=True):
            lines.append([Text(f"  needs {feature} ({extension})", _PADDING)])
        if not found.valid:
            lines.append([Text("  not valid in Vulkan, whatever its features", _PADDING)])
    return lines


def binding_words(bound: Bound) -> list[str]:
    if bound.register:
        number = "?" if bound.binding is None else bound.binding
        register = f"register {bound.register}{number}"
        return [register, f"space {bound.set}"] if bound.set else [register]
    pairs = (("set", bound.set), ("binding", bound.binding))
    return [f"{label} {number}" for label, number in pairs if number is not None]


def block_table(block: Block, explain: bool = False) -> list[Line]:
    if block.known_layout is None:
        return _table_without_layout(block)
    root = block.root
    is_plain_struct = root.children and not root.levels
    rows = [_headings("offset", "size", "align", "member", "type", "")]
    for item in root.contents() if is_plain_struct else [root]:
        rows += _rows(item, "", explain)
    facts = [totals(block)]
    if block.depends_on:
        facts.append(f"depends on {', '.join(block.depends_on)}")
    if is_word_buffer(block.known_layout, block.language):
        facts.append(f"raw words: it {DECLARES_NO_LAYOUT}")
    return [*columns(rows, right=(0, 1, 2)), *([Text(f"  {fact}", _QUIET)] for fact in facts)]


def _headings(*names: str) -> Line:
    return [Text(name, _HEADING) for name in names]


def _rows(item: MemberInfo | Padding, indent: str, explain: bool) -> Iterator[Line]:
    if isinstance(item, Padding):
        cells = (str(item.start), str(item.size), "", f"{indent}(padding)")
        yield [Text(cell, _PADDING) for cell in cells]
        yield from _reason_rows([str(item.reason)] if explain else [], indent)
        return
    member = item.member
    yield [
        Text(str(item.start)),
        Text("..." if item.levels and item.levels[0].length is None else str(member.size)),
        Text(str(member.align), _QUIET),
        Text(indent + member_label(item), _NAME),
        Text(item.type_name, _TYPE),
        Text(", ".join(stride_words(item)), _QUIET),
    ]
    yield from _reason_rows([str(each) for each in item.inner_reasons] if explain else [], indent)
    for inner in item.contents():
        yield from _rows(inner, indent + "  ", explain)


def _reason_rows(reasons: list[str], indent: str) -> Iterator[Line]:
    for reason in reasons:
        from textwrap import wrap  # Only `--explain` has reasons.

        for line in wrap(reason, _REASON_WIDTH, initial_indent="^ ", subsequent_indent="  "):
            yield [Text(""), Text(""), Text(""), Text(indent + line, "italic")]


def member_label(node: MemberInfo) -> str:
    return node.name or ("(base)" if node.member.base else "(unnamed)")


def stride_words(node: MemberInfo) -> list[str]:
    """A member's strides and bit range, in words."""
    found = []
    if node.levels:
        found.append("stride " + " and ".join(str(level.stride) for level in node.levels))
    if isinstance(node.element, MatrixLayout):
        found.append(f"{node.element.major}s {node.element.stride} apart")
    if bits := node.member.bits:
        found.append(f"bits {bits.offset} to {bits.offset + bits.width - 1}")
    return found


def totals(block: Block) -> str:
    """A block's size and padding, in words."""
    words = layout_totals(block.layout, block.size)
    if block.kind == "push_constant":
        words += "; range: offset {}, size {}".format(*block.range)
    if block.pointer_stride:
        step = "`sizeof` gives" if block.reached_by else "a pointer to it steps by"
        words += f"; {step} {block.pointer_stride}"
    return words


def layout_totals(layout: Layout, size: int) -> str:
    def with_padding(size: int, data: int) -> str:
        padding = max(0, size - data)
        share = f"{padding} of padding ({100 * padding // size}%)" if padding else "no padding"
        return f"{counted(size, 'byte')}, {share}"

    fixed = with_padding(size, layout.data_size)
    if found := runtime_array(layout):
        each = f"each element {with_padding(found[1].stride, found[1].element.data_size)}"
        return f"{fixed}; then {each}" if size else each
    return fixed


def _table_without_layout(block: Block) -> list[Line]:
    rows = [_headings("offset", "member", "type")]
    members = [(block.name, block.declared, block.declaration)]
    if isinstance(block.declared, Struct):
        pairs = zip(block.declared.fields, block.declaration.members, strict=True)
        members = [(field.name, field.type, declaration) for field, declaration in pairs]
    for name, type, declaration in members:
        type_name = declaration.type_name + subscripts(peel_arrays(type)[1])
        rows.append([Text("?"), Text(name, _NAME), Text(type_name, _TYPE)])
    return [*columns(rows, right=(0,)), [Text(f"  {why_no_layout(block)}", _PADDING)]]


def _resource_words(resource: Resource) -> list[str]:
    words = [resource.kind.replace("_", " "), *binding_words(resource)]
    return [*words, DECLARES_NO_LAYOUT] if resource.kind == "raw_buffer" else words


def interface_sections(shader: Shader) -> Iterator[list[Line]]:
    """The tables of a shader's resources, constants and entry points."""
    if shader.resources:
        rows = [
            [
                Text(resource.name + subscripts(resource.dimensions), _NAME),
                Text(resource.type_name, _TYPE),
                Text(", ".join(_resource_words(resource)), _QUIET),
            ]
            for resource in shader.resources
        ]
        yield [[Text("resources")], *columns(rows)]
    if shader.constants:
        rows = [
            [
                Text(constant.name, _NAME),
                Text(constant.scalar, _TYPE),
                Text("no value" if constant.value is None else f"= {constant.value}".lower()),
                Text("" if constant.id is None else f"id {constant.id}", _QUIET),
            ]
            for constant in shader.constants
        ]
        yield [[Text("specialization constants")], *columns(rows)]
    for entry in shader.entry_points:
        yield _entry_point_table(entry)
    if shader.root_signatures:
        from shaderlayout.report.text.root_signature import root_signature_table

        yield from map(root_signature_table, shader.root_signatures)


def tessellation_words(modes: Tessellation) -> list[str]:
    points = modes.control_points and counted(modes.control_points, "control point")
    words = (modes.patch_kind, modes.partition, modes.winding, points)
    return [word for word in (*words, "point mode" if modes.point_mode else None) if word]


def _entry_point_table(entry: EntryPoint) -> list[Line]:
    facts = []
    if entry.workgroup_size:
        facts.append("workgroup size " + " x ".join(map(str, entry.workgroup_size)))
    if entry.tessellation:
        facts += tessellation_words(entry.tessellation)
    heading = [
        Text(f"{entry.stage} "),
        Text(entry.name, _NAME),
        Text(f"  {', '.join(facts)}", _QUIET),
    ]
    rows = [_slot_row("in", slot) for slot in entry.inputs]
    rows += [_slot_row("out", slot) for slot in entry.outputs]
    if not rows:
        return [heading]
    return [heading, *columns([_headings("", "location", "name", "type", ""), *rows], right=(1,))]


def slot_location(slot: Slot) -> str:
    """A slot's location and component, as in `1.2`, or nothing if it has no location."""
    if slot.location is None:
        return ""
    return f"{slot.location}.{slot.component}" if slot.component else str(slot.location)


def slot_type(slot: Slot) -> str:
    return slot.scalar + (f"x{slot.width}" if slot.width > 1 else "")


def _slot_row(direction: str, slot: Slot) -> Line:
    xfb = slot.xfb
    facts = (
        slot.builtin and f"built-in {slot.builtin}",
        slot.semantic,
        slot.patch and "per patch",
        slot.per_primitive and "per primitive",
        slot.index and f"index {slot.index}",
        slot.interpolation,
        slot.sampling,
        xfb and f"xfb buffer {xfb.buffer}, offset {xfb.offset}, stride {xfb.stride}",
        slot.used is False and "unused",
    )
    return [
        Text(direction),
        Text(slot_location(slot) or ("-" if slot.builtin else "?")),
        Text(slot.name, _NAME),
        Text(slot_type(slot), _TYPE),
        Text(", ".join(str(fact) for fact in facts if fact), _QUIET),
    ]
