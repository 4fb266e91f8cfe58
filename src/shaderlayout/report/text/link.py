"""A linked pipeline as lines of text."""

from collections.abc import Iterator

from shaderlayout.analysis.link.descriptors import Binding
from shaderlayout.analysis.link.pipeline import Pipeline
from shaderlayout.analysis.link.stage import first_unfed
from shaderlayout.diagnostics.wording import counted
from shaderlayout.report.text.styled import Line, Text, columns
from shaderlayout.report.text.table import binding_words, tessellation_words
from shaderlayout.shader.binding import Bound


def pipeline_lines(pipeline: Pipeline) -> Iterator[Line]:
    yield [Text("stages"), Text(f" ({pipeline.api})", "dim")]
    yield from columns(
        [
            [Text(entry.stage, "bold"), Text(shader.path), Text(entry.name, "dim")]
            for shader, entry in pipeline.stages
        ]
    )
    if pipeline.tessellation:
        yield [Text("tessellation")]
        yield [Text("  " + ", ".join(tessellation_words(pipeline.tessellation)))]
    if pipeline.bindings:
        yield [Text("bindings")]
        yield from columns([_binding_row(binding) for binding in pipeline.bindings])
    if pipeline.push_constants:
        yield [Text("push constants")]
        yield from columns(
            [
                [Text(f"offset {each.offset}, size {each.size}"), Text(", ".join(each.stages))]
                for each in pipeline.push_constants
            ]
        )
    if unfed := first_unfed(pipeline.stages):
        yield [Text(f"nothing comes before {unfed}, so its inputs were not checked", "yellow")]
    errors = sum(each.severity == "error" for each in pipeline.diagnostics)
    if errors:
        yield [Text(f"the stages do not fit: {counted(errors, 'error')}", "bold red")]
    else:
        yield [Text("the stages fit", "green")]


def _binding_row(binding: Binding) -> Line:
    bound = Bound(name="", set=binding.set, binding=binding.binding, register=binding.register)
    count = "" if binding.count == 1 else f"[{binding.count or ''}]"
    size = f", {counted(binding.size, 'byte')}" if binding.size else ""
    return [
        Text(", ".join(binding_words(bound)) or "no binding"),
        Text(f"{binding.kind.replace('_', ' ')}{count}{size}", "cyan"),
        Text(" = ".join(binding.names), "bold"),
        Text(", ".join(binding.stages)),
    ]
