"""`link`."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING

from shaderlayout.analysis.link.pipeline import Pipeline
from shaderlayout.diagnostics import UsageError, codes
from shaderlayout.project.stages import StageRequest, link_requests, stage_request
from shaderlayout.project.workspace import Workspace
from shaderlayout.readers.options import make_options
from shaderlayout.shader.shader import Shader

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from shaderlayout.api.load import ReadingOptions

Input = Shader | str | os.PathLike[str]
StageArgument = Input | tuple[Input, str] | tuple[Input, str, str]


def link(*stages: StageArgument, **options: Unpack[ReadingOptions]) -> Pipeline:
    """Check that stages fit together, and merge what their pipeline layout needs.

    Each is a path or a `Shader`, alone for all its entry points, or in a tuple with an entry
    point's name, its stage, or both. A path may also be `"FILE:NAME:STAGE"`, as for the command.
    `options` are those of `load`, for the paths.

    What does not fit is in the result's `diagnostics`. An `Error` means that a stage could not be
    read or chosen, or that the result depends on a target that the options leave open.
    """
    workspace = Workspace(make_options(**options))
    return link_requests(workspace, stage_requests(workspace, stages))


def stage_requests(workspace: Workspace, stages: Iterable[StageArgument]) -> list[StageRequest]:
    requests = []
    for stage in stages:
        input, *choice = stage if isinstance(stage, tuple) else (stage,)
        if not isinstance(input, Shader | str | os.PathLike):
            message = f"`link` takes paths and shaders, each as an argument, not {input!r:.80}"
            raise UsageError(codes.INVALID_ARGUMENT, message)
        if isinstance(input, Shader):
            requests.append(StageRequest(input, choice))
        elif choice:
            requests.append(StageRequest(os.fspath(input), choice))
        else:
            requests.append(stage_request(workspace, os.fspath(input)))
    return requests
