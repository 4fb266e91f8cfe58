"""The pipelines of `generate --api`, from its flags and the configuration's `[[link]]` tables."""

import argparse
import copy
import os
from collections.abc import Iterator, Sequence

from shaderlayout.codegen.inputs import Settings
from shaderlayout.diagnostics import UsageError, codes
from shaderlayout.project.generated_pipelines.grouping import PipelineRequest
from shaderlayout.project.generated_pipelines.inputs import PipelineInputs
from shaderlayout.project.layout_choices import VALUE_TYPES, LayoutChoice, layout_choices
from shaderlayout.project.pairs import merged_options
from shaderlayout.project.stages import stage_request
from shaderlayout.project.workspace import Workspace


def read_pipelines(
    arguments: argparse.Namespace, workspace: Workspace, paths: Sequence[str], settings: Settings
) -> PipelineInputs:
    named = [*_listed(workspace, paths), *(_named(workspace, text) for text in arguments.pipeline)]
    choices = list(_choices(arguments))
    return PipelineInputs(workspace, paths, named, choices, arguments.skip_pipeline, settings)


def _named(workspace: Workspace, text: str) -> PipelineRequest:
    name, _, stages = text.partition("=")
    if not name or "" in (targets := stages.split(",")):
        message = f"`--pipeline` takes NAME=STAGE,STAGE, not `{text}`"
        raise UsageError(codes.INVALID_ARGUMENT, message)
    ignore = workspace.configuration.ignore if workspace.configuration else frozenset()
    requests = [stage_request(workspace, each) for each in targets]
    return PipelineRequest(name, requests, workspace, ignore)


def _listed(workspace: Workspace, paths: Sequence[str]) -> Iterator[PipelineRequest]:
    """The configuration's pipelines that have a stage among the inputs."""
    if (configuration := workspace.configuration) is None:
        return
    inputs = set(map(os.path.abspath, paths))
    for each in configuration.pipelines:
        requests = [stage_request(workspace, target) for target in each.stages]
        if any(os.path.abspath(str(request.input)) in inputs for request in requests):
            own = copy.copy(workspace)
            own.options = merged_options(each.options, workspace.options)
            ignore = each.ignore | configuration.ignore
            yield PipelineRequest(each.name, requests, own, ignore, each.choices)


def _choices(arguments: argparse.Namespace) -> Iterator[LayoutChoice]:
    for option, type in VALUE_TYPES.items():
        for text in getattr(arguments, option.replace("-", "_")):
            if type is None:
                yield from layout_choices(option, text.split(","))
                continue
            name, _, value = text.partition("=")
            is_number = type is int and value.isdecimal() and len(value) < 20
            yield from layout_choices(option, {name: int(value) if is_number else value})
