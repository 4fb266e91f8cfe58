"""The pipeline layout: the bindings and push constants of all stages, and their conflicts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import inf

from shaderlayout.analysis.link import direct3d, opengl
from shaderlayout.analysis.link.blocks import StageBlock, compare_blocks
from shaderlayout.analysis.link.descriptors import Binding, can_share, describe
from shaderlayout.analysis.link.stage import (
    LinkedStage,
    Use,
    finding_between,
    used_blocks,
    used_descriptors,
)
from shaderlayout.diagnostics import Code, Diagnostic, Severity, codes
from shaderlayout.shader.block import Block
from shaderlayout.shader.languages import Api
from shaderlayout.shader.resource import Image, Resource
from shaderlayout.shader.stages import Stage
from shaderlayout.types.numbers import round_up


def _conflicts(uses: list[Use], api: Api) -> Iterator[Diagnostic]:
    """The findings among the declarations on one binding, which are in the order of the stages."""
    first = uses[0]
    for use in uses[1:]:
        if not can_share({first.descriptor_kind(api), use.descriptor_kind(api)}, api):
            yield _mismatch(first, use, api, _severity(first, use, api))
            return
    by_stage: defaultdict[object, list[Use]] = defaultdict(list)
    for use in uses:
        # An OpenGL program cannot draw with samplers of two types on one unit, even in one stage.
        is_opengl_sampler = api == "opengl" and use.bound.kind == "combined_sampler"
        by_stage[id(use.bound) if is_opengl_sampler else None, id(use.stage)].append(use)
    distinct: dict[object, list[Use]] = {}
    for later in by_stage.values():
        own = tuple(use.declaration for use in later)
        by_code: dict[str, Diagnostic] = {}
        for key, earlier in distinct.items():
            for finding in _between_stages(earlier, later, api) if key != own else ():
                by_code.setdefault(finding.code, finding)
        yield from by_code.values()
        distinct.setdefault(own, later)


def _between_stages(earlier: list[Use], later: list[Use], api: Api) -> list[Diagnostic]:
    """The findings of the pair that agrees best: a stage may view a descriptor in several ways."""
    typed = [[use for use in uses if use.bound.kind != "sampler"] for uses in (earlier, later)]
    firsts, seconds = typed if all(typed) else (earlier, later)
    verdicts = (list(_compare(first, second, api)) for first in firsts for second in seconds)
    return min(verdicts, key=lambda found: (any(e.severity == "error" for e in found), len(found)))


def _compare(first: Use, second: Use, api: Api) -> Iterator[Diagnostic]:
    if api == "opengl" and opengl.are_linked_by_name(first, second):
        return
    one, other = first.bound, second.bound
    if None not in (one.count, other.count) and one.count != other.count:
        of_count: Severity = "error" if api == "webgpu" else "warning"
        yield _mismatch(first, second, api, of_count, codes.DESCRIPTOR_COUNT)
    severity = _severity(first, second, api)
    if api == "webgpu" and (reason := _webgpu_difference(one, other)):
        hint = f"{reason}: WebGPU needs a binding for each"
        yield replace(_mismatch(first, second, api, severity), help=hint)
    elif isinstance(one, Block) and isinstance(other, Block):
        for each in _compare_blocks(
            StageBlock(first.stage, one), StageBlock(second.stage, other), api
        ):
            yield replace(each, severity=severity) if each.severity == "error" else each
    elif isinstance(one, Resource) and isinstance(other, Resource):
        is_other_sampler = api == "opengl" and one.comparison != other.comparison
        if is_other_sampler or not _one_view_suits_both(one.image, other.image):
            yield _mismatch(first, second, api, severity)


def _compare_blocks(first: StageBlock, second: StageBlock, api: Api) -> list[Diagnostic]:
    place = Use(first.stage, first.block).place(api)
    buffer = place if first.block.binding is None else f"the block at {place}"
    found = compare_blocks(first, second, buffer)
    if api != "webgpu" or any(each.severity == "error" for each in found):
        return found
    sizes = first.block.min_binding_size, second.block.min_binding_size
    if sizes[0] == sizes[1]:
        return found
    message = (
        f"{buffer} needs {sizes[0]} bytes in {first.stage} and {sizes[1]} in {second.stage}, "
        'so wgpu cannot derive an "auto" layout'
    )
    hint = "declare it once; or create the layout yourself, and give `--ignore partial-block`"
    others = [each for each in found if each.code != codes.PARTIAL_BLOCK]
    return [*others, finding_between(first.span, second.span, codes.PARTIAL_BLOCK, message, hint)]


def _one_view_suits_both(first: Image | None, second: Image | None) -> bool:
    """Whether one image view meets both requirements. What a shader leaves open suits any."""
    if first is None or second is None:
        return True
    shapes = {(each.dimension, each.arrayed, each.multisampled) for each in (first, second)}
    texels, formats = {first.texel, second.texel} - {None}, {first.format, second.format} - {None}
    return len(shapes) == 1 and len(texels) < 2 and len(formats) < 2


def _webgpu_difference(first: Block | Resource, second: Block | Resource) -> str | None:
    """A difference in what a bind group layout fixes for all stages, and other APIs do not."""
    if (first.access == "read") != (second.access == "read"):
        return "one only reads it and one may write it"
    if not (isinstance(first, Resource) and isinstance(second, Resource)):
        return None
    if first.comparison != second.comparison:
        return "only one compares"
    if first.image and second.image and first.image.depth != second.image.depth:
        return "only one is a depth texture"
    if first.access != second.access:
        return "their access modes differ"
    return None


def _severity(first: Use, second: Use, api: Api) -> Severity:
    """The severity of a mismatch. The descriptors in Vulkan's unbounded arrays may differ."""
    is_bindless = api == "vulkan" and first.bound.count is None and second.bound.count is None
    return "warning" if is_bindless else "error"


def _mismatch(
    first: Use, second: Use, api: Api, severity: Severity, code: Code = codes.BINDING_MISMATCH
) -> Diagnostic:
    message = f"{first.place(api)} is {first}, but {second}"
    return replace(finding_between(first.span, second.span, code, message), severity=severity)


# OpenGL numbers texture units, image units and each other kind of binding apart.
_OPENGL_UNITS = {
    **dict.fromkeys(("combined_sampler", "uniform_texel_buffer"), "texture"),
    **dict.fromkeys(("storage_image", "storage_texel_buffer"), "image"),
}


def merge_bindings(
    stages: Sequence[LinkedStage], api: Api
) -> tuple[list[Binding], list[Diagnostic]]:
    """The bindings of all stages in order, and the conflicts among those that share one."""
    bindings: list[Binding] = []
    findings: list[Diagnostic] = []
    for uses in _by_place(stages, api):
        if api == "direct3d":
            bindings += (describe(each, api) for each in direct3d.split_by_declaration(uses))
            findings += direct3d.moved_members(uses)
        else:
            bindings.append(describe(uses, api))
            findings += _conflicts(uses, api)
    return bindings, findings


def _by_place(stages: Sequence[LinkedStage], api: Api) -> Iterator[list[Use]]:
    uses = [Use(stage, bound) for stage in stages for bound in used_descriptors(stage)]
    # In OpenGL, a declaration with no binding takes the one that another stage gives its name.
    stated = {
        (each.bound.kind, each.name): each.bound.binding
        for each in reversed(uses)
        if api == "opengl" and each.name and each.bound.binding is not None
    }
    groups: defaultdict[tuple[int, str, float, str], list[Use]] = defaultdict(list)
    for use in uses:
        bound, kind = use.bound, use.descriptor_kind(api)
        number = stated.get((bound.kind, use.name)) if bound.binding is None else bound.binding
        numberings = {"opengl": _OPENGL_UNITS.get(kind, kind), "direct3d": bound.register}
        # Those with no number come last, and share a binding only if they share a name.
        rank, name = (inf, bound.name) if number is None else (number, "")
        groups[bound.set or 0, numberings.get(api) or "", rank, name].append(use)
    return (groups[place] for place in sorted(groups))


_WORD = 4


@dataclass(frozen=True, kw_only=True)
class PushConstantRange:
    """A range as `VkPushConstantRange` needs it: in whole words, with no stage in two ranges."""

    offset: int
    size: int
    stages: tuple[Stage, ...]


def merge_push_constants(
    stages: Sequence[LinkedStage], api: Api
) -> tuple[list[PushConstantRange], list[Diagnostic]]:
    """The ranges, and the findings where two stages declare different data at one byte."""
    blocks = [
        StageBlock(stage, each) for stage in stages for each in used_blocks(stage, "push_constant")
    ]
    findings: list[Diagnostic] = []
    distinct: dict[object, StageBlock] = {}
    for later in blocks:
        for earlier in distinct.values():
            if earlier.stage is not later.stage:
                findings += compare_blocks(earlier, later, "the push constants")
        distinct.setdefault(Use(later.stage, later.block).declaration, later)
    return _ranges(blocks, api), findings


def _ranges(blocks: Sequence[StageBlock], api: Api) -> list[PushConstantRange]:
    extents: dict[Stage, tuple[int, int]] = {}
    for each in blocks:
        # WebGPU's `immediateSize` must hold the whole type, with the padding at its end.
        start, size = (0, each.block.size) if api == "webgpu" else each.block.range
        if size:
            start, end = start - start % _WORD, round_up(start + size, _WORD)
            known = extents.get(each.stage.stage, (start, end))
            extents[each.stage.stage] = min(start, known[0]), max(end, known[1])
    return [
        PushConstantRange(
            offset=start,
            size=end - start,
            stages=tuple(stage for stage, own in extents.items() if own == (start, end)),
        )
        for start, end in sorted(set(extents.values()))
    ]
