"""From a pipeline's stages and the user's choices to the records that code is written from."""

import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import Any

from shaderlayout.analysis.link.bindings import merge_bindings, merge_push_constants
from shaderlayout.analysis.link.descriptors import Binding
from shaderlayout.analysis.link.stage import ORDER, LinkedStage
from shaderlayout.analysis.link.webgpu_layout import STAGE_FLAGS, Entry, bind_group_layouts
from shaderlayout.analysis.root_signatures import (
    accesses_by_bound,
    root_descriptor_problem,
    signatures_of,
)
from shaderlayout.codegen.names import disambiguate, identifier
from shaderlayout.codegen.pipelines.records import Descriptor, PipelineCode, PushRange, StageCode
from shaderlayout.diagnostics import Diagnostic, UsageError, codes
from shaderlayout.project.generated_pipelines.grouping import file_stem
from shaderlayout.project.layout_choices import LayoutChoice, Option
from shaderlayout.shader.languages import Api
from shaderlayout.shader.vertex_layout import VertexLayout, tight_layout, vertex_inputs

_LINKED_AS: dict[str, Api] = {
    "wgpu": "webgpu",
    "webgpu": "webgpu",
    "vulkan": "vulkan",
    "direct3d": "direct3d",
}


class Chooser:
    """Finds the choices for one pipeline, and notes which were used and what could be named."""

    def __init__(self, choices: Iterable[LayoutChoice]) -> None:
        # One that names its pipeline comes last, and so overrules one for all.
        self._choices = sorted(choices, key=lambda each: bool(each.pipeline))
        self.used: set[LayoutChoice] = set()
        self.offered: dict[tuple[Option, str], None] = {}

    def take(self, option: Option, names: Collection[str]) -> dict[str, Any]:
        """The value of each of these names that has the option."""
        self.offered |= dict.fromkeys((option, name) for name in names)
        own = (each for each in self._choices if each.option == option)
        found = [(each, name) for each in own for name in names if fnmatchcase(name, each.name)]
        self.used.update(each for each, _ in found)
        return {name: each.value for each, name in found}


def describe_pipeline(
    name: str, stages: Sequence[LinkedStage], api: str, chooser: Chooser
) -> PipelineCode:
    """The pipeline's records. An `Error` names what the API cannot express."""
    stages = sorted(stages, key=lambda each: ORDER.index(each.stage))
    for stage in stages:
        _require_suitable(stage, api)
    has_signature = api == "direct3d" and any(signatures_of(*stage) for stage in stages)
    bindings, findings = merge_bindings([] if has_signature else stages, _LINKED_AS[api])
    _require_one_layout(name, findings, len(stages))
    ranges, _ = merge_push_constants(stages, _LINKED_AS[api])
    suffixes = _suffixes(stages)
    return PipelineCode(
        name,
        tuple(_stage(each, suffixes[at], api, chooser) for at, each in enumerate(stages)),
        tuple(_descriptors(bindings, api, chooser)),
        tuple(PushRange(each.offset, each.size, each.stages) for each in ranges),
        has_signature,
    )


def _suffixes(stages: Sequence[LinkedStage]) -> dict[int, str]:
    """By position, what tells a stage from others of its kind: its entry point, or its file."""
    traits = [[identifier(each.entry_point.name), identifier(file_stem(each))] for each in stages]
    suffixes: dict[int, str] = {}
    for kind in {each.stage for each in stages}:
        alike = {at: "" for at, each in enumerate(stages) if each.stage == kind}
        suffixes |= disambiguate(alike, traits.__getitem__)
    return {at: suffix.strip("_") for at, suffix in suffixes.items()}


def _require_suitable(stage: LinkedStage, api: str) -> None:
    """Raise an `Error` unless the stage was read for a target that the API can load."""
    read_for = stage.shader.api
    if api == "direct3d" and read_for != "direct3d":
        problem, hint = "was not read for Direct3D", "give HLSL or Slang, without `-spirv`"
    elif api != "direct3d" and read_for == "direct3d":
        problem, hint = "was read for Direct3D", "read it with `-spirv`"
    elif read_for == "opengl":
        problem, hint = "was read for OpenGL, which has no pipeline layouts", None
    elif _LINKED_AS[api] == "webgpu" and stage.stage not in STAGE_FLAGS:
        problem, hint = "is one that WebGPU does not have", None
    else:
        return
    raise UsageError(codes.INVALID_PIPELINE, f"{stage} {problem}", stage.span, help=hint)


def _require_one_layout(name: str, findings: Iterable[Diagnostic], stage_count: int) -> None:
    """Raise an `Error` if stages need different descriptors on one binding."""
    for each in findings:
        if each.code == codes.BINDING_MISMATCH and each.severity == "error":
            message = f"no one layout serves the pipeline `{name}`: {each.message}"
            hint = "if they are in different pipelines, name each with `--pipeline`"
            if stage_count == 1:
                hint = "give each a binding of its own, or give the flags of your build that do"
            raise UsageError(
                codes.INEXPRESSIBLE_BINDING, message, each.span, notes=each.notes, help=hint
            )


def _stage(stage: LinkedStage, suffix: str, api: str, chooser: Chooser) -> StageCode:
    buffers = _vertex_buffers(stage, api, chooser) if stage.stage == "vertex" else ()
    shader, entry = stage
    file_name = os.path.basename(shader.path)
    return StageCode(
        entry.stage, entry.name, file_name, suffix, shader.constants, entry.heaps, tuple(buffers)
    )


def _vertex_buffers(stage: LinkedStage, api: str, chooser: Chooser) -> Iterator[VertexLayout]:
    """The buffer of the inputs that step for each vertex, and then that of the others."""
    inputs = vertex_inputs(stage.entry_point)
    for name, input in inputs.items():
        slot = input.slots[0]
        if (slot.semantic if api == "direct3d" else slot.location) is None:
            message = f"`{name}` has no {'semantic' if api == 'direct3d' else 'location'}"
            hint = "state it in the shader"
            raise UsageError(codes.UNSUPPORTED_VERTEX_INPUT, message, slot.span, help=hint)
    variables = {name: input.slots[0].variable for name, input in inputs.items()}
    stepped = chooser.take("per-instance", [*inputs, *variables.values()])
    formats = chooser.take("vertex-format", inputs)
    instanced = [name for name in inputs if name in stepped or variables[name] in stepped]
    if plain := [name for name in inputs if name not in instanced]:
        yield tight_layout(stage.entry_point, plain, formats)
    if instanced:
        yield tight_layout(stage.entry_point, instanced, formats, per_instance=True)


def _descriptors(bindings: Sequence[Binding], api: str, chooser: Chooser) -> Iterator[Descriptor]:
    for use in (each.uses[0] for each in bindings if each.binding is None):
        place = "register" if api == "direct3d" else "binding number"
        message, hint = f"{use} has no {place} that is certain", "state it in the shader"
        raise UsageError(codes.INEXPRESSIBLE_BINDING, message, use.span, help=hint)
    bindings = [_with_length(each, api, chooser) for each in bindings]
    entries = _webgpu_entries(bindings, api, chooser) if _LINKED_AS[api] == "webgpu" else {}
    for each in bindings:
        use = each.uses[0]
        assert each.binding is not None
        is_cbuffer = api == "direct3d" and each.count == 1 and each.kind == "uniform"
        is_constants = is_cbuffer and bool(chooser.take("root-constants", each.all_names))
        is_dynamic = _is_dynamic(each, api, chooser)
        yield Descriptor(
            name=next(iter(each.all_names), ""),
            set=each.set or 0,
            binding=each.binding,
            register=each.register,
            kind=each.kind,
            count=each.count,
            size=each.size,
            stages=each.stages,
            is_dynamic=is_dynamic and not is_constants,
            is_root_constants=is_constants,
            webgpu_entry=entries.get((each.set or 0, each.binding), {}),
            subject=str(use),
            span=use.span,
        )


def _is_dynamic(binding: Binding, api: str, chooser: Chooser) -> bool:
    """Whether the user gives it a dynamic offset, or in Direct3D makes it a root descriptor."""
    kinds = ("uniform", "storage")
    if api != "direct3d":
        return binding.kind in kinds and bool(chooser.take("dynamic", binding.all_names))
    is_single = binding.kind in (*kinds, "acceleration_structure") and binding.count == 1
    if not (is_single and chooser.take("dynamic", binding.all_names)):
        return False
    for use in binding.uses:
        accesses = accesses_by_bound(*use.stage).get(use.bound, ())
        if problem := root_descriptor_problem(use.bound, accesses):
            message = f"{use} {problem}, so it cannot be a root descriptor"
            raise UsageError(codes.INEXPRESSIBLE_BINDING, message, use.span)
    return True


def _with_length(binding: Binding, api: str, chooser: Chooser) -> Binding:
    """The binding with the user's length, if it is an unbounded array."""
    if binding.count is not None or api == "webgpu":
        return binding
    if lengths := chooser.take("array-length", binding.all_names):
        return replace(binding, count=max(lengths.values()))
    if api == "direct3d":
        return binding
    use = binding.uses[0]
    message = f"{use} has no length, and a layout needs one"
    hint = f"give the most that you will bind, as in `--array-length {use.name}=1024`"
    raise UsageError(codes.INEXPRESSIBLE_BINDING, message, use.span, help=hint)


def _webgpu_entries(
    bindings: Sequence[Binding], api: str, chooser: Chooser
) -> dict[tuple[int, int], Entry]:
    def names(*kinds: str) -> list[str]:
        return [name for each in bindings if each.kind in kinds for name in each.all_names]

    groups = bind_group_layouts(
        bindings,
        "webgpu",
        dynamic=chooser.take("dynamic", names("uniform", "storage")),
        unfilterable=chooser.take("unfilterable", names("texture")),
        implementation="wgpu" if api == "wgpu" else "browser",
    )
    return {(at, entry["binding"]): entry for at, group in enumerate(groups) for entry in group}
