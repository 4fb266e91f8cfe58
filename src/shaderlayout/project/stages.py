"""Reading the stages of a pipeline, and linking them under every open reading."""

from __future__ import annotations

from collections.abc import Container, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import NamedTuple

from shaderlayout.analysis.link.pipeline import Pipeline, link_stages
from shaderlayout.analysis.link.stage import LinkedStage
from shaderlayout.diagnostics import Diagnostic, Error, NotFoundError, Span, codes
from shaderlayout.project.workspace import Workspace
from shaderlayout.readers.alternatives import read_under
from shaderlayout.readers.containers import is_container
from shaderlayout.readers.flags import Flag
from shaderlayout.readers.options import Options, stage_named
from shaderlayout.shader.assumptions import without_warnings
from shaderlayout.shader.binding import without_assumed_binding
from shaderlayout.shader.languages import LANGUAGES
from shaderlayout.shader.readings import Reading, agreed
from shaderlayout.shader.shader import Blocks, Shader
from shaderlayout.shader.specialization import constant_names, require_constants
from shaderlayout.shader.stages import STAGE_NAMES
from shaderlayout.shader.unreadable import refuse


class StageRequest(NamedTuple):
    """A shader or its path, and which of its entry points to link.

    `choice` is empty, an entry point's name or its stage, or the name and then the stage.
    """

    input: Shader | str
    choice: Sequence[str] = ()


def stage_request(workspace: Workspace, target: str) -> StageRequest:
    """The request that `FILE[:ENTRY][:STAGE]` stands for."""
    path, choice = workspace.split_target(target)
    return StageRequest(path, choice.rsplit(":", 1) if choice else ())


def link_requests(
    workspace: Workspace, requests: Sequence[StageRequest], ignore: Container[str] = ()
) -> Pipeline:
    """The pipeline that some stages form. `ignore` has the codes of the findings to leave out."""

    def linked(reading: Reading) -> Pipeline:
        stages = read_stages(workspace, requests, reading)
        known = constant_names(each for stage in stages for each in stage.shader.constants)
        require_constants(workspace.options.required_constants, known, None)
        pipeline = link_stages(stages, is_whole_file=len(requests) == 1)
        restated = {(each.code, each.message) for each in pipeline.diagnostics}
        warnings = (e for e in _reader_warnings(stages) if (e.code, e.message) not in restated)
        found = tuple(e for e in (*warnings, *pipeline.diagnostics) if e.code not in ignore)
        if all(each.severity != "error" for each in found):
            found = without_warnings(found, reading.assumptions)
        return replace(pipeline, diagnostics=found)

    return agreed(linked, key=_outcome, subject="the pipeline", contrast=_contrast)


def read_stages(
    workspace: Workspace, requests: Sequence[StageRequest], reading: Reading
) -> list[LinkedStage]:
    """The entry points that the requests choose, under one reading."""
    options = _options_by_path(workspace, requests)
    stages: list[LinkedStage] = []
    for input, choice in requests:
        if isinstance(input, Shader):
            stages += _stages_of_shader(_with_certain_bindings(reading.of(input)), choice)
        else:
            stages += _stages_of_file(workspace, input, choice, options[input], reading)
    return stages


def _outcome(pipeline: Pipeline) -> object:
    """What two readings must agree on: that linking fails, or else the whole pipeline layout."""
    return pipeline.ok and (_bindings(pipeline), pipeline.push_constants, pipeline.tessellation)


def _bindings(pipeline: Pipeline) -> dict[tuple[str, str], object]:
    """Each binding by name and stage, without what differs only in an API's notation."""
    return {
        (name, stage): (each.set or 0, each.binding, each.count, each.size)
        for each in pipeline.bindings
        for name in each.names
        for stage in each.stages
    }


def _contrast(first: Pipeline, other: Pipeline) -> str:
    if first.ok != other.ok:
        errors = (each.message for each in other.diagnostics if each.severity == "error")
        return next(errors, "the stages fit together")
    before, after = _bindings(first), _bindings(other)
    changed = (key[0] for key in (*after, *before) if before.get(key) != after.get(key))
    name = next(changed, None)
    if name is None:
        return "the push constants or the tessellation modes differ"
    return f"the binding or the size of `{name}` differs"


def _reader_warnings(stages: Sequence[LinkedStage]) -> list[Diagnostic]:
    """The diagnostics from reading the stages, without repeats."""
    shaders = {id(each.shader): each.shader for each in stages}.values()
    return list({str(each): each for shader in shaders for each in shader.diagnostics}.values())


def _options_by_path(workspace: Workspace, requests: Sequence[StageRequest]) -> dict[str, Options]:
    """The options to read each file with.

    Each file decides its own language, so that one of DXC's flags does not make them all HLSL.
    Beside any other language, HLSL can only be meant for Vulkan.
    """
    given = {path: workspace.options_for(path) for path, _ in requests if isinstance(path, str)}
    languages = {
        path: workspace.language(path, replace(options, flags=(), compiler=None))
        or workspace.language(path, options)
        for path, options in given.items()
    }
    is_mixed = any(each and not each.takes_dxc_flags for each in languages.values()) or any(
        isinstance(input, Shader) and input.api != "direct3d" for input, _ in requests
    )
    by_path = {}
    for path, language in languages.items():
        options = given[path].tolerating(given[path].constants)
        own = replace(options, language=language.name) if language else options
        if is_mixed and language and language.takes_dxc_flags:
            own = replace(own, flags=(*own.flags, Flag("-spirv")))
        by_path[path] = own
    return by_path


def _stages_of_file(
    workspace: Workspace, path: str, choice: Sequence[str], options: Options, reading: Reading
) -> list[LinkedStage]:
    """The chosen entry points of a file. Its reader may need their name or stage to find them."""
    read = partial(workspace.shader, path)
    meanings = _meanings(choice, options.entry, options.stage)
    attempts = list(meanings)
    if options.language and LANGUAGES[options.language].has_semantics and meanings[-1][1] is None:
        # Of HLSL's stages, only a vertex shader can lack both attributes and system values.
        attempts.append((meanings[-1][0], "vertex"))
    failures = []
    for name, stage in attempts:
        chosen = replace(options, entry=name, stage=stage_named(stage) if stage else None)
        try:
            # A stage that shows no sign of a target still follows the choice that another needs.
            shader = read_under(reading.choices, read, chosen) if reading.choices else read(chosen)
            is_read_apart = shader.assumptions or is_container(path, workspace.files)
            if is_read_apart and len(shader.entry_points) > 1 and not (name or stage):
                # Each is compiled on its own, which settles its program and its stage's macros.
                choices = [(entry.name, entry.stage) for entry in shader.entry_points]
                stages = (
                    _stages_of_file(workspace, path, one, options, reading) for one in choices
                )
                return list(chain.from_iterable(stages))
            return _entry_points(_with_certain_bindings(reading.of(shader)), name, stage)
        except Error as error:
            failures.append(error)
    raise failures[len(meanings) - 1]


def _with_certain_bindings(shader: Shader) -> Shader:
    """The shader without the registers that only DXC's optimizer would settle."""
    blocks, resources = shader.blocks.values(), shader.resources
    if not any(each.is_binding_assumed for each in (*blocks, *resources)):
        return shader
    return replace(
        shader,
        blocks=Blocks(map(without_assumed_binding, blocks)),
        resources=tuple(map(without_assumed_binding, resources)),
    )


def _stages_of_shader(shader: Shader, choice: Sequence[str]) -> list[LinkedStage]:
    meanings = _meanings(choice, None, None)
    with suppress(NotFoundError):
        return _entry_points(shader, *meanings[0])
    return _entry_points(shader, *meanings[-1])


def _meanings(
    choice: Sequence[str], name: str | None, stage: str | None
) -> list[tuple[str | None, str | None]]:
    """The names and stages that a choice may mean, likeliest first.

    A lone word is tried as a name first, since entry points are often called `vertex` or `frag`.
    """
    match choice:
        case [word] if word in STAGE_NAMES:
            return [(word, stage), (name, word)]
        case [word]:
            return [(word, stage)]
        case [word, other]:
            return [(word or name, other or stage)]
    return [(name, stage)]


def _entry_points(shader: Shader, name: str | None, stage: str | None) -> list[LinkedStage]:
    refuse(each for each in shader.unreadable if each.kind in ("block", "resource", "binding"))
    if name or stage:
        entry = shader.entry_point(name, stage)
        if entry.used_blocks is None:
            shader.require("import")
        return [LinkedStage(shader, entry)]
    shader.require("entry point")
    if any(entry.used_blocks is None for entry in shader.entry_points):
        shader.require("import")
    if not shader.entry_points:
        hint = "name it and its stage, as in `FILE:NAME:STAGE`"
        message = "no entry point of a known stage was found"
        raise NotFoundError(codes.UNKNOWN_ENTRY_POINT, message, Span(shader.path), help=hint)
    return [LinkedStage(shader, entry) for entry in shader.entry_points]
