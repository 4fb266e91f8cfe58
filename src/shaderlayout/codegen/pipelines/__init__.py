"""What a host needs to create a pipeline, as constants in the types of one graphics API.

`project/generated_pipelines` links the stages and hands over the plain `records`. The structs that
a pipeline needs, for its vertices and its specialization constants, become blocks (`structs`), so
they are planned, named and asserted like any other. Each API's module then writes the tables that
refer to them.
"""

from collections.abc import Iterator
from importlib import import_module

from shaderlayout.codegen.plan.modules import Module
from shaderlayout.codegen.text import comment_lines

API_HEADERS: dict[str | None, list[str]] = {
    None: [],
    "vulkan": ["<vulkan/vulkan_core.h>"],
    "direct3d": ["<d3d12.h>"],
}


def pipeline_sections(module: Module, api: str | None, target: str) -> Iterator[list[str]]:
    """The code of a module's pipelines. Each API is a module of this package, with `write`."""
    for pipeline in (each.pipeline for each in module.inputs if each.pipeline):
        stages = (f"{each.file_name}:{each.entry_point}" for each in pipeline.stages)
        yield comment_lines(f"The pipeline `{pipeline.name}`: {', '.join(stages)}")
        yield from import_module(f"{__name__}.{api}").write(pipeline, module.document, target)
