"""A linked pipeline as plain data. Two readings give equal records if they give the same code."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from shaderlayout.diagnostics import Span, UsageError, codes
from shaderlayout.shader.specialization import Constant
from shaderlayout.shader.stages import Stage
from shaderlayout.shader.vertex_layout import VertexLayout


class StageCode(NamedTuple):
    """An entry point.

    suffix   tells it from the pipeline's other stages of its kind, if there are any.
    heaps    the descriptor heaps that it indexes directly.
    buffers  the vertex buffers that feed it, in the order of their slots.
    """

    stage: Stage
    entry_point: str
    file_name: str
    suffix: str
    constants: tuple[Constant, ...]
    heaps: tuple[str, ...]
    buffers: tuple[VertexLayout, ...]

    @property
    def label(self) -> str:
        """The words for it in a name."""
        return f"{self.stage}_{self.suffix}" if self.suffix else self.stage


@dataclass(frozen=True, kw_only=True)
class Descriptor:
    """A binding, with the user's choices for it.

    count           `None` for an unbounded array.
    size            that of its block, if it has one.
    webgpu_entry    its bind group layout entry, with wgpu-py's keys, if the API is WebGPU's.
    subject         its declaration in words, for an error.
    """

    name: str
    set: int
    binding: int
    register: str | None
    kind: str
    count: int | None
    size: int | None
    stages: tuple[Stage, ...]
    is_dynamic: bool
    is_root_constants: bool
    webgpu_entry: dict[str, Any]
    subject: str = field(compare=False)
    span: Span = field(compare=False)

    def refusal(self, problem: str, hint: str | None = None) -> UsageError:
        message = f"{self.subject} {problem}"
        return UsageError(codes.INEXPRESSIBLE_BINDING, message, self.span, help=hint)


class PushRange(NamedTuple):
    offset: int
    size: int
    stages: tuple[Stage, ...]


class PipelineCode(NamedTuple):
    """Stages that share one pipeline layout. With `has_root_signature`, their source states it.

    `shader_types` are the names of the shaders' own structs, which the pipeline's must leave alone.
    """

    name: str
    stages: tuple[StageCode, ...]
    descriptors: tuple[Descriptor, ...]
    push_ranges: tuple[PushRange, ...]
    has_root_signature: bool
    shader_types: Container[str] = ()

    @property
    def sets(self) -> list[list[Descriptor]]:
        """The descriptors of each set from 0. A set that no stage uses is empty."""
        count = max((each.set + 1 for each in self.descriptors), default=0)
        return [[each for each in self.descriptors if each.set == set] for set in range(count)]

    @property
    def push_size(self) -> int:
        return max((each.offset + each.size for each in self.push_ranges), default=0)

    @property
    def vertex_stages(self) -> list[StageCode]:
        return [each for each in self.stages if each.stage == "vertex"]

    def resource_places(self) -> Iterator[tuple[str, int]]:
        """A name and a value for each resource's set and binding. Blocks have constants already."""
        for each in self.descriptors:
            if each.size is None and each.name:
                yield f"{each.name}_set", each.set
                yield f"{each.name}_binding", each.binding
