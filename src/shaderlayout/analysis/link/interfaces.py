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
from shaderlayout.diagnostics.diagnostic import Diagnostic, Severity
from shaderlayout.diagnostics.wording import did_you_mean
from shaderlayout.shader.entry_point import Slot
from shaderlayout.shader.locations import components
from shaderlayout.shader.shader import Api
from shaderlayout.types.declared import Scalar, vector_of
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
    found: dict[tuple[str, str, object], Diagnostic] = {}
    for slot, diagnostic in _Interface(writer, reader, api).findings():
        whole = _SUBSCRIPT.sub("", slot.name) or id(slot)
        found.setdefault((diagnostic.severity, diagnostic.code, whole), diagnostic)
    return list(found.values())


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
        paired_by_name: set[str] = set()
        for (key, patch), slot in self._keyed(self._reader.entry_point.inputs):
            output = self._supplier(key, patch)
            meant = self._by_semantic.get((slot.semantic or "", patch))
            if output is not None and output.semantic == slot.semantic:
                meant = output  # A binary may give several variables one semantic.
            accounted_for |= {id(output), id(meant)}
            if meant is not None and meant is not output:
                yield slot, self._displaced(slot, meant, output)
            elif output is not None:
                yield from ((slot, each) for each in self._compare(output, slot))
                if slot.location is None and self._api != "direct3d":
                    paired_by_name.add(output.variable)
            elif not slot.builtin:
                yield slot, self._unsupplied(slot)
        for slot in self._outputs.values():
            if id(slot) not in accounted_for and not slot.builtin:
                if slot.variable in paired_by_name:
                    problem = f"has no counterpart in `{slot.variable}` of {self._reader}"
                    yield slot, self._about_output(slot, "error", "interface-mismatch", problem)
                elif not slot.xfb:
                    problem = f"is not read by {self._reader}"
                    yield slot, self._about_output(slot, "warning", "unread-output", problem)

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
        yield from self._compare_types(output, slot)
        if output.per_primitive != slot.per_primitive and self._api != "direct3d":
            yield self._other_rate(output, slot)
        if slot.semantic and output.semantic and slot.semantic != output.semantic:
            problem = f"asks for {slot.semantic}, but gets {output.semantic}"
            yield self._about(slot, "warning", "semantic-mismatch", problem, output)
        if (meant := self._namesake(output, slot)) is not None:
            problem = f"gets {_name(output)}, but {self._output(meant)} is at {_place(meant)}"
            hint = "stages meet by location, not by name"
            yield self._about(slot, "warning", "member-order", problem, meant, hint)
        mine, theirs = (each.interpolation or "smooth" for each in (slot, output))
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

    def _compare_types(self, output: Slot, slot: Slot) -> Iterator[Diagnostic]:
        same_scalar = output.scalar == slot.scalar
        if same_scalar and output.width == slot.width:
            return
        problem = (
            f"is a `{_type(slot, self._reader)}`, "
            f"but {self._output(output)} is a `{_type(output, self._writer)}`"
        )
        is_narrower = same_scalar and slot.width < output.width
        if is_narrower and self._api == "direct3d":
            return
        if is_narrower and self._api == "vulkan" and slot.width > 1:
            problem += ", which needs the feature `maintenance4`"
            yield self._about(slot, "note", "narrower-input", problem, output)
        else:
            yield self._about(slot, "error", "interface-mismatch", problem, output)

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
            hint = f"{_name(covering)} covers that place, but starts at {_place(covering)}"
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
        notes = (f"the output is in {output.span or self._writer.span}",) if output else ()
        return Diagnostic(severity, code, message, slot.span or self._reader.span, notes, hint)

    def _about_output(self, slot: Slot, severity: Severity, code: str, problem: str) -> Diagnostic:
        message = f"the {self._writer.stage} output {self._named(slot)} {problem}"
        return Diagnostic(severity, code, message, slot.span or self._writer.span)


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


def _type(slot: Slot, stage: LinkedStage) -> str:
    return spell(vector_of(Scalar(slot.scalar), slot.width), stage.shader.language)
