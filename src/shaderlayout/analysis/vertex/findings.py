"""The findings of a vertex check, each with its place in the shader and in the host."""

from collections.abc import Sequence
from dataclasses import replace

from shaderlayout.analysis.check.findings import member_site
from shaderlayout.analysis.check.result import Finding, Row, Side, Site
from shaderlayout.analysis.silencing import is_silenced
from shaderlayout.analysis.vertex.fields import Field, Numbers
from shaderlayout.analysis.vertex.pairing import Input
from shaderlayout.diagnostics import Code, Related, Severity, Span
from shaderlayout.diagnostics.wording import counted
from shaderlayout.shader.attribute_tables import InputKey

_CONSEQUENCES_SHOWN = 4


class Findings:
    """Collects the findings on one pair.

    `paired` has the members that were compared. `unproved` has the faults that the source suggests
    and does not prove: where there is no other error, one of them leaves the pair with no verdict.
    """

    def __init__(self, shader: Side, host: Side, ignore: frozenset[str]) -> None:
        self.shader, self.host, self._ignore = shader, host, ignore
        self.found: list[Finding] = []
        self.unproved: list[Finding] = []
        self.paired: dict[tuple[str, str], None] = {}

    @property
    def errors(self) -> int:
        return sum(1 + len(each.consequences) for each in self.found if each.severity == "error")

    def add(
        self,
        code: Code,
        message: str,
        input: Input | None,
        field: Field | None,
        *,
        in_table: Span | None = None,
        severity: Severity = "error",
        help: str | None = None,
        folds: bool = False,
        is_proved: bool = True,
    ) -> None:
        """Report a fault. One that `folds` joins an earlier one of its code, as a consequence."""
        shader = self._shader_site(input)
        host = Site(None, None, self.host.declaration.span)
        if field:
            host = member_site(field.node)
        if code in self._ignore or is_silenced(code, in_table, shader.span, host.span):
            return
        earlier = [
            at
            for at, each in enumerate(self.found)
            if (each.code, each.severity) == (code, severity)
        ]
        if folds and earlier and (subject := input or field):
            cause = self.found[earlier[0]]
            self.found[earlier[0]] = _with_consequence(cause, subject.name)
            return
        span = in_table or (host.span if host.span and host.span.line else shader.span or host.span)
        places = ("the shader declares it in", shader.span), ("the host declares it in", host.span)
        finding = Finding(
            severity,
            code,
            message,
            span,
            (f"the table has this at {in_table}",) if in_table else (),
            help,
            related=tuple(Related(label, at) for label, at in places if at and at is not span),
            shader=shader,
            host=host,
            first_wrong_byte=field.offset if field else 0,
        )
        (self.found if is_proved else self.unproved).append(finding)

    def pair(self, input: Input, field: Field) -> None:
        self.paired[input.node.path, field.node.path] = None

    def _shader_site(self, input: Input | None) -> Site:
        """An input has no offset of its own, so its row starts with its location."""
        if input is None:
            return Site(None, None, self.shader.declaration.span)
        site = member_site(input.node)
        (text,) = (row.text for row in site.rows if row.role == "fault")
        return site._replace(bytes=None, rows=(Row(None, f"{text}{_binding(input)}", "fault"),))


def _with_consequence(cause: Finding, name: str) -> Finding:
    names = (*cause.consequences, name)
    shown = [f"`{each}`" for each in names[:_CONSEQUENCES_SHOWN]]
    if len(names) > _CONSEQUENCES_SHOWN:
        shown.append("...")
    note = f"the same is wrong with {counted(len(names), 'more attribute')}: {', '.join(shown)}"
    kept = cause.notes[:-1] if cause.consequences else cause.notes
    return replace(cause, consequences=names, notes=(*kept, note))


def _binding(input: Input) -> str:
    key = input.slot.semantic if input.slot.register else input.slot.location
    return "" if key is None else f" ({key_words(key)})"


def key_words(key: InputKey) -> str:
    return f"location {key}" if isinstance(key, int) else f"`{key}`"


def number_words(numbers: Numbers) -> str:
    """Some numbers in words, such as `4 x u8`."""
    names = dict.fromkeys(each.shape.name or each.shape.kind for each in numbers)
    return " and ".join(names) if len(numbers) == 1 else f"{len(numbers)} x {' and '.join(names)}"


def field_at(fields: Sequence[Field], offset: int) -> Field | None:
    """The field that has a byte."""
    return next((each for each in fields if each.offset <= offset < each.end), None)
