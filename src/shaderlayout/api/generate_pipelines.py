"""The pipelines of `generate(..., api=...)`, apart so that other calls do not import the linker."""

from collections.abc import Mapping, Sequence

from shaderlayout.api.link import StageArgument, stage_requests
from shaderlayout.codegen.inputs import Settings
from shaderlayout.diagnostics import UsageError, codes
from shaderlayout.project.generated_pipelines.grouping import PipelineRequest
from shaderlayout.project.generated_pipelines.inputs import PipelineInputs
from shaderlayout.project.layout_choices import LayoutChoice
from shaderlayout.project.workspace import Workspace
from shaderlayout.readers.options import Options
from shaderlayout.shader.shader import Shader


def pipeline_inputs(
    shaders: Sequence[Shader],
    pipelines: Mapping[str, Sequence[StageArgument]],
    choices: Sequence[LayoutChoice],
    skipped: Sequence[str],
    settings: Settings,
) -> PipelineInputs:
    """The inputs for these pipelines and the shaders' others. Raises the first error."""
    if not isinstance(pipelines, Mapping) or not all(
        isinstance(name, str) and isinstance(each, list | tuple) for name, each in pipelines.items()
    ):
        raise UsageError(codes.INVALID_ARGUMENT, "`pipelines` maps names to lists of stages")
    workspace = Workspace(Options())
    named = [
        PipelineRequest(name, stage_requests(workspace, stages), workspace)
        for name, stages in pipelines.items()
    ]
    found = PipelineInputs(workspace, shaders, named, choices, skipped, settings)
    if found.errors:
        raise found.errors[0]
    return found
