"""What the stages that share a binding need of its descriptor, in no one API's terms."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeVar

from shaderlayout.analysis.link.stage import Use
from shaderlayout.diagnostics import NotFoundError, codes
from shaderlayout.diagnostics.wording import choices_hint, listed
from shaderlayout.shader.binding import Access
from shaderlayout.shader.block import Block
from shaderlayout.shader.images import webgpu_format
from shaderlayout.shader.languages import Api
from shaderlayout.shader.resource import Image, Resource, Texel
from shaderlayout.shader.stages import Stage

_T = TypeVar("_T")

SampleType = Literal["float", "depth", "sint", "uint", "sint64", "uint64"]
_SAMPLE_TYPES: dict[Texel | None, SampleType] = {
    "float": "float",
    "int": "sint",
    "uint": "uint",
    "int64": "sint64",
    "uint64": "uint64",
}
_COMBINABLE = frozenset(("texture", "sampler", "combined_sampler"))
_WORD = 4


@dataclass(frozen=True, kw_only=True)
class Binding:
    """One descriptor binding. A fact that does not apply, or that no stage states, is `None`.

    size            that of the largest block declared on it, without a runtime array.
    stages          those that use it, which is its visibility.
    min_size        the least buffer that serves every stage. A runtime array counts as one element.
    view_dimension  a `Dimension`, with `-array` after it if the image has layers.
    storage_format  the format that a storage image states, under WebGPU's name for it.
    comparison      it is, or includes, a sampler that compares depths.
    samplers        the names of the samplers that the code may sample this texture with.
    uses            the declarations that it stands for.
    """

    set: int | None
    binding: int | None
    register: str | None
    kind: str
    count: int | None
    size: int | None
    names: tuple[str, ...]
    stages: tuple[Stage, ...]
    access: Access
    min_size: int | None
    view_dimension: str | None
    multisampled: bool
    sample_type: SampleType | None
    storage_format: str | None
    comparison: bool
    samplers: tuple[str, ...]
    uses: tuple[Use, ...] = field(compare=False, repr=False)

    @property
    def all_names(self) -> list[str]:
        """Its `names`, and the instance names of its blocks."""
        instances = (use.bound.instance for use in self.uses if isinstance(use.bound, Block))
        return list(dict.fromkeys((*self.names, *filter(None, instances))))


def can_share(kinds: set[str], api: Api) -> bool:
    """Whether one descriptor can be all these kinds, as Vulkan's combined image sampler can."""
    return len(kinds) == 1 or (api == "vulkan" and kinds <= _COMBINABLE)


def describe(uses: Sequence[Use], api: Api) -> Binding:
    """The binding that serves all these declarations."""
    first = next((use for use in uses if use.bound.binding is not None), uses[0])
    kinds = {use.descriptor_kind(api) for use in uses}
    is_combined = len(kinds) > 1 and can_share(kinds, api)
    counts = [use.bound.count for use in uses]
    blocks = [use.bound for use in uses if isinstance(use.bound, Block)]
    resources = [use.bound for use in uses if isinstance(use.bound, Resource)]
    images = [each.image for each in resources if each.image]
    comparing = [use.bound for use in uses if use.compares]
    is_depth = any(image.depth for image in images) or bool(images and comparing)
    texel = _first_stated(image.texel for image in images)
    format = _first_stated(image.format for image in images)
    return Binding(
        set=first.bound.set,
        binding=first.bound.binding,
        register=first.bound.register if api == "direct3d" else None,
        kind="combined_sampler" if is_combined else first.descriptor_kind(api),
        count=None if None in counts else max(count or 0 for count in counts),
        size=max((block.size for block in blocks if block.known_layout), default=None),
        names=tuple(dict.fromkeys(use.name for use in uses if use.name)),
        stages=tuple(dict.fromkeys(use.stage.stage for use in uses)),
        access=uses[0].bound.access if len({u.bound.access for u in uses}) == 1 else "read_write",
        min_size=max(filter(None, (_min_size(use.bound) for use in uses)), default=None),
        view_dimension=_view_dimension(images[0]) if images else None,
        multisampled=any(image.multisampled for image in images),
        sample_type="depth" if is_depth else _SAMPLE_TYPES.get(texel),
        storage_format=format and webgpu_format(format),
        comparison=any(each.kind != "texture" for each in comparing),
        samplers=tuple(dict.fromkeys(each.name for use in uses for each in use.samplers)),
        uses=tuple(uses),
    )


def _first_stated(values: Iterable[_T | None]) -> _T | None:
    return next(filter(None, values), None)


def _min_size(bound: Block | Resource) -> int | None:
    if isinstance(bound, Block):
        return bound.min_binding_size if bound.known_layout else None
    return _WORD if bound.kind in ("raw_buffer", "counter") else None


def _view_dimension(image: Image) -> str:
    return f"{image.dimension}-array" if image.arrayed else image.dimension


def bindings_named(bindings: Sequence[Binding], name: str) -> list[Binding]:
    """The bindings that have this name in some stage. An `Error` is raised if there is none."""
    if found := [each for each in bindings if name in each.all_names]:
        return found
    hint = choices_hint(str(name), dict.fromkeys(n for each in bindings for n in each.all_names))
    raise NotFoundError(codes.UNKNOWN_RESOURCE, f"no stage uses a binding `{name}`", help=hint)


def binding_named(bindings: Sequence[Binding], name: str, stage: str | None) -> Binding:
    """The one binding that has this name, in this stage if one is given."""
    seen = [each for each in bindings if stage is None or stage in each.stages]
    first, *others = found = bindings_named(seen, name)
    if others:
        stages = dict.fromkeys(stage for each in found for stage in each.stages)
        message = f"{len(found)} bindings are named `{name}`"
        hint = f"give the stage too: {listed(stages, 'or')}" if len(stages) > 1 else None
        raise NotFoundError(codes.AMBIGUOUS_BLOCK, message, others[0].uses[0].span, help=hint)
    return first
