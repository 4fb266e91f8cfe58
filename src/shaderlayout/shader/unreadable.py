"""A declaration that could not be read, in a shader whose other declarations could."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Literal, NamedTuple

from shaderlayout.diagnostics import Diagnostic, InputError, Span
from shaderlayout.diagnostics.wording import listed

Kind = Literal["block", "struct", "resource", "entry point", "constant", "binding", "import"]


class Unreadable(NamedTuple):
    """A declaration that a shader leaves out, with the reason, such as a missing import.

    Whatever needs the declaration raises that error. The rest of the shader can be used.
    A `binding` is that of a block or resource which is listed without one. An `import` is a name
    in a function, which may bring bindings of its own. `span` is the place of its name, if a
    reader that recovers from errors has left it out. That is not saved. Nor are `later_errors`,
    the others of an imported module that has several.
    """

    kind: Kind
    name: str
    error: Diagnostic
    span: Span | None = None
    later_errors: tuple[Diagnostic, ...] = ()


def explained(declarations: Iterable[Unreadable]) -> Iterator[Diagnostic]:
    """Each distinct error, with a note that names the declarations which it stops."""
    groups: dict[tuple[Kind, str, str], list[Unreadable]] = {}
    for each in declarations:
        groups.setdefault((each.kind, each.error.message, each.error.code), []).append(each)
    for (kind, _, _), group in groups.items():
        names = list(dict.fromkeys(each.name for each in group))
        subject = f"the {kind}s" if len(names) > 1 else f"the {kind}"
        error, note = group[0].error, f"{subject} {listed(names)} cannot be read because of this"
        yield replace(error, notes=(*error.notes, note))
        yield from group[0].later_errors


def refuse(declarations: Iterable[Unreadable]) -> None:
    """Raise the error of the first of these declarations, if there are any."""
    declarations = list(declarations)
    for diagnostic in explained(declarations):
        error = InputError(diagnostic.code, diagnostic.message)
        error.diagnostic, error.find_others = diagnostic, lambda: declarations[0].later_errors
        raise error
