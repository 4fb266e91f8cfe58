"""Direct3D's registers, which belong to each stage.

Direct3D 11 binds resources stage by stage, and Direct3D 12 by `ShaderVisibility`. So two stages may
have different buffers at `b0`, and only two resources of one stage can conflict.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from math import inf

from shaderlayout.analysis.link.blocks import StageBlock, find_moved_member
from shaderlayout.analysis.link.stage import (
    LinkedStage,
    Use,
    finding_between,
    neighbours,
    used_descriptors,
)
from shaderlayout.analysis.root_signatures import check_entry_point, signatures_of
from shaderlayout.diagnostics import Diagnostic, codes
from shaderlayout.shader.block import Block
from shaderlayout.shader.root_signature import VISIBILITIES

_GLOBALS = "$Globals"


def split_by_declaration(uses: list[Use]) -> list[list[Use]]:
    """The uses of one register, in groups that have the same name and declaration."""
    groups: defaultdict[object, list[Use]] = defaultdict(list)
    for use in uses:
        groups[use.name, use.declaration].append(use)
    return list(groups.values())


def moved_members(uses: list[Use]) -> Iterator[Diagnostic]:
    """Warnings for blocks that share a register and a name, and place a member differently."""
    by_name: dict[str, StageBlock] = {}
    for use, *_ in split_by_declaration(uses):
        if not isinstance(use.bound, Block) or use.name == _GLOBALS:
            continue
        later = StageBlock(use.stage, use.bound)
        earlier = by_name.setdefault(use.name, later)
        if earlier is not later and (found := find_moved_member(earlier, later, f"`{use.name}`")):
            hint = "this is right only if each stage gets a buffer of its own"
            yield replace(found, severity="warning", code=codes.MEMBER_ORDER, help=hint)


def missing_position(stages: Sequence[LinkedStage]) -> Iterator[Diagnostic]:
    """An error if the stage before a pixel shader gives the rasterizer no position."""
    for writer, reader in neighbours(stages):
        if reader.stage == "fragment" and not writer.writes_position:
            message = f"{writer} has no `SV_Position` output, so nothing is rasterized"
            hint = None
            if any(slot.semantic == "POSITION0" for slot in writer.entry_point.outputs):
                hint = "since Direct3D 10, `POSITION` is an ordinary semantic: write `SV_Position`"
            yield Diagnostic("error", codes.MISSING_POSITION, message, writer.span, help=hint)


def check_root_signatures(stages: Sequence[LinkedStage]) -> Iterator[Diagnostic]:
    """Hold each stage against its root signature, or else that of another graphics stage."""
    for shader in {id(each.shader): each.shader for each in stages}.values():
        for found in shader.diagnostics:
            if found.code == codes.INVALID_ROOT_SIGNATURE:
                yield replace(found, severity="error")
    graphics = [each for each in stages if each.stage in VISIBILITIES]
    shared = [(stage, each) for stage in graphics for each in signatures_of(*stage)]
    for (first, one), (second, other) in pairwise(shared):
        if one != other:
            message = f"{first} and {second} have different root signatures"
            hint = "this is right only if the program gives the pipeline a root signature itself"
            found = finding_between(first.span, second.span, codes.ROOT_SIGNATURES_DIFFER, message)
            yield replace(found, severity="warning", help=hint)
    for stage in stages:
        borrowed = [each for _, each in shared[:1]] if stage in graphics else []
        yield from check_entry_point(*stage, signatures_of(*stage) or borrowed)


def register_overlaps(stage: LinkedStage) -> Iterator[Diagnostic]:
    """An error for each resource that shares a register with another that the stage uses."""
    numbered = [each for each in used_descriptors(stage) if each.binding is not None]
    furthest: dict[tuple[str | None, int], tuple[float, Use]] = {}
    for bound in sorted(numbered, key=lambda each: each.binding or 0):
        use, start = Use(stage, bound), bound.binding or 0
        space, own_end = (bound.register, bound.set or 0), start + (bound.count or inf)
        end, owner = furthest.get(space, (0, use))
        if start < end:
            message = (
                f"{stage} uses both `{owner.name}` and `{use.name}` at {use.place('direct3d')}"
            )
            yield finding_between(owner.span, use.span, codes.BINDING_CONFLICT, message)
        if own_end > end:
            furthest[space] = own_end, use
