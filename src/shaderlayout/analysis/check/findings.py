"""Turning the faults that are reported into findings, with their consequences and their help."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache

from shaderlayout.analysis.check import host_syntax
from shaderlayout.analysis.check.faults import Fault
from shaderlayout.analysis.check.result import Finding, Row, Side, Site
from shaderlayout.analysis.check.values import NUMBER_CODES
from shaderlayout.analysis.member_names import is_padding_name
from shaderlayout.diagnostics import Related, TextSpan, codes
from shaderlayout.diagnostics.edits import Step
from shaderlayout.diagnostics.wording import command_to_run, counted, listed
from shaderlayout.shader.host_languages import CSHARP, HOST_LANGUAGES
from shaderlayout.shader.languages import LANGUAGES
from shaderlayout.shader.members import MemberInfo, Padding
from shaderlayout.types.paths import ByteRange
from shaderlayout.types.spelling import subscripts

_NEIGHBOURS = 1
_CONSEQUENCES_SHOWN = 4


class FindingBuilder:
    """Makes the findings of one check from its faults."""

    def __init__(self, shader: Side, host: Side) -> None:
        self._shader, self._host = shader, host
        self._contents = cache(_Contents)  # One struct can have thousands of findings.

    def findings(
        self, roots: Mapping[Fault, Fault], edits: Mapping[Fault, Sequence[Step]]
    ) -> list[Finding]:
        """One finding for each root cause. `roots` is from `root_causes`."""
        consequences: dict[Fault, dict[str, str]] = defaultdict(dict)
        for fault, root in roots.items():
            is_repeated = (fault.code, fault.message) == (root.code, root.message)
            if fault.consequence and fault.shader and fault.host and not is_repeated:
                consequences[root][fault.shader.path or fault.host.path] = fault.consequence
        return [
            self._finding(root, consequences[root], edits.get(root))
            for root in dict.fromkeys(roots.values())
        ]

    def _finding(
        self, fault: Fault, consequences: dict[str, str], steps: Sequence[Step] | None
    ) -> Finding:
        edits = tuple(steps or ())
        shader = self._site(fault.shader, fault.holders[0], fault.host)
        host = self._site(fault.host, fault.holders[1], fault.shader)
        notes = list(fault.notes)
        if fault.code == codes.LAYOUT_MISMATCH and fault.shader and fault.shader.parent:
            is_padded = self._contents(fault.shader.parent).has_padding_before(fault.shader)
            notes.insert(0, _placement_reason(fault.shader, is_padded))
        if consequences:
            shown = list(consequences.values())[: _CONSEQUENCES_SHOWN + 1]
            shown[_CONSEQUENCES_SHOWN:] = ["..." for _ in shown[_CONSEQUENCES_SHOWN:]]
            amount = counted(len(consequences), "more member")
            notes.append(f"this puts {amount} wrong: {', '.join(shown)}")
        is_shared = not self._host.is_shader and self._shader.declares(host.span)
        notes += self._notes_on_edits(fault, edits, is_shared)
        hint = fault.help or "\n".join(map(str, edits))
        if not hint and steps is not None:
            hint = "the fix for an earlier finding mends this one too"
        if not hint and fault.severity == "error":
            hint = self._portable_hint(fault) if is_shared else self._generate_hint()
        starts = (node.start for node in (fault.shader, fault.host) if node)
        span = host.span if host.span and host.span.line else shader.span or host.span
        in_shader = shader.span if shader.span is not span else None
        return Finding(
            fault.severity,
            fault.code,
            fault.message,
            span,
            tuple(notes),
            hint or None,
            related=(Related("the shader declares it in", in_shader),) if in_shader else (),
            shader=shader,
            host=host,
            consequences=tuple(consequences),
            steps=edits,
            first_wrong_byte=min(starts) + fault.matching_bytes,
        )

    def _site(self, node: MemberInfo | None, holder: MemberInfo, facing: MemberInfo | None) -> Site:
        """A finding's place on one side. With no `node`, it is in `holder`, at `facing`'s byte."""
        if node is None:
            rows = self._contents(holder).rows(None, facing.member.offset if facing else 0)
            return Site(None, None, holder.declaration.span, rows)
        return member_site(node, self._contents)

    def _notes_on_edits(self, fault: Fault, edits: Sequence[Step], is_shared: bool) -> list[str]:
        notes = [
            f"the shader is what is wrong: `{edit.member}` takes more bytes there than was meant"
            for edit in edits
            if edit.is_in_shader
        ]
        names = (edit.member for edit in edits if edit.action == "remove")
        if removed := [name for name in names if not is_padding_name(name)]:
            notes.append(f"if the shader is out of date, add {listed(removed)} to it instead")
        is_adding = any(edit.action in ("before", "after") for edit in edits)
        if is_adding and self._host.language == CSHARP.name and _has_constructor(fault.holders[1]):
            notes.append("before C# 11, add `: this()` to each constructor, to set the new fields")
        if is_shared and fault.remedy:
            notes.append("the shader reads this declaration too, so both languages must accept it")
        return notes

    def _portable_hint(self, fault: Fault) -> str:
        """The help for a header that both sides share, which `generate` must not overwrite."""
        shader = self._shader
        if fault.code == codes.LENGTH_MISMATCH:
            return "give the shader's compiler and the host's the same macros"
        if fault.code in NUMBER_CODES or not shader.rules:
            return "use types that are the same in both languages, such as `float` and `int`"
        command = command_to_run("compare", shader.path or "SHADER", "--rules", f"{shader.rules},c")
        return f"{command} offers a declaration that is the same in both"

    def _generate_hint(self) -> str:
        if self._host.is_serialized:
            return (
                "encase places fields as WGSL does, so give them the shader's types and order, "
                "and use its `size` and `align` attributes for any other gap"
            )
        row = HOST_LANGUAGES.get(self._host.language)
        language = row.generate_target if row else self._host.language
        if language is None:
            return "give the structure the shader's offsets with `_pack_ = 1` and padding fields"
        command = command_to_run("generate", self._shader.path or "SHADER", "--to", language)
        return f"{command}, with the same shader flags, writes a declaration that matches"


def _has_constructor(struct: MemberInfo) -> bool:
    """Whether the file of a C# struct declares a constructor for it."""
    span, name = struct.declaration.span, struct.declaration.type_name.rpartition(".")[2]
    constructor = rf"\b(?:public|internal|private)\s+{re.escape(name)}\s*\("
    return isinstance(span, TextSpan) and re.search(constructor, span.source.text) is not None


class _Contents:
    """The members and padding of one struct, from which a finding shows a few rows."""

    def __init__(self, holder: MemberInfo) -> None:
        self._start, self._items = holder.start, holder.contents()
        self._members = [at for at, item in enumerate(self._items) if isinstance(item, MemberInfo)]
        self._ranks = {self._items[at]: rank for rank, at in enumerate(self._members)}

    def has_padding_before(self, member: MemberInfo) -> bool:
        at = self._members[self._ranks[member]]
        return at > 0 and isinstance(self._items[at - 1], Padding)

    def rows(self, fault: MemberInfo | None, near: int = 0) -> tuple[Row, ...]:
        """The member with its neighbours; without one, the members around the offset `near`."""
        items, members = self._items, self._members
        if not members:
            return ()
        if fault is not None:
            first, last = self._ranks[fault] - _NEIGHBOURS, self._ranks[fault] + _NEIGHBOURS
        else:
            last = bisect_left(members, self._start + near, key=lambda at: items[at].start)
            first = last - 1
        end = members[last] + 1 if last < len(members) else len(items)
        return tuple(_row(item, self._start, fault) for item in items[members[max(0, first)] : end])


def member_site(node: MemberInfo, contents: Callable[[MemberInfo], _Contents] = _Contents) -> Site:
    """A finding's place at a member, with the rows around it."""
    size = max(node.member.data_end - node.member.offset, node.element.extent)
    rows = contents(node.parent).rows(node) if node.parent else (_row(node, 0, node),)
    return Site(node.path, ByteRange(node.start, size), node.declaration.span, rows)


def _row(item: MemberInfo | Padding, base: int, fault: MemberInfo | None) -> Row:
    if isinstance(item, Padding):
        return Row(item.start - base, f"({counted(item.size, 'byte')} of padding)", "padding")
    return Row(item.start - base, _declared(item), "fault" if item is fault else "member")


def _declared(node: MemberInfo) -> str:
    name, type_name = node.member.name, node.declaration.type_name
    lengths = tuple(level.length for level in node.levels)
    if node.parent is None:
        return f"{name} ({counted(node.member.size, 'byte')})"
    host = HOST_LANGUAGES.get(node.language)
    if host and host.member_syntax == "rust":
        type_name = host_syntax.rust_array(type_name, lengths)
        return f"{name}: {type_name}" if name else type_name
    is_python = host is not None and host.member_syntax in ("numpy", "ctypes")
    if is_python or (not host and LANGUAGES[node.language].is_name_first):
        return f"{name}: {node.type_name}"
    bits = f" : {node.member.bits.width}" if node.member.bits else ""
    return f"{type_name} {name}{subscripts(lengths)}{bits}".rstrip()


def _placement_reason(node: MemberInfo, follows_padding: bool) -> str:
    """Why a shader's member starts where it does. If nothing pads it, the host has added bytes."""
    if node.derivation and not follows_padding:
        return f"{node.derivation.rules.name} puts no padding before it: {node.reason}"
    return str(node.reason)
