"""Linking: all the checks between stages, and their result."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from shaderlayout.analysis.link import direct3d, opengl, webgpu
from shaderlayout.analysis.link.bindings import (
    PushConstantRange,
    merge_bindings,
    merge_push_constants,
)
from shaderlayout.analysis.link.blocks import check_payload
from shaderlayout.analysis.link.descriptors import Binding, binding_named
from shaderlayout.analysis.link.interfaces import Connection, check_interface, connections
from shaderlayout.analysis.link.stage import (
    LinkedStage,
    in_pipeline_order,
    missing_stages,
    neighbours,
)
from shaderlayout.analysis.link.tessellation import check_primitives, merge_modes
from shaderlayout.analysis.link.webgpu_layout import Entry, bind_group_layouts
from shaderlayout.diagnostics import Diagnostic, UsageError, codes
from shaderlayout.shader.entry_point import Tessellation
from shaderlayout.shader.languages import Api
from shaderlayout.types.notebook_display import PrintedReport


@dataclass(frozen=True, kw_only=True)
class Pipeline(PrintedReport):
    """The stages in their order, what their pipeline layout needs, and what does not fit."""

    api: Api
    stages: tuple[LinkedStage, ...]
    bindings: tuple[Binding, ...]
    push_constants: tuple[PushConstantRange, ...]
    tessellation: Tessellation | None
    diagnostics: tuple[Diagnostic, ...]

    @property
    def ok(self) -> bool:
        return not any(each.severity == "error" for each in self.diagnostics)

    def binding(self, name: str, stage: str | None = None) -> Binding:
        """The binding of a resource or a block, by its name or its instance name."""
        return binding_named(self.bindings, name, stage)

    def for_wgpu(
        self, *, dynamic: Iterable[str] = (), unfilterable: Iterable[str] = ()
    ) -> list[list[Entry]]:
        """For each bind group from 0, the `entries` of wgpu-py's `create_bind_group_layout`.

        `dynamic` names the buffers that are bound with a dynamic offset. `unfilterable` names the
        textures whose format cannot be filtered, which makes their samplers `non-filtering`.
        """
        return bind_group_layouts(
            self.bindings, self.api, dynamic=dynamic, unfilterable=unfilterable
        )

    def connections(self) -> Iterator[tuple[LinkedStage, LinkedStage, list[Connection]]]:
        """Each stage with the one that reads its outputs, and the slots that pass between them."""
        for writer, reader in neighbours(self.stages):
            yield writer, reader, connections(writer, reader, self.api)


def link_stages(unordered: Iterable[LinkedStage], *, is_whole_file: bool = False) -> Pipeline:
    """Put the stages in order, run every check, and merge their pipeline layout.

    Stages that were named together must share a layout. Those that merely stand in one file need
    not: if they cannot, each compute stage has the layout of its own pipeline.
    """
    stages = in_pipeline_order(unordered)
    api = _common_api(stages)
    findings = list(missing_stages(stages, api))
    for writer, reader in neighbours(stages):
        findings += check_interface(writer, reader, api)
    findings += _api_findings(stages, api)
    tessellation, of_modes = merge_modes(stages)
    findings += check_primitives(stages, tessellation, api)
    findings += check_payload(stages, api)
    bindings, ranges, of_layouts = _layouts([stages], api)
    if is_whole_file and any(each.severity == "error" for each in of_layouts):
        kernels = [[each] for each in stages if each.stage == "compute"]
        others = [each for each in stages if each.stage != "compute"]
        bindings, ranges, of_layouts = _layouts([others, *kernels], api)
    return Pipeline(
        api=api,
        stages=tuple(stages),
        bindings=tuple(bindings),
        push_constants=tuple(ranges),
        tessellation=tessellation,
        diagnostics=(*findings, *of_modes, *of_layouts),
    )


def _layouts(
    pipelines: Iterable[Sequence[LinkedStage]], api: Api
) -> tuple[list[Binding], list[PushConstantRange], list[Diagnostic]]:
    """The bindings, push constant ranges and conflicts of each pipeline, one after another."""
    bindings: list[Binding] = []
    ranges: list[PushConstantRange] = []
    findings: list[Diagnostic] = []
    for stages in pipelines:
        own_bindings, of_bindings = merge_bindings(stages, api)
        own_ranges, of_ranges = merge_push_constants(stages, api)
        bindings += own_bindings
        ranges += own_ranges
        findings += (*of_bindings, *of_ranges)
    return bindings, ranges, findings


def _api_findings(stages: Sequence[LinkedStage], api: Api) -> Iterator[Diagnostic]:
    """The faults that only one API or one language has."""
    if api == "opengl":
        yield from opengl.check_program(stages)
    elif api == "direct3d":
        yield from direct3d.missing_position(stages)
        yield from direct3d.check_root_signatures(stages)
    yield from opengl.check_uniforms(stages, are_blocks_linked=api == "opengl")
    for shader in {id(each.shader): each.shader for each in stages}.values():
        yield from webgpu.binding_conflicts(shader)
    for stage in stages:
        if api == "direct3d":
            yield from direct3d.register_overlaps(stage)
        elif api == "webgpu" and stage.stage == "vertex":
            yield from webgpu.check_vertex_stage(stage)


def _common_api(stages: Sequence[LinkedStage]) -> Api:
    """The API that the stages were read for. Those read for different ones meet as SPIR-V."""
    if not stages:
        raise UsageError(codes.INVALID_PIPELINE, "there are no stages to link")
    apis = {each.shader.api for each in stages}
    if len(apis) == 1:
        return stages[0].shader.api
    for stage in stages:
        if stage.shader.api == "direct3d":
            message = f"{stage} was read for Direct3D, and the others were not"
            raise UsageError(
                codes.INVALID_PIPELINE, message, stage.span, help="read it with `-spirv`"
            )
    is_one_program = all(each.language.is_linked_by_name for each in stages)
    return "opengl" if is_one_program else "vulkan"
