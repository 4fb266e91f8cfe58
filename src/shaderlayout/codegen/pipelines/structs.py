"""The structs that a pipeline's tables refer to, as blocks that any host target can declare."""

from collections.abc import Iterator

from shaderlayout.codegen.names import pascal
from shaderlayout.codegen.pipelines.records import PipelineCode, StageCode
from shaderlayout.codegen.plan.document import Document
from shaderlayout.codegen.plan.types import TargetStruct
from shaderlayout.shader.block import Block
from shaderlayout.shader.declaration import default_declaration
from shaderlayout.shader.specialization import Constant
from shaderlayout.shader.vertex_layout import PlacedInput, VertexLayout
from shaderlayout.types.declared import Scalar
from shaderlayout.types.layouts import (
    ArrayLayout,
    Layout,
    MatrixLayout,
    Member,
    ScalarLayout,
    StructLayout,
    VectorLayout,
)


def pipeline_blocks(pipeline: PipelineCode, api: str, language: str) -> Iterator[Block]:
    """A block for each struct of the pipeline. Comments spell their types as `language` does."""
    for stage in pipeline.stages:
        layouts = [vertex_struct(pipeline, stage, buffer) for buffer in stage.buffers]
        if api == "vulkan" and numbered_constants(stage):
            layouts.append(constants_struct(pipeline, stage))
        for layout in layouts:
            yield Block(
                name=layout.name,
                kind="struct",
                language=language,
                rules=None,
                declared=layout.bare,
                declaration=default_declaration(layout.bare, language),
                derivation=None,
                known_layout=layout,
            )


def planned(document: Document, layout: StructLayout) -> TargetStruct:
    """The target's struct for one of these layouts. It has a field for each member, in order."""
    return next(each.struct for each in document.buffers if each.block.layout is layout)


def _name(pipeline: PipelineCode, *words: str) -> str:
    name = pascal("_".join([pipeline.name, *words]))
    while name in pipeline.shader_types:
        name += "Data"
    return name


def vertex_struct(pipeline: PipelineCode, stage: StageCode, buffer: VertexLayout) -> StructLayout:
    name = _name(pipeline, stage.suffix, "instance" if buffer.per_instance else "vertex")
    members = (Member(each.name, _stored(each), each.offset) for each in buffer.inputs)
    return StructLayout(name, members, size=buffer.stride)


def _stored(placed: PlacedInput) -> Layout:
    format, lengths = placed.format, list(placed.input.lengths)
    layout: Layout = ScalarLayout(format.stored)
    if format.width > 1 and not format.is_packed:
        layout = VectorLayout(format.stored, format.width)
        if (major := placed.input.slots[0].matrix) and format.family == "float":
            shape = format.width, lengths.pop()
            rows, columns = shape if major == "column" else reversed(shape)
            layout = MatrixLayout(
                format.stored, rows=rows, columns=columns, stride=format.size, major=major
            )
    for length in reversed(lengths):
        layout = ArrayLayout(layout, length)
    return layout


def numbered_constants(stage: StageCode) -> list[Constant]:
    """One constant for each id. The widest come first, so that no padding lies between them."""
    by_id: dict[int, Constant] = {}
    for each in stage.constants:
        if each.id is not None and (each.id not in by_id or each.name):
            by_id[each.id] = each
    return sorted(by_id.values(), key=lambda each: (-_constant_layout(each).size, each.id))


def constants_struct(pipeline: PipelineCode, stage: StageCode) -> StructLayout:
    members, end = [], 0
    for each in numbered_constants(stage):
        members.append(Member(each.name or f"constant{each.id}", _constant_layout(each), end))
        end += members[-1].size
    return StructLayout(_name(pipeline, stage.label, "constants"), members)


def _constant_layout(constant: Constant) -> ScalarLayout:
    """How Vulkan takes a constant's value. A bool is a `VkBool32`."""
    scalar = Scalar(constant.scalar)
    return ScalarLayout(scalar, size=4 if scalar.kind == "bool" else None)
