"""Entry points and their stage interfaces."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

from shaderlayout.diagnostics import Span
from shaderlayout.shader.assumptions import Assumption
from shaderlayout.shader.resource import Resource
from shaderlayout.shader.stages import Stage
from shaderlayout.types.declared import Major, Type

_T = TypeVar("_T")

_SEMANTIC_DIGITS = 9
DESCRIPTOR_HEAPS = ("ResourceDescriptorHeap", "SamplerDescriptorHeap")


def split_semantic(text: str) -> tuple[str, int]:
    """The name and the number of an HLSL semantic: `TEXCOORD1` is `TEXCOORD` and 1."""
    number = text[len(text.rstrip("0123456789")) :][-_SEMANTIC_DIGITS:]
    return text.removesuffix(number), int(number or 0)


def sampling_in(qualifiers: Container[str]) -> str | None:
    """The sampling qualifier among a variable's, which GLSL and HLSL spell alike."""
    return next(filter(qualifiers.__contains__, ("sample", "centroid")), None)


class Capture(NamedTuple):
    """Where transform feedback writes a slot. `stride` is that of its whole buffer."""

    buffer: int
    offset: int
    stride: int | None


@dataclass(frozen=True, kw_only=True)
class Slot:
    """The part of an input or output that lies in one location, or one built-in.

    name           the path to this part, such as `lights[1].color`.
    indices        the array and matrix indices that `name` ends with.
    variable       the variable, or the block, that the path starts from.
    location       `None` for a built-in, and where the source leaves it to the linker.
    matrix         it is a `column`, or a `row`, of a matrix; the last index of `name` says which.
    part_of        the array, matrix or wide vector that it is one location of; never a struct.
    in_block       `variable` is an interface block of GLSL source.
    struct         the name of the outermost struct that it lies in, in GLSL source.
    per_vertex     the variable has an outer array level that takes no locations.
    per_primitive  it is declared to hold a value for each primitive of a mesh. No built-in is.
    used           `None` where we cannot be sure.
    index          the blend source of a fragment output.
    sampling       `centroid`, `sample` or WGSL's `either`; `None` for the default.
    omits_sampling WGSL's `@interpolate` names a kind of interpolation and no sampling.
    invariant      it is declared `invariant` in GLSL source.
    semantic       HLSL's, in upper case and with its number, such as `TEXCOORD0`.
    register       the Direct3D signature register and the first component in it.
    """

    name: str
    indices: tuple[int, ...] = ()
    variable: str
    scalar: str
    width: int
    location: int | None = None
    component: int = 0
    matrix: Major | None = None
    part_of: Type | None = None
    in_block: bool = False
    struct: str | None = None
    builtin: str | None = None
    patch: bool = False
    per_vertex: bool = False
    per_primitive: bool = False
    used: bool | None = None
    index: int = 0
    interpolation: str | None = None
    sampling: str | None = None
    omits_sampling: bool = False
    invariant: bool = False
    semantic: str | None = None
    register: tuple[int, int] | None = None
    xfb: Capture | None = None
    span: Span | None = field(default=None, compare=False, repr=False)


class Tessellation(NamedTuple):
    """The tessellation modes that one stage declares. Those that it leaves out are `None`."""

    patch_kind: str | None = None
    winding: str | None = None
    partition: str | None = None
    control_points: int | None = None
    point_mode: bool = False


class Sampling(NamedTuple):
    """A texture and a sampler that the code uses together, as positions in the shader's resources.

    `None` stands for one that could not be traced to its declaration, and so may be any.
    """

    texture: int | None
    sampler: int | None
    compares: bool


class Access(NamedTuple):
    """A use of a block or of a resource by the code, which `position` finds in the shader's list.

    path        what is used, as the code would spell it, such as `draw.tint.y`.
    end         the byte after the last that it reads in a constant buffer, and else 0.
    is_certain  nothing suggests that the compiler may remove it.
    """

    is_block: bool
    position: int
    path: str
    end: int
    uses_counter: bool
    is_certain: bool


class Deferred(Generic[_T]):
    """Facts about code that are found on first use, since few commands need them."""

    def __init__(self, find: Callable[[], list[_T]]) -> None:
        self._find = find

    @cached_property
    def _found(self) -> list[_T]:
        return self._find()

    def __iter__(self) -> Iterator[_T]:
        return iter(self._found)

    def __reduce__(self) -> tuple[type, tuple[list[_T]]]:
        return tuple, (self._found,)


def deferred_samplings(
    resources: Iterable[Resource], find: Callable[[], list[Sampling]]
) -> Iterable[Sampling]:
    """What `find` will give, if the shader has a separate sampler."""
    return Deferred(find) if any(each.kind == "sampler" for each in resources) else ()


@dataclass(frozen=True, kw_only=True)
class EntryPoint:
    """A function at which a stage starts, with its interface.

    used_blocks     positions in the shader's blocks. Any other block is surely unused, and `None`
                    means that any may be used. `used_resources` is the same for resources.
    samplings       how it samples separate textures. `None` means that any pair may be used.
    heaps           those of `DESCRIPTOR_HEAPS` that its HLSL code may index.
    accesses        what its code really uses, in HLSL for Direct3D. `None` elsewhere.
    input_vertices  the vertices of a geometry stage's primitive, or of an HLSL domain's patch.
    payload         the type that a task stage passes to a mesh stage. `None` if none is known.
    alternatives    the entry point under those readings of its shader that change its inputs.
    """

    name: str
    stage: Stage
    inputs: tuple[Slot, ...] = ()
    outputs: tuple[Slot, ...] = ()
    workgroup_size: tuple[int, int, int] | None = None
    tessellation: Tessellation | None = None
    input_vertices: int | None = None
    payload: Type | None = None
    used_blocks: frozenset[int] | None = None
    used_resources: frozenset[int] | None = None
    samplings: Iterable[Sampling] | None = field(default=None, compare=False, repr=False)
    heaps: tuple[str, ...] = ()
    accesses: Iterable[Access] | None = field(default=None, compare=False, repr=False)
    assumptions: tuple[Assumption, ...] = field(default=(), compare=False, repr=False)
    alternatives: Mapping[str, EntryPoint] = field(default_factory=dict, compare=False, repr=False)
    span: Span | None = field(default=None, compare=False, repr=False)
