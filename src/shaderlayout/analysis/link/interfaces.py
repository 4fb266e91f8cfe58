"""Whether one stage's outputs supply the next stage's inputs.

Vulkan and WebGPU pair them by location and component, OpenGL by name where there are no
locations, and Direct3D by semantic, which must also lie in the same signature register
unless a mesh shader writes it.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from shaderlayout.analysis.link.stage import LinkedStage
from shaderlayout.analysis.link.wholes import (
    Whole,
    declared_type,
    first_difference,
    goes_by_variable,
    wholes,
)
from shaderlayout.diagnostics.diagnostic import Diagnostic, Severity, warning
from shaderlayout.diagnostics.wording import did_you_mean, indefinite
from shaderlayout.shader.entry_point import Slot
from shaderlayout.shader.locations import components
from shaderlayout.shader.shader import Api
from shaderlayout.types.declared import Matrix, Vector, array_of, peel_arrays
from shaderlayout.types.spelling import spell

_SUBSCRIPT = re.compile(r"\[\d+\]")
_DIRECTION = re.compile(r"^(?:in|out|i|o)(?:_|(?=[A-Z]))")
_Key = tuple[object, ...]
_PER_PRIMITIVE = {
    "glsl": "`perprimitiveEXT`",
    "hlsl": "`[[vk::ext_decorate(5271)]]`",
    "wgsl": "`@per_primitive`",
    "spirv": "the decoration `PerPrimitiveEXT`",
}


def check_interface(writer: LinkedStage, reader: LinkedStage, api: Api) -> list[Diagnostic]:
    """A matrix or an array has many slots, and gets one finding of each kind."""
    interface = _Interface(writer, reader, api)
    found: dict[tuple[str, str, object], Diagnostic] = {}
    for slot, diagnostic in interface.findings():
        whole = _SUBSCRIPT.sub("", slot.name) or id(interface.whole_of[id(slot)])
        found.setdefault((diagnostic.severity, diagnostic.code, whole), diagnostic)
    return list({id(each): each for each in found.values()}.values())


class Connection(NamedTuple):
    """An input with the output that supplies it, or either alone."""

    output: Slot | None
    input: Slot | None
    findings: list[Diagnostic]


def connections(writer: LinkedStage, reader: LinkedStage, api: Api) -> list[Connection]:
    """Every slot that takes part, with all that is found about it."""
    interface = _Interface(writer, reader, api)
    found: dict[int, list[Diagnostic]] = {}
    for slot, diagnostic in interface.findings():
        found.setdefault(id(slot), []).append(diagnostic)
    pairs = interface.pairs()
    return [Connection(out, into, found.get(id(into or out), [])) for out, into in pairs]


class _Interface:
    def __init__(self, writer: LinkedStage, reader: LinkedStage, api: Api) -> None:
        self._writer, self._reader, self._api = writer, reader, api
        self._outputs = dict(self._keyed(writer.entry_point.outputs))
        self.whole_of = wholes(writer.entry_point.outputs, api)
        self.whole_of |= wholes(reader.entry_point.inputs, api)
        self._by_semantic = {
            (slot.semantic, slot.patch): slot for slot in self._outputs.values() if slot.semantic
        }
        self._by_name = {slot.name: slot for slot in self._outputs.values()}
        self._by_plain_name = {_plain_name(slot): slot for slot in reversed(self._outputs.values())}
        self._by_component: dict[tuple[int | None, int], Slot] = {
            (slot.location, component): slot
            for slot in self._outputs.values()
            if slot.location is not None
            for component in components(slot)
        }

    def _keyed(self, slots: Iterable[Slot]) -> Iterator[tuple[tuple[_Key, bool], Slot]]:
        """What each slot is paired by. Only Direct3D has built-ins in the same space."""
        seen: Counter[object] = Counter()
        for slot in slots:
            key: _Key
            if self._api == "direct3d" and slot.semantic:
                key = (slot.semantic,)
            elif slot.builtin:
                continue
            elif slot.location is None:
                key = (slot.name,)
            else:
                key = (slot.location, slot.component)
            seen[key, slot.patch] += 1  # A wide 64-bit vector has two slots of one name.
            yield ((*key, seen[key, slot.patch]), slot.patch), slot

    def _supplier(self, key: _Key, patch: bool) -> Slot | None:
        return self._outputs.get((key, patch)) or self._outputs.get((key, not patch))

    def pairs(self) -> Iterator[tuple[Slot | None, Slot | None]]:
        """Built-ins count only where they are paired: the pipeline serves the rest."""
        unread = {id(slot): slot for slot in self._outputs.values() if not slot.builtin}
        for key, slot in self._keyed(self._reader.entry_point.inputs):
            output = self._supplier(*key)
            unread.pop(id(output), None)
            if output or not slot.builtin:
                yield output, slot
        yield from ((slot, None) for slot in unread.values())

    def findings(self) -> Iterator[tuple[Slot, Diagnostic]]:
        accounted_for: set[int] = set()
        misfits = self._misfits()
        for (key, patch), slot in self._keyed(self._reader.entry_point.inputs):
            output = self._supplier(key, patch)
            meant = self._by_semantic.get((slot.semantic or "", patch))
            if output is not None and output.semantic == slot.semantic:
                meant = output  # A binary may give several variables one semantic.
            accounted_for |= {id(output), id(meant)}
            if meant is not None and meant is not output:
                yield slot, self._displaced(slot, meant, output)
                continue
            if misfit := misfits.get(id(self.whole_of[id(slot)])):
                yield slot, misfit
            if output is not None:
                yield from ((slot, each) for each in self._compare(output, slot))
            elif not slot.builtin and not misfit:
                yield slot, self._unsupplied(slot)
        for slot in self._outputs.values():
            if id(slot) not in accounted_for and not slot.builtin:
                if misfit := misfits.get(id(self.whole_of[id(slot)])):
                    yield slot, misfit
                elif not slot.xfb:
                    message = (
                        f"the {self._writer.stage} output {self._named(slot)} "
                        f"is not read by {self._reader}"
                    )
                    yield slot, warning("unread-output", message, slot.span or self._writer.span)

    def _misfits(self) -> dict[int, Diagnostic]:
        """By the `id` of each whole, on either side, how it differs from one that it meets."""
        by_variable = {
            slot.variable: slot for slot in self._outputs.values() if self._by_its_name(slot)
        }
        meetings: dict[tuple[int, int], tuple[Whole, Whole]] = {}
        for output, slot in self.pairs():
            if slot and self._by_its_name(slot):
                output = by_variable.get(slot.variable)
            if output and slot and not slot.builtin:
                theirs, mine = self.whole_of[id(output)], self.whole_of[id(slot)]
                meetings[id(theirs), id(mine)] = theirs, mine
        found: dict[int, Diagnostic] = {}
        for both, (theirs, mine) in meetings.items():
            if misfit := self._compare_wholes(theirs, mine):
                for each in both:
                    found.setdefault(each, misfit)
        return found

    def _by_its_name(self, slot: Slot) -> bool:
        return slot.location is None and goes_by_variable(slot, self._api)

    def _compare(self, output: Slot, slot: Slot) -> Iterator[Diagnostic]:
        if output.patch != slot.patch:
            mine, theirs = ("patch", "vertex") if slot.patch else ("vertex", "patch")
            problem = f"is per {mine}, but {self._output(output)} is per {theirs}"
            yield self._about(slot, "error", "patch-mismatch", problem, output)
        by_register = self._api == "direct3d" and self._writer.stage != "mesh"
        if by_register and None not in (output.register, slot.register):
            yield from self._compare_registers(output, slot)
        if slot.builtin:
            return
        if output.per_primitive != slot.per_primitive and self._api != "direct3d":
            yield self._other_rate(output, slot)
        if slot.semantic and output.semantic and slot.semantic != output.semantic:
            problem = f"asks for {slot.semantic}, but gets {output.semantic}"
            yield self._about(slot, "warning", "semantic-mismatch", problem, output)
        if (meant := self._namesake(output, slot)) is not None:
            problem = f"gets {_name(output)}, but {self._output(meant)} is at {_place(meant)}"
            hint = "stages meet by location, not by name"
            yield self._about(slot, "warning", "member-order", problem, meant, hint)
        mine, theirs = (_manner(each, self._api) for each in (slot, output))
        if mine != theirs and self._api in ("webgpu", "opengl"):
            # Desktop OpenGL has let them differ since 4.3.
            severity: Severity = "error" if self._api == "webgpu" else "warning"
            problem = f"is {mine}, but {self._output(output)} is {theirs}"
            yield self._about(slot, severity, "interpolation-mismatch", problem, output)

    def _namesake(self, output: Slot, slot: Slot) -> Slot | None:
        """The output that is named as the input is, if another one supplies it."""
        name = _plain_name(slot)
        if slot.semantic or slot.location is None or not name or name == _plain_name(output):
            return None
        meant = self._by_plain_name.get(name)
        return meant if meant and meant.location is not None else None

    def _compare_registers(self, output: Slot, slot: Slot) -> Iterator[Diagnostic]:
        if output.register != slot.register:
            problem = (
                f"is expected in register {_register(slot)}, "
                f"but {self._writer} writes it to {_register(output)}"
            )
            hint = "declare the same members in the same order in both stages, system values too"
            yield self._about(slot, "error", "signature-mismatch", problem, output, hint)

    def _compare_wholes(self, outputs: Whole, inputs: Whole) -> Diagnostic | None:
        if (difference := first_difference(outputs, inputs, self._api)) is None:
            return None
        output, slot = difference
        if output and slot and declared_type(output) != declared_type(slot):
            return self._other_type(output, slot)
        has = [self._named(each) if each else "nothing" for each in (slot, output)]
        hint = None
        if goes_by_variable(inputs[0], self._api):
            hint = "give both the same members, with the same names and in the same order"
        names = [
            f"`{whole[0].variable}`" if whole[0].variable else "(unnamed)"
            for whole in (inputs, outputs)
        ]
        message = (
            f"the {self._reader.stage} input {names[0]} has {has[0]} "
            f"where {names[1]} of {self._writer} has {has[1]}"
        )
        span = (slot or inputs[0]).span or self._reader.span
        notes = self._where(output or outputs[0])
        return Diagnostic("error", "interface-mismatch", message, span, notes, hint)

    def _other_type(self, output: Slot, slot: Slot) -> Diagnostic | None:
        problem = (
            f"is {_type(slot, self._reader)}, "
            f"but {self._output(output)} is {_type(output, self._writer)}"
        )
        mine, theirs = declared_type(slot), declared_type(output)
        if output.scalar == slot.scalar:
            if self._api == "direct3d" and slot.width < output.width:
                return None
            is_shorter = (
                isinstance(mine, Vector)
                and isinstance(theirs, Vector)
                and mine.length < theirs.length
            )
            if self._api == "vulkan" and is_shorter and output.location == slot.location:
                problem += ", which needs the feature `maintenance4`"
                return self._about(slot, "note", "narrower-input", problem, output)
        return self._about(slot, "error", "interface-mismatch", problem, output)

    def _other_rate(self, output: Slot, slot: Slot) -> Diagnostic:
        """Only Direct3D finds out by itself which of a pixel shader's inputs are per primitive."""
        qualifier = _PER_PRIMITIVE[self._reader.shader.language]
        if slot.per_primitive:
            problem = f"is per primitive, but {self._output(output)} is per vertex"
            hint = f"remove {qualifier} from the input"
        else:
            problem = f"is per vertex, but {self._output(output)} is per primitive"
            hint = f"declare the input with {qualifier}"
        return self._about(slot, "error", "per-primitive-mismatch", problem, output, hint)

    def _displaced(self, slot: Slot, meant: Slot, found: Slot | None) -> Diagnostic:
        gets = f"gets {found.semantic or _name(found)}" if found else "gets nothing"
        problem = f"asks for {slot.semantic} but {gets}: {self._writer} puts it at {_place(meant)}"
        hint = (
            "Vulkan numbers locations in the order of declaration: "
            "use one struct in both stages, or `[[vk::location(N)]]`"
        )
        return self._about(slot, "error", "semantic-mismatch", problem, meant, hint)

    def _unsupplied(self, slot: Slot) -> Diagnostic:
        problem = f"has no output in {self._writer}"
        if slot.used is False:
            return self._about(slot, "warning", "unused-input", f"{problem}, but is never used")
        hint = None
        covering = self._by_component.get((slot.location, slot.component))
        if covering and self._api != "direct3d":
            hint = f"{_name(covering)} covers it, but starts at component {covering.component}"
        if slot.name and (namesake := self._by_name.get(slot.name)):
            hint = f"the output {_name(namesake)} has {self._identity(namesake) or 'no location'}"
        elif slot.location is None:
            hint = did_you_mean(slot.name, list(self._by_name)[:200])
        return self._about(slot, "error", "missing-output", problem, hint=hint)

    def _identity(self, slot: Slot) -> str | None:
        """What pairs it, unless that is its name."""
        if self._api == "direct3d":
            return slot.semantic
        return None if slot.location is None else _place(slot)

    def _named(self, slot: Slot) -> str:
        identity = self._identity(slot)
        return f"{_name(slot)} ({identity})" if identity else _name(slot)

    def _output(self, output: Slot) -> str:
        return f"{_name(output)} of {self._writer}"

    def _about(
        self,
        slot: Slot,
        severity: Severity,
        code: str,
        problem: str,
        output: Slot | None = None,
        hint: str | None = None,
    ) -> Diagnostic:
        message = f"the {self._reader.stage} input {self._named(slot)} {problem}"
        notes = self._where(output) if output else ()
        return Diagnostic(severity, code, message, slot.span or self._reader.span, notes, hint)

    def _where(self, output: Slot) -> tuple[str]:
        return (f"the output is in {output.span or self._writer.span}",)


def _name(slot: Slot) -> str:
    return f"`{slot.name}`" if slot.name else "(unnamed)"


def _plain_name(slot: Slot) -> str:
    """Equal for `outNormal`, `in_normal` and `vertex.normal`."""
    return _DIRECTION.sub("", _SUBSCRIPT.sub("", slot.name).rpartition(".")[2]).lower()


def _place(slot: Slot) -> str:
    return f"location {slot.location}" + (f", component {slot.component}" if slot.component else "")


def _register(slot: Slot) -> str:
    number, first = slot.register or (0, 0)
    return f"{number}.{'xyzw'[first : first + slot.width]}" if first else str(number)


def _manner(slot: Slot, api: Api) -> str:
    """Only WebGPU holds the stages to one sampling."""
    sampling = f" with `{slot.sampling}` sampling" if slot.sampling and api == "webgpu" else ""
    return (slot.interpolation or "smooth") + sampling


def _type(slot: Slot, stage: LinkedStage) -> str:
    element, lengths = peel_arrays(declared_type(slot))
    is_part = bool(lengths) or isinstance(element, Matrix)
    if isinstance(element, Matrix) and stage.shader.language == "hlsl":
        element = Matrix(element.scalar, rows=element.columns, columns=element.rows)
    type = spell(array_of(element, lengths), stage.shader.language)
    return "part of " * is_part + indefinite(type)
