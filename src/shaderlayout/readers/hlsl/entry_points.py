"""Which functions are entry points, and what each declares.

A flag or `[shader]` names one. Without those, a function counts if its attributes or its semantics
leave no doubt of its stage, so that a file with a vertex and a pixel shader shows both.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from shaderlayout.diagnostics import Error, InputError, Span, codes
from shaderlayout.diagnostics.wording import choices_hint, did_you_mean
from shaderlayout.readers.detection import stage_from_name
from shaderlayout.readers.hlsl.interface import Interface
from shaderlayout.readers.hlsl.model import (
    ArrayOf,
    Attribute,
    Function,
    HlslType,
    Object,
    Record,
    Variable,
    peel,
)
from shaderlayout.readers.hlsl.target import PROFILE, PROFILES
from shaderlayout.readers.hlsl.unit import Unit
from shaderlayout.readers.hlsl.varyings import PRIMITIVES, Varying, Varyings, is_written
from shaderlayout.readers.options import Options
from shaderlayout.shader.entry_point import EntryPoint, Tessellation
from shaderlayout.shader.stages import Stage
from shaderlayout.types.declared import Type


def _payload(function: Function, stage: Stage, parser: Unit) -> Type | None:
    """The type that an amplification shader passes to a mesh shader, or `None` if unknown."""
    type: HlslType | None = None
    with suppress(Error):
        if stage == "mesh":
            parameters = parser.parameters_of(function)
            type = next((each.type for each in parameters if "payload" in each.modifiers), None)
        elif stage == "task":
            type = _dispatched(parser.body_of(function), parser)
        return parser.lowering.declared(type) if type else None
    return None


def _dispatched(body: list[str], parser: Unit) -> HlslType | None:
    """The type of the last argument of `DispatchMesh`, if that is a local struct or a global."""
    if "DispatchMesh" not in body or ";" not in body[(call := body.index("DispatchMesh")) :]:
        return None
    end = body.index(";", call)
    comma, name = body[end - 3 : end - 1] if end - call > 3 else ("", "")
    if comma != ",":
        return None
    before_name = {body[at - 1] for at in range(1, call) if body[at] == name}
    if local := next((each for each in parser.records if each.name in before_name), None):
        return local
    found = parser.cursor.file_scope.own(name)
    return found.type if isinstance(found, Variable) else None


_WITH_VARYINGS: dict[str, Stage] = {
    "vertex": "vertex",
    "hull": "tess_control",
    "domain": "tess_evaluation",
    "geometry": "geometry",
    "pixel": "fragment",
    "compute": "compute",
    "amplification": "task",
    "mesh": "mesh",
}
_STAGES: dict[str, Stage | None] = {
    **_WITH_VARYINGS,
    "raygeneration": "ray_generation",
    "intersection": "intersection",
    "anyhit": "any_hit",
    "closesthit": "closest_hit",
    "miss": "miss",
    "callable": "callable",
    "node": None,
}
# The first of these attributes that a function has tells its stage.
_STAGE_ATTRIBUTES: dict[str, Stage] = {
    "patchconstantfunc": "tess_control",
    "domain": "tess_evaluation",
    "maxvertexcount": "geometry",
    "outputtopology": "mesh",
    "numthreads": "compute",
    "earlydepthstencil": "fragment",
}
_PIXEL_OUTPUTS = ("SV_TARGET", "SV_DEPTH", "SV_COVERAGE", "SV_STENCILREF")
_PIXEL_INPUTS = ("SV_ISFRONTFACE", "SV_SAMPLEINDEX", "SV_COVERAGE", "SV_BARYCENTRICS")
_DISCARDS = frozenset(("discard", "clip"))
# The end of a file's name without its extension, as in `shadow_ps` and `ShadowVS`.
_NAME_ENDING = re.compile(r"(?:^|[-_])(vs|ps)$|(VS|PS)$(?<![A-Z]{3})")
_PATCH_KINDS = {"tri": "triangles", "quad": "quads", "isoline": "isolines"}
_PARTITIONS = {
    "integer": "equal",
    "pow2": "equal",
    "fractional_even": "fractional_even",
    "fractional_odd": "fractional_odd",
}
_TOPOLOGIES = {"triangle_cw": "cw", "triangle_ccw": "ccw", "point": "point", "line": "line"}


class Candidate(NamedTuple):
    """A function that may be an entry point. `model` is the shader model that an effect gives.

    It `is_stated` if a flag or `[shader]` names it, and is otherwise inferred.
    """

    function: Function
    stage: Stage
    is_stated: bool
    model: int | None = None


class EntryPoints:
    """Finds and reads entry points as DXC does. Another compiler replaces the class attributes."""

    stage_names: Mapping[str, Stage | None] = _STAGES
    varyings_class = Varyings
    interface_class = Interface

    def __init__(self, parser: Unit, options: Options, path: str) -> None:
        self._parser = parser
        self._options = options
        self._path = path
        self._target = parser.target
        self._report = parser.report
        self._by_name = {function.result.name: function for function in parser.functions}

    def read(self) -> list[tuple[Function, EntryPoint]]:
        """Each entry point. One that is only inferred is left out if it cannot be read."""
        found = []
        for candidate in self.candidates():
            result = candidate.function.result
            with self._report.declaring("entry point", result.name, result.at):
                try:
                    found.append((candidate.function, self.entry_point(candidate)))
                except Error as error:
                    if candidate.is_stated or error.code.group == "limit":
                        raise
                    if _is_marked(result) or error.code != codes.MISSING_SEMANTIC:
                        message = f"`{result.name}` is left out of the entry points"
                        note = error.diagnostic.message
                        self._report.warn(error.code, message, result.at, note=note)
        return found

    # Choosing

    def candidates(self) -> list[Candidate]:
        target = self._target
        if target.entry is not None and target.profile != "lib":
            return self.named(target.entry, target.stage)
        marked = [
            Candidate(function, stage, True)
            for function in self._parser.functions
            if (stage := self._marked_stage(function))
        ]
        if target.profile == "lib":
            return [each for each in marked if self._options.entry in (None, each[0].result.name)]
        if target.stage and "main" in self._by_name:
            return self.named("main", target.stage)
        found = marked or self._in_techniques() or list(self._inferred())
        chosen = [each for each in found if target.stage in (None, each.stage)]
        # Where `--stage` chooses none, the error that follows lists those that there are.
        return found if self._options.stage and not chosen else chosen

    def named(self, name: str, stage: Stage | None) -> list[Candidate]:
        """The function that a flag names, unless neither a flag nor its code gives its stage."""
        function = self._by_name.get(name.rpartition("::")[2])
        if function is None:
            hint = did_you_mean(name, self._by_name)
            message = f"there is no function `{name}`"
            raise InputError(codes.UNKNOWN_ENTRY_POINT, message, Span(self._path, 1, 1), help=hint)
        stage = stage or self._marked_stage(function) or self._inferred_stage(function)
        if stage is None and self._is_depth_only(function):
            stage = "fragment"
        if stage is None:
            message = f"cannot tell which stage `{name}` is for, so it is left out"
            hint = "give its profile, such as `-T vs_6_0`"
            self._report.warn(codes.UNKNOWN_STAGE, message, function.result.at, help=hint)
        return [Candidate(function, stage, True)] if stage else []

    def _marked_stage(self, function: Function) -> Stage | None:
        attribute = function.result.attributes.get("shader")
        return self.stage_names[self._choice(attribute, self.stage_names)] if attribute else None

    def _in_techniques(self) -> list[Candidate]:
        """The functions in an effect's `compile vs_3_0 F()` or `CompileShader(vs_4_0, F())`."""
        texts, found = self._parser.texts, dict[Function, Candidate]()
        for at in (at for technique in self._parser.techniques for at in technique):
            if (profile := PROFILE.fullmatch(texts[at])) and (stage := PROFILES[profile[1]]):
                function = self._by_name.get(texts[at + 1 + (texts[at + 1] == ",")])
                if function:
                    found[function] = Candidate(function, stage, False, int(profile[2]))
        return list(found.values())

    def _inferred(self) -> Iterator[Candidate]:
        """The functions whose attributes or semantics show their stage, and that nothing calls."""
        parser = self._parser
        signs = {":", *(each.name for each in parser.records if _has_semantics(each))}
        has_pixel_shader, depth_only = False, []
        for function in parser.functions:
            result, parameters = function.result, function.parameters
            if "shader" in result.attributes or not (
                _is_marked(result)
                or result.semantic
                or result.type.name in signs
                or not signs.isdisjoint(parser.texts[parameters.start : parameters.stop])
            ):
                continue
            stage = self._inferred_stage(function)
            if stage and (_is_marked(result) or result.name not in self._named_in_bodies):
                has_pixel_shader |= stage == "fragment"
                yield Candidate(function, stage, False)
            elif not stage and self._is_depth_only(function):
                depth_only.append(function)
        # An uncalled helper can look like a depth-only pixel shader, so only a lone one counts.
        uncalled = [each for each in depth_only if each.result.name not in self._named_in_bodies]
        if len(uncalled) == 1 and not has_pixel_shader:
            yield Candidate(uncalled[0], "fragment", False)

    @cached_property
    def _named_in_bodies(self) -> set[str]:
        texts, functions = self._parser.texts, self._parser.functions
        return set().union(*(texts[each.body.start : each.body.stop] for each in functions))

    def _inferred_stage(self, function: Function) -> Stage | None:
        result = function.result
        from_name = _stage_from_file_name(self._path) if result.name == "main" else None
        for attribute, stage in _STAGE_ATTRIBUTES.items():
            if attribute in result.attributes:
                body = self._parser.body_of(function)
                return "task" if stage == "compute" and "DispatchMesh" in body else stage
        try:
            parameters = self._parser.parameters_of(function)
        except Error:
            return from_name
        outputs = [each for each in parameters if is_written(each)]
        written = {name for each in (result, *outputs) for name in _semantics(each, set())}
        if any(name.startswith(_PIXEL_OUTPUTS) for name in written):
            return "fragment"
        if any(name.startswith("SV_POSITION") for name in written):
            return "vertex"
        if result.name == "main" and not from_name and self._is_depth_only(function):
            return "fragment"
        return from_name

    def _is_depth_only(self, function: Function) -> bool:
        """Whether a function with no outputs has an input or a statement of a pixel shader."""
        try:
            parameters = self._parser.parameters_of(function)
        except Error:
            return False
        if function.result.type.name != "void" or any(map(is_written, parameters)):
            return False
        read = [name for each in parameters for name in _semantics(each, set())]
        if any(name.startswith(("SV_POSITION", *_PIXEL_INPUTS)) for name in read):
            return True
        body = self._parser.body_of(function)
        return not _DISCARDS.isdisjoint(body)

    # Reading

    def entry_point(self, candidate: Candidate) -> EntryPoint:
        function, stage, _, model = candidate
        parser, result = self._parser, function.result
        varyings: list[Varying] = []
        if stage in _WITH_VARYINGS.values():
            reader = self.varyings_class(parser, stage)
            varyings += reader.of_function(function)
            if stage == "tess_control" and (patch := self._patch_function(result)):
                varyings += reader.of_function(patch, is_patch_function=True)
        model = model or (self._target.model or (6, 0))[0]
        is_old = model < 4 or (self._options.has("-Gec") and not self._target.spirv)
        inputs, outputs = (
            self.interface_class(
                [each for each in varyings if each.channel.is_output == is_output],
                (stage, is_output),
                parser,
                self._options,
                is_old,
            ).slots()
            for is_output in (False, True)
        )
        return EntryPoint(
            name=result.name,
            stage=stage,
            inputs=inputs,
            outputs=outputs,
            workgroup_size=self.workgroup_size(result, stage),
            tessellation=self._tessellation(result) if stage.startswith("tess_") else None,
            input_vertices=self._input_vertices(function, stage),
            payload=_payload(function, stage, parser),
            span=self._report.span(result.at),
        )

    def _input_vertices(self, function: Function, stage: Stage) -> int | None:
        """The length of a geometry shader's array of vertices, or of a domain shader's patch."""
        if stage not in ("geometry", "tess_evaluation"):
            return None
        for parameter in self._parser.parameters_of(function):
            match parameter.type:
                case ArrayOf(_, length) if not PRIMITIVES.isdisjoint(parameter.modifiers):
                    return length
                case Object(_, "OutputPatch", (_, int(length))):
                    return length
        return None

    def _patch_function(self, result: Variable) -> Function | None:
        attribute = result.attributes.get("patchconstantfunc")
        if attribute is None:
            return None
        name = self._parser.constants.string(attribute)
        if name not in self._by_name:
            hint = did_you_mean(name, self._by_name)
            message = f"there is no function `{name}`"
            raise self._report.error(codes.UNKNOWN_NAME, message, attribute.at, help=hint)
        return self._by_name[name]

    def workgroup_size(self, result: Variable, stage: Stage) -> tuple[int, int, int] | None:
        attribute = result.attributes.get("numthreads")
        if attribute is None or stage not in ("compute", "task", "mesh"):
            return None
        x, y, z = self._parser.constants.integers(attribute, 3, 3)
        return x, y, z

    def _tessellation(self, result: Variable) -> Tessellation:
        def mode(name: str, meanings: Mapping[str, str]) -> str | None:
            attribute = result.attributes.get(name)
            return meanings[self._choice(attribute, meanings)] if attribute else None

        topology = mode("outputtopology", _TOPOLOGIES)
        points = result.attributes.get("outputcontrolpoints")
        partitioning = result.attributes.get("partitioning")
        if partitioning and self._choice(partitioning, _PARTITIONS) == "pow2":
            message = "Vulkan has no `pow2` partitioning; it is given as the nearest, `equal`"
            self._report.warn(codes.IGNORED_ANNOTATION, message, partitioning.at)
        return Tessellation(
            patch_kind=mode("domain", _PATCH_KINDS),
            winding=topology if topology in ("cw", "ccw") else None,
            partition=mode("partitioning", _PARTITIONS),
            control_points=self._parser.constants.integer(points) if points else None,
            point_mode=topology == "point",
        )

    def _choice(self, attribute: Attribute, choices: Mapping[str, object]) -> str:
        text = self._parser.constants.string(attribute).lower()
        if text not in choices:
            message = f"`{self._parser.texts[attribute.at]}` cannot be `{text}`"
            hint = choices_hint(text, choices)
            raise self._report.error(codes.INVALID_ATTRIBUTE, message, attribute.at, help=hint)
        return text


def _stage_from_file_name(path: str) -> Stage | None:
    stem, _ = os.path.splitext(os.path.basename(path))
    ending = _NAME_ENDING.search(stem)
    return stage_from_name(path) or (PROFILES[(ending[1] or ending[2]).lower()] if ending else None)


def _is_marked(result: Variable) -> bool:
    """Whether a function's name or attributes suggest that it is an entry point."""
    return result.name == "main" or bool(result.attributes)


def _has_semantics(record: Record) -> bool:
    return any(member.semantic or member.is_base for member in record.members)


def _semantics(variable: Variable, seen: set[Record]) -> Iterator[str]:
    element, _ = peel(variable.type)
    if variable.semantic:
        yield variable.semantic.upper()
    elif isinstance(element, Record) and element not in seen:
        seen.add(element)
        for member in element.members:
            yield from _semantics(member, seen)
