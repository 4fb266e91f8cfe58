"""Each pipeline as an input of `generate`, with every error that stands in the way."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import partial
from pathlib import PurePath
from typing import NamedTuple, TypeVar

from shaderlayout.analysis.link.pipeline import link_stages
from shaderlayout.analysis.link.stage import ORDER, LinkedStage
from shaderlayout.codegen.inputs import Input, Settings
from shaderlayout.codegen.names import UniqueNames, disambiguate, identifier
from shaderlayout.codegen.pipelines.records import PipelineCode
from shaderlayout.codegen.pipelines.structs import pipeline_blocks
from shaderlayout.diagnostics import Diagnostic, Error, NotFoundError, UsageError, codes, warning
from shaderlayout.diagnostics.wording import choices_hint, listed
from shaderlayout.project.generated_pipelines.describing import Chooser, describe_pipeline
from shaderlayout.project.generated_pipelines.grouping import (
    PipelineRequest,
    file_stem,
    folder_of,
    group_stages,
)
from shaderlayout.project.generating import agreed_input
from shaderlayout.project.layout_choices import LayoutChoice, Option
from shaderlayout.project.stages import StageRequest, link_requests, read_stages
from shaderlayout.project.workspace import Workspace
from shaderlayout.shader.readings import Reading, agreed
from shaderlayout.shader.shader import Shader

_T = TypeVar("_T")

_NAMING_HINT = "name each pipeline's stages, as in `--pipeline NAME=FILE,FILE`"

# For each option: what it names, and the APIs that have it.
_OPTIONS: dict[Option, tuple[str, tuple[str, ...]]] = {
    "per-instance": ("a vertex input", ("wgpu", "webgpu", "vulkan", "direct3d")),
    "vertex-format": ("a vertex input", ("wgpu", "webgpu", "vulkan", "direct3d")),
    "dynamic": ("a buffer", ("wgpu", "webgpu", "vulkan", "direct3d")),
    "unfilterable": ("a texture", ("wgpu", "webgpu")),
    "array-length": ("an unbounded array", ("wgpu", "vulkan", "direct3d")),
    "root-constants": ("a constant buffer", ("direct3d",)),
}


class _Found(NamedTuple):
    """A pipeline under its first reading. `home` is the stage that is most its own, the last."""

    request: PipelineRequest
    stages: Sequence[LinkedStage]
    distinct_name: str = ""

    @property
    def home(self) -> LinkedStage:
        return max(self.stages, key=lambda each: ORDER.index(each.stage))

    @property
    def name(self) -> str:
        return self.request.name or identifier(file_stem(self.home))

    def matches(self, pattern: str) -> bool:
        """Whether a pattern fits its name, or its folder's name and its own, as in `sky/lit`."""
        folder = os.path.basename(folder_of(self.home.shader.path))
        names = self.name, self.distinct_name, f"{folder}/{self.name}"
        return any(fnmatchcase(name, pattern) for name in names)


class PipelineInputs:
    """The pipelines that the user has `named`, and those that the other entry points form.

    Those that match a pattern in `skipped` are left out.

    inputs    one for each pipeline, and for each shader that only a named pipeline has.
    files     those of the stages, and all that they include.
    errors    if there are any, the inputs are incomplete.
    """

    def __init__(
        self,
        workspace: Workspace,
        sources: Sequence[Shader | str],
        named: Sequence[PipelineRequest],
        choices: Sequence[LayoutChoice],
        skipped: Sequence[str],
        settings: Settings,
    ) -> None:
        self.inputs: list[Input] = []
        self.errors: list[Error] = []
        self.warnings: list[Diagnostic] = []
        self._api = api = str(settings.api)
        for each in choices:
            if api not in (takers := _OPTIONS[each.option][1]):
                message = f"`--{each.option}` means nothing for `{api}`"
                raise UsageError(
                    codes.INVALID_ARGUMENT, message, help=f"it is for {listed(takers)}"
                )
        found = [linked for each in named if (linked := self._attempt(partial(_linked, each)))]
        self._add_shaders(found, sources, workspace)
        if not self.errors:
            found += list(self._grouped(found, sources, workspace))
        shaders = (stage.shader for each in found for stage in each.stages)
        self.files = [path for each in shaders for path in (each.path, *each.includes)]
        if self.errors:
            return
        if not found:
            message = "there is no pipeline, since no whole input has an entry point"
            self.warnings.append(Diagnostic("warning", codes.NOTHING_GENERATED, message))
        found = _with_distinct_names(found, len(named), settings.modules)
        self.errors += _unmatched(skipped, found)
        kept = {at: each for at, each in enumerate(found) if not any(map(each.matches, skipped))}
        types = _type_names(found, settings.modules)
        choosers = [self._add(each, choices, types[at]) for at, each in kept.items()]
        if not self.errors:
            self.errors += _unused(choices, choosers)
        guessed = [kept[at] for at in kept if at >= len(named)]
        if not self.errors:
            self.warnings += [*_lone_stages(guessed), *_unfitting_stages(guessed)]

    def _attempt(self, job: Callable[[], _T], *notes: str) -> _T | None:
        try:
            return job()
        except Error as error:
            error.diagnostic = replace(error.diagnostic, notes=(*error.diagnostic.notes, *notes))
            if all(error.diagnostic != each.diagnostic for each in self.errors):
                self.errors.append(error)
            return None

    def _add_shaders(
        self, named: Sequence[_Found], sources: Sequence[Shader | str], workspace: Workspace
    ) -> None:
        """Add the blocks of the stages that are not inputs, or are read with other options."""
        paths = {os.path.abspath(each) for each in sources if isinstance(each, str)}
        for request in (each.request for each in named):
            is_read_alike = request.workspace.options == workspace.options
            for stage in request.stages:
                path = os.path.abspath(stage.input) if isinstance(stage.input, str) else None
                if not (is_read_alike and path in paths):
                    self.inputs += _stage_inputs(request.workspace, stage)

    def _grouped(
        self, named: Sequence[_Found], sources: Sequence[Shader | str], workspace: Workspace
    ) -> Iterator[_Found]:
        every = [
            (source, stage)
            for source in dict.fromkeys(sources)
            for stage in self._attempt(partial(_entry_points, workspace, source)) or ()
        ]
        for request in group_stages(every, (s for each in named for s in each.stages), workspace):
            if stages := self._attempt(partial(request.read, Reading())):
                yield _Found(request, stages)

    def _add(self, found: _Found, choices: Sequence[LayoutChoice], types: set[str]) -> Chooser:
        request, name, api = found.request, found.distinct_name, self._api
        own = [each for each in request.choices if api in _OPTIONS[each.option][1]]
        chooser = Chooser([*(c for c in choices if found.matches(c.pipeline or "*")), *own])

        def describe(reading: Reading) -> PipelineCode:
            return describe_pipeline(name, request.read(reading), api, chooser)

        subject = f"the pipeline `{name}`"
        folder = os.path.basename(folder_of(found.home.shader.path))
        note = f"`--skip-pipeline {folder}/{found.name}` leaves this pipeline out"
        if code := self._attempt(partial(agreed, describe, key=_stated, subject=subject), note):
            shader, code = found.home.shader, code._replace(shader_types=types)
            blocks = tuple(pipeline_blocks(code, api, shader.language))
            self.inputs.append(Input(shader.path, blocks, pipeline=code))
            self.errors += _unused(own, [chooser], subject)
        return chooser


def _stated(code: PipelineCode) -> object:
    """What a pipeline's code states. Its vertex inputs have further facts, which may differ."""
    buffers = [[each.attributes for each in stage.buffers] for stage in code.stages]
    return code._replace(stages=tuple(each._replace(buffers=()) for each in code.stages)), buffers


def _entry_points(workspace: Workspace, source: Shader | str) -> list[LinkedStage]:
    """Every entry point of a shader. A header has none."""
    try:
        return read_stages(workspace, [StageRequest(source)], Reading())
    except NotFoundError as error:
        if error.code != codes.UNKNOWN_ENTRY_POINT:
            raise
        return []


def _stage_inputs(workspace: Workspace, request: StageRequest) -> Iterator[Input]:
    """The blocks of each entry point that a request chooses."""

    def read(choice: Sequence[str], reading: Reading) -> Input:
        (stage,) = read_stages(workspace, [request._replace(choice=choice)], reading)
        return Input.of(stage.shader)

    for _, entry in read_stages(workspace, [request], Reading()):
        yield agreed_input(partial(read, (entry.name, entry.stage)))


def _linked(request: PipelineRequest) -> _Found:
    """A pipeline that the user has named. An `Error` is raised if its stages do not fit."""
    ignore = request.ignore | {codes.PARTIAL_BLOCK}  # Only an automatic layout minds those.
    pipeline = link_requests(request.workspace, request.stages, ignore)
    for each in pipeline.diagnostics:
        if each.severity == "error":
            raise UsageError(each.code, each.message, each.span, notes=each.notes, help=each.help)
    return _Found(request, request.read(Reading()))


def _with_distinct_names(found: Sequence[_Found], named: int, has_modules: bool) -> list[_Found]:
    """The pipelines, of which the first `named` are the user's, under the names that they get.

    Where there are no modules, other namesakes gain their folders' names.
    """
    folders = [PurePath(folder_of(each.home.shader.path)).parts[::-1] for each in found]
    names = {at: each.name for at, each in enumerate(found)}
    if not has_modules:
        depth = max(map(len, folders), default=0)
        traits = [[*map(identifier, each), *[""] * (depth - len(each))] for each in folders]
        names |= disambiguate({at: names[at] for at in names if at >= named}, traits.__getitem__)
    scopes: defaultdict[object, UniqueNames] = defaultdict(lambda: UniqueNames(identifier))
    return [
        each._replace(distinct_name=scopes[has_modules and folders[at]].claim(names[at]))
        for at, each in enumerate(found)
    ]


def _type_names(found: Sequence[_Found], has_modules: bool) -> list[set[str]]:
    """For each pipeline, the names of the structs and blocks in the namespace that it joins."""
    by_scope: defaultdict[object, set[str]] = defaultdict(set)
    for shader, _ in (stage for each in found for stage in each.stages):
        by_scope[has_modules and folder_of(shader.path)].update(shader.structs, shader.blocks)
    return [by_scope[has_modules and folder_of(each.home.shader.path)] for each in found]


def _unmatched(patterns: Sequence[str], found: Sequence[_Found]) -> Iterator[Error]:
    for pattern in patterns:
        if not any(each.matches(pattern) for each in found):
            hint = choices_hint(pattern, [each.distinct_name for each in found])
            yield UsageError(codes.INVALID_ARGUMENT, f"there is no pipeline `{pattern}`", help=hint)


def _unused(
    choices: Sequence[LayoutChoice], choosers: Sequence[Chooser], where: str = "any pipeline"
) -> Iterator[Error]:
    """An error for each choice that applied to nothing, since it is probably misspelt."""
    for each in choices:
        if not any(each in chooser.used for chooser in choosers):
            known = {n: None for c in choosers for option, n in c.offered if option == each.option}
            what = _OPTIONS[each.option][0]
            message = f"`{each.option}` names `{each}`, which is not {what} in {where}"
            yield UsageError(codes.INVALID_ARGUMENT, message, help=choices_hint(each.name, known))


def _unfitting_stages(guessed: Sequence[_Found]) -> Iterator[Diagnostic]:
    """A warning for each group that `link` refuses, which may be only part of a pipeline."""
    for each in guessed:
        try:
            findings = link_stages(each.stages).diagnostics if each.stages[1:] else ()
        except UsageError:  # It has several stages of one kind, which share only their layout.
            continue
        errors = (e for e in findings if e.severity == "error" and e.code != codes.PARTIAL_BLOCK)
        if error := next(errors, None):
            note = f"these stages are taken for the pipeline `{each.distinct_name}` by their names"
            yield replace(error, severity="warning", notes=(note,), help=_NAMING_HINT)


def _lone_stages(guessed: Sequence[_Found]) -> Iterator[Diagnostic]:
    """One warning for all the graphics pipelines that lack their first or their last stage."""
    lone = []
    for each in guessed:
        stages = {stage.stage for stage in each.stages}
        is_graphics = ORDER.index(each.home.stage) <= ORDER.index("fragment")
        if is_graphics and not (stages & {"vertex", "mesh"} and "fragment" in stages):
            lone.append(each)
    if lone:
        names = listed(dict.fromkeys(each.name for each in lone))
        yield warning(
            codes.MISSING_STAGE,
            f"no vertex or no fragment stage was found for {names}, so a layout may lack bindings",
            lone[0].home.span,
            help=_NAMING_HINT,
        )
