"""One stage of a pipeline, the blocks and resources that it uses, and the order of the stages."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeVar

from shaderlayout.diagnostics import Code, Diagnostic, Related, Severity, Span, UsageError, codes
from shaderlayout.shader.block import Block
from shaderlayout.shader.entry_point import EntryPoint, Sampling
from shaderlayout.shader.languages import LANGUAGES, Api, Language
from shaderlayout.shader.resource import Resource
from shaderlayout.shader.shader import Shader
from shaderlayout.shader.stages import STAGES, Stage
from shaderlayout.types.spelling import subscripts

_T = TypeVar("_T")

_PRIMITIVE_STAGES = ("vertex", "tess_control", "tess_evaluation", "geometry")
_MESH_STAGES = ("task", "mesh")
_GRAPHICS = (*_PRIMITIVE_STAGES, *_MESH_STAGES, "fragment")
ORDER = (*_GRAPHICS, *(stage for stage in STAGES if stage not in _GRAPHICS))


class LinkedStage(NamedTuple):
    """An entry point, with the shader that it is in."""

    shader: Shader
    entry_point: EntryPoint

    @property
    def stage(self) -> Stage:
        return self.entry_point.stage

    @property
    def span(self) -> Span:
        return self.entry_point.span or Span(self.shader.path)

    @property
    def language(self) -> Language:
        return LANGUAGES[self.shader.language]

    @property
    def source_language(self) -> Language:
        """The language that its author wrote, if a binary records that, and else its own."""
        return LANGUAGES.get(self.shader.compiled_from or "", self.language)

    @property
    def is_transposed(self) -> bool:
        """Whether its compiler has swapped the rows and columns of its matrices."""
        return self.language.is_binary and self.source_language.is_transposed_in_spirv

    @property
    def writes_position(self) -> bool:
        return any(slot.builtin == "Position" for slot in self.entry_point.outputs)

    def __str__(self) -> str:
        return f"the {self.stage} stage"


class GlslVersion(NamedTuple):
    """The version by whose rules GLSL stages are linked."""

    number: int
    es: bool

    def is_before(self, desktop: int, es: int) -> bool:
        return self.number < (es if self.es else desktop)


def glsl_version(stages: Iterable[LinkedStage]) -> GlslVersion | None:
    """The highest version among the stages. A driver takes text with no `#version` as 1.10."""
    units = [each.shader.glsl for each in stages if each.shader.glsl]
    return max((GlslVersion(unit.version or 110, unit.es) for unit in units), default=None)


def is_in_program(stage: LinkedStage) -> bool:
    """Whether an OpenGL driver links a stage with the others by name. A compute stage is alone."""
    return stage.language.is_linked_by_name and stage.stage in _GRAPHICS


def used_blocks(stage: LinkedStage, *kinds: str) -> list[Block]:
    """The blocks of these kinds that a stage may use."""
    used = _at(list(stage.shader.blocks.values()), stage.entry_point.used_blocks)
    return [block for block in used if block.kind in kinds]


def used_descriptors(stage: LinkedStage) -> list[Block | Resource]:
    """The buffers and other resources that a stage may use."""
    resources = _at(stage.shader.resources, stage.entry_point.used_resources)
    return [*used_blocks(stage, "uniform", "storage"), *resources]


def _at(items: Sequence[_T], positions: frozenset[int] | None) -> Sequence[_T]:
    return items if positions is None else [items[index] for index in sorted(positions)]


def in_pipeline_order(stages: Iterable[LinkedStage]) -> list[LinkedStage]:
    """The stages, sorted. Compute and ray tracing stages may repeat: they share only a layout."""
    ordered = sorted(stages, key=lambda each: ORDER.index(each.stage))
    for first, second in pairwise(ordered):
        if first.stage == second.stage and first.stage in _GRAPHICS:
            both = (f"`{each.entry_point.name}` in {each.shader.path}" for each in (first, second))
            message = f"there are two {first.stage} stages: {' and '.join(both)}"
            hint = "name one entry point, as in `FILE:NAME` or `FILE:NAME:STAGE`"
            raise UsageError(codes.INVALID_PIPELINE, message, second.span, help=hint)
        if first.stage in _PRIMITIVE_STAGES and second.stage in _MESH_STAGES:
            message = f"{first} and {second} cannot be in one pipeline"
            raise UsageError(codes.INVALID_PIPELINE, message, second.span)
    return ordered


def neighbours(stages: Sequence[LinkedStage]) -> Iterator[tuple[LinkedStage, LinkedStage]]:
    """Each stage with the one that reads its outputs. A task shader passes memory instead."""
    return pairwise(each for each in stages if each.stage in _GRAPHICS and each.stage != "task")


def first_unfed(stages: Sequence[LinkedStage]) -> LinkedStage | None:
    """The graphics stage that comes first, if its inputs are those of a stage that is left out."""
    first = stages[0]
    return first if first.stage in (*_PRIMITIVE_STAGES[1:], "fragment") else None


def missing_stages(stages: Sequence[LinkedStage], api: Api) -> Iterator[Diagnostic]:
    """A finding for each stage that lacks its partner.

    One that is missing from either end is a warning, so that a part of a pipeline can be linked.
    """
    present = {each.stage: each for each in stages if each.stage in _GRAPHICS}
    needs: list[tuple[Stage, Stage]] = [("tess_control", "tess_evaluation"), ("task", "mesh")]
    if api != "opengl":
        needs.append(("tess_evaluation", "tess_control"))
    places = [ORDER.index(stage) for stage in present]
    for stage, partner in needs:
        if stage in present and partner not in present:
            is_gap = min(places) < ORDER.index(partner) < max(places)
            message = f"{present[stage]} needs a {partner} stage, and there is none"
            severity: Severity = "error" if is_gap else "warning"
            yield Diagnostic(severity, codes.MISSING_STAGE, message, present[stage].span)


class Use(NamedTuple):
    """One stage's declaration of a block or a resource."""

    stage: LinkedStage
    bound: Block | Resource

    @property
    def name(self) -> str:
        """The name that its author gave it. DXC and Slang keep that on a block's variable."""
        bound = self.bound
        is_on_variable = self.stage.source_language.has_cbuffers and self.stage.language.is_binary
        if isinstance(bound, Block) and (is_on_variable or not bound.name):
            return bound.instance or bound.name
        return bound.name

    @property
    def span(self) -> Span:
        return self.bound.span or self.stage.span

    @property
    def declaration(self) -> object:
        """A key that is equal where stages declare the same, as hundreds of ray stages may."""
        bound, shader = self.bound, self.stage.shader
        common = bound.kind, bound.count, bound.access
        if isinstance(bound, Resource):
            return *common, bound.image, bound.comparison
        layout = bound.known_layout or bound.declared
        return *common, layout, bound.major, shader.language, shader.compiled_from

    @property
    def compares(self) -> bool:
        """Whether it is a sampler that compares depths, or a texture that one samples."""
        bound = self.bound
        if not isinstance(bound, Resource) or bound.kind not in ("texture", "sampler"):
            return isinstance(bound, Resource) and bound.comparison
        resources = self.stage.shader.resources
        return bound.comparison or any(
            position is not None and resources[position] is bound
            for each in self.stage.entry_point.samplings or ()
            if each.compares
            for position in (each.texture, each.sampler)
        )

    @property
    def certain_samplers(self) -> list[Resource]:
        """The samplers that the stage's code is known to sample this texture with."""
        if self.bound.kind != "texture":
            return []
        resources = self.stage.shader.resources
        return [
            resources[sampler]
            for texture, sampler, _ in self.stage.entry_point.samplings or ()
            if texture is not None and sampler is not None and resources[texture] is self.bound
        ]

    @property
    def samplers(self) -> list[Resource]:
        """The samplers that the stage's code may sample this texture with."""
        bound, (shader, entry) = self.bound, self.stage
        if not isinstance(bound, Resource) or bound.kind != "texture":
            return []
        if bound.image and bound.image.multisampled:
            return []
        pairs = [Sampling(None, None, False)] if entry.samplings is None else entry.samplings
        own = (
            each
            for each in pairs
            if each.texture is None or shader.resources[each.texture] is bound
        )
        positions = dict.fromkeys(each.sampler for each in own)
        if None in positions:
            used = _at(shader.resources, entry.used_resources)
            return [each for each in used if each.kind == "sampler"]
        return [shader.resources[at] for at in positions if at is not None]

    def descriptor_kind(self, api: Api) -> str:
        """The kind of descriptor that the pipeline layout needs for it."""
        kind = self.bound.kind
        is_buffer = kind == "raw_buffer" or (kind == "counter" and api != "opengl")
        return "storage" if is_buffer else kind

    def place(self, api: Api) -> str:
        """Its binding in the API's words, or else its name."""
        bound = self.bound
        if bound.binding is None:
            return f"`{bound.name}`"
        if api == "direct3d":
            space = f", space {bound.set}" if bound.set else ""
            return f"register {bound.register}{bound.binding}{space}"
        return ("" if bound.set is None else f"set {bound.set}, ") + f"binding {bound.binding}"

    def __str__(self) -> str:
        bound = self.bound
        if isinstance(bound, Block):
            what = f"{bound.kind} block"
        elif bound.image and bound.image.format and not self.stage.language.has_format_in_type:
            what = f"{bound.image.format} {bound.type_name}"
        else:
            what = bound.type_name
        name = f" `{self.name}{subscripts(bound.dimensions)}`" if self.name else ""
        return f"{what}{name} in {self.stage}"


def finding_between(
    first: Span, second: Span, code: Code, message: str, help: str | None = None
) -> Diagnostic:
    """An error at the second of two declarations, which also locates the first."""
    related = Related("the first is in", first)
    return Diagnostic("error", code, message, second, (str(related),), help, related=(related,))
