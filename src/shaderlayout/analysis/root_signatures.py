"""Does a root signature give a stage all that its code uses? Both `link` and `lint` ask.

The rules are those of DXC's validator, with one more that only a GPU would show: root constants
must reach as far as the code reads. An access that the compiler may remove gets only a note.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from shaderlayout.diagnostics import Code, Diagnostic, Related, Severity, codes
from shaderlayout.diagnostics.wording import counted
from shaderlayout.shader.block import Block
from shaderlayout.shader.entry_point import Access, EntryPoint
from shaderlayout.shader.resource import Resource
from shaderlayout.shader.root_signature import (
    DENY_FLAGS,
    RANGE_TYPES,
    VISIBILITIES,
    RegisterRange,
    RootParameter,
    RootSignature,
)
from shaderlayout.shader.shader import Shader
from shaderlayout.shader.stages import RAY_TRACING_STAGES
from shaderlayout.types.declared import ends_in_runtime_array

_WORD = 4
_ROOT_DESCRIPTOR_KINDS = ("raw_buffer", "acceleration_structure")
_UNCERTAIN = "this is a fault only if the compiler keeps that access, which the source leaves open"


def signatures_of(shader: Shader, entry: EntryPoint) -> list[RootSignature]:
    """Those that the source attaches to an entry point: a global one, a local one, or both."""
    return [each for each in shader.root_signatures if entry.name in each.entry_points]


def check_shader(shader: Shader) -> Iterator[Diagnostic]:
    """The findings of each entry point against its own signatures."""
    for entry in shader.entry_points:
        yield from check_entry_point(shader, entry, signatures_of(shader, entry))


def check_entry_point(
    shader: Shader, entry: EntryPoint, signatures: Sequence[RootSignature]
) -> Iterator[Diagnostic]:
    """At most one finding for each buffer or resource that the entry point uses."""
    if not signatures:
        return
    for bound, accesses in accesses_by_bound(shader, entry).items():
        check = _Check(entry, signatures, _with_register(bound, shader))
        certain = [each for each in accesses if each.is_certain]
        if found := certain and check.fault(certain):
            yield found
        elif found := check.fault(accesses):
            yield replace(found, severity="note", notes=(*found.notes, _UNCERTAIN))


def accesses_by_bound(shader: Shader, entry: EntryPoint) -> dict[Block | Resource, list[Access]]:
    blocks = list(shader.blocks.values())
    by_bound: dict[Block | Resource, list[Access]] = {}
    for access in entry.accesses or ():
        bound = blocks[access.position] if access.is_block else shader.resources[access.position]
        by_bound.setdefault(bound, []).append(access)
    return by_bound


def root_descriptor_problem(bound: Block | Resource, accesses: Sequence[Access]) -> str | None:
    """Why something that is used in these ways cannot be a root descriptor, as a clause."""
    if isinstance(bound, Block):  # Of those in `t` and `u`, only a `tbuffer` is not structured.
        is_typed = bound.register != "b" and not ends_in_runtime_array(bound.declared)
    else:
        is_typed = bound.kind not in _ROOT_DESCRIPTOR_KINDS
    if is_typed:
        return "is a texture or a typed buffer"
    return "has a counter" if any(each.uses_counter for each in accesses) else None


def _with_register(bound: Block | Resource, shader: Shader) -> Block | Resource:
    """A resource that states only its space has register 0 if no other could take that."""
    if bound.binding is not None or bound.set is None:
        return bound
    rivals = (each for each in (*shader.blocks.values(), *shader.resources) if each is not bound)
    if any((each.register, each.set or 0) == (bound.register, bound.set) for each in rivals):
        return bound
    return replace(bound, binding=0)


class _Check:
    """One buffer or resource of one entry point, against the signatures that serve it."""

    def __init__(
        self, entry: EntryPoint, signatures: Sequence[RootSignature], bound: Block | Resource
    ) -> None:
        self._entry, self._signatures, self._bound = entry, signatures, bound
        self._user = f"the {entry.stage} stage `{entry.name}`"

    def fault(self, accesses: Sequence[Access]) -> Diagnostic | None:
        bound, stage = self._bound, self._entry.stage
        for signature in self._signatures:
            if (flag := DENY_FLAGS.get(stage)) in signature.flags:
                message = f"{self._user} uses `{bound.name}`, but its root signature has `{flag}`"
                return self._finding(codes.ROOT_BINDING_HIDDEN, message, "remove that flag")
        letter = next((each for each in RANGE_TYPES if each == bound.register), None)
        if letter is None or bound.binding is None or bound.is_binding_assumed:
            message = (
                f"`{bound.name}` has no register, so it is not held against the root signature"
            )
            return self._finding(codes.ASSUMED_BINDING, message, "give it a `register`", "note")
        # Of an unbounded array, only the first register must be there.
        needed = RegisterRange(
            letter=letter, first=bound.binding, space=bound.set or 0, count=bound.count or 1
        )
        touching = [
            (parameter, each)
            for signature in self._signatures
            for parameter, each in signature.ranges
            if (each.letter, each.space) == (needed.letter, needed.space)
            and each.first < needed.end
            and needed.first < each.end
        ]
        covering = [
            p for p, each in touching if each.first <= needed.first and needed.end <= each.end
        ]
        for parameter in covering:
            if parameter.visibility in (None, stage):
                return self._misuse(parameter, needed, accesses)
        uses = f"{self._user} uses `{bound.name}` at {needed}"
        if viewer := next((each.visibility for each in covering), None):
            message = f"{uses}, which its root signature shows only to the {viewer} stage"
            hint = (
                f"replace `SHADER_VISIBILITY_{VISIBILITIES[viewer]}` with `SHADER_VISIBILITY_ALL`"
            )
            return self._finding(codes.ROOT_BINDING_HIDDEN, message, hint)
        return self._missing(uses, needed, [each for _, each in touching])

    def _missing(
        self, uses: str, needed: RegisterRange, partial: list[RegisterRange]
    ) -> Diagnostic:
        message = f"{uses}, which its root signature lacks"
        count = "unbounded" if self._bound.count is None else needed.count
        settings = [f"{needed.letter}{needed.first}"]
        settings += [f"numDescriptors = {count}"] if count != 1 else []
        settings += [f"space = {needed.space}"] if needed.space else []
        hint = f"add `DescriptorTable({RANGE_TYPES[needed.letter]}({', '.join(settings)}))`"
        if partial:
            message = f"{uses}, and its root signature's range has only {partial[0]}"
            hint = "give one range all the registers of the array"
        if self._entry.stage in RAY_TRACING_STAGES and len(self._signatures) < 2:
            other = "global" if self._signatures[0].is_local else "local"
            hint += f", unless the program gives this shader a {other} root signature that has it"
            return self._finding(codes.ROOT_BINDING_MISSING, message, hint, "note")
        return self._finding(codes.ROOT_BINDING_MISSING, message, hint)

    def _misuse(
        self, parameter: RootParameter, needed: RegisterRange, accesses: Sequence[Access]
    ) -> Diagnostic | None:
        """The finding if the parameter at its register cannot be what the code takes it for."""
        bound = self._bound
        if parameter.constants is not None:
            last = max(accesses, key=lambda each: each.end)
            if last.end <= parameter.constants * _WORD:
                return None
            words = -(-last.end // _WORD)
            message = (
                f"{self._user} reads `{last.path}`, which needs {counted(words, 'root constant')} "
                f"at {needed}, but its root signature gives {parameter.constants}"
            )
            hint = f"write `num32BitConstants = {words}`, and set them all in the program"
            return self._finding(codes.TOO_FEW_ROOT_CONSTANTS, message, hint)
        if parameter.kind != "descriptor":
            return None
        if not (problem := root_descriptor_problem(bound, accesses)):
            return None
        message = f"`{bound.name}` {problem}, so {needed} cannot be a root descriptor"
        return self._finding(codes.ROOT_BINDING_MISSING, message, "put it in a `DescriptorTable`")

    def _finding(
        self, code: Code, message: str, hint: str, severity: Severity = "error"
    ) -> Diagnostic:
        spans = filter(None, (each.span for each in self._signatures))
        related = tuple(Related("the root signature is at", span) for span in spans)
        notes, span = tuple(map(str, related)), self._bound.span or self._entry.span
        return Diagnostic(severity, code, message, span, notes, hint, related=related)
