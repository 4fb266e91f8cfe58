"""Which entry points form a pipeline, and what it is called."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from shaderlayout.analysis.link.stage import ORDER, LinkedStage
from shaderlayout.codegen.names import identifier
from shaderlayout.project.layout_choices import LayoutChoice
from shaderlayout.project.stages import StageRequest, read_stages
from shaderlayout.project.workspace import Workspace
from shaderlayout.shader.readings import Reading
from shaderlayout.shader.shader import Shader

_RAY_STAGES = ORDER[ORDER.index("ray_generation") :]
# The parts of a file's name that only say its stage.
_WORD = "[vpf]s|vert(?:ex)?|frag(?:ment)?|pixel"
_LONG = "(?:vertex|fragment|pixel|geometry|hull|domain)[_-]?shader"
_ONLY_STAGE = re.compile(f"(?i:{_WORD}|{_LONG})")
_STAGE_SUFFIX = re.compile(rf"(?:[_-](?i:[ghdma]s|{_WORD}|geom|{_LONG})|(?=[A-Z])(?i:{_LONG}))$")
_STAGE_INITIALS = re.compile("(?<=[a-z0-9])[VPFGHDMA]S$|(?<=[A-Z]{2})[VP]S$")
_STAGE_PREFIX = re.compile("^(?i:[vpfg]s)[_-]|^[VP]S(?=[A-Z][a-z])")


class PipelineRequest(NamedTuple):
    """Stages that share a layout, and how to read them.

    ignore   the findings of `link` that do not stop it.
    choices  those that are for this pipeline alone.
    """

    name: str | None
    stages: Sequence[StageRequest]
    workspace: Workspace
    ignore: frozenset[str] = frozenset()
    choices: Sequence[LayoutChoice] = ()

    def read(self, reading: Reading) -> list[LinkedStage]:
        """Its stages. Each is read alone, as it is for its blocks, and not for the others' API."""
        return [s for each in self.stages for s in read_stages(self.workspace, [each], reading)]


def file_stem(stage: LinkedStage) -> str:
    """The name that a stage's file shares with the other files of its pipeline.

    That is its name less the word for its stage, or else its folder's if nothing more is left.
    """
    name = os.path.basename(stage.shader.path).partition(".")[0]
    if _ONLY_STAGE.fullmatch(name):
        return os.path.basename(folder_of(stage.shader.path)) or name
    stems = (each.sub("", name) for each in (_STAGE_SUFFIX, _STAGE_INITIALS, _STAGE_PREFIX))
    return next((each for each in stems if each not in (name, "")), name)


def folder_of(path: str) -> str:
    return os.path.dirname(os.path.abspath(path))


def _identity(stage: LinkedStage) -> object:
    return os.path.abspath(stage.shader.path), stage.entry_point.name, stage.stage


def group_stages(
    stages: Sequence[tuple[Shader | str, LinkedStage]],
    named: Iterable[LinkedStage],
    workspace: Workspace,
) -> Iterator[PipelineRequest]:
    """The pipelines of the entry points, each given with its source, that are not `named` in any.

    Graphics stages belong together if their files have one folder and one stem, and ray tracing
    stages if they have one folder. A compute stage is alone. A named stage stays in its group
    only if the others need it, as a vertex stage that several pipelines share.
    """
    taken = set(map(_identity, named))
    paths = {os.path.abspath(stage.shader.path) for _, stage in stages}
    groups = defaultdict(list)
    for position, (source, stage) in enumerate(stages):
        path = os.path.abspath(stage.shader.path)
        if stage.language.is_binary and os.path.splitext(path)[0] in paths - {path}:
            continue  # It is `lit.frag.spv`, beside its source.
        stem = "ray_tracing" if stage.stage in _RAY_STAGES else file_stem(stage)
        kernel = position if stage.stage == "compute" else None
        groups[folder_of(path), stem, kernel].append((source, stage))
    namesakes = Counter(key[:2] for key in groups)
    for (folder, name, kernel), whole in groups.items():
        if not (free := {stage.stage for _, stage in whole if _identity(stage) not in taken}):
            continue
        group = [(src, s) for src, s in whole if s.stage not in free or _identity(s) not in taken]
        if kernel is not None and namesakes[folder, name] > 1:
            entry = group[0][1].entry_point.name
            name += "_compute" if entry == "main" else f"_{entry}"
        requests = [StageRequest(source, (s.entry_point.name, s.stage)) for source, s in group]
        yield PipelineRequest(identifier(name), requests, workspace)
