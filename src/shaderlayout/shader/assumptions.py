"""What a reader had to assume because neither the input nor the options say it."""

from collections.abc import Iterable
from typing import NamedTuple

from shaderlayout.diagnostics import Diagnostic
from shaderlayout.system.paths import portable


class Choice(NamedTuple):
    """One alternative to an assumption, as the options that select it.

    `label` identifies the choice, and is what a user would type to make it, such as `-spirv`.

    An alternative that no option selects, such as a compiler's bug, lists the blocks whose layout
    it leaves unknown in `unknown_layouts`. Its `label` only identifies it.

    Choices that form a sequence may be offered one at a time, each by the reading before it. The
    `successors` are tried if the shader does not compile under this choice, and so offers none.
    """

    label: str
    flags: tuple[str, ...] = ()
    opengl: bool = False
    compiler: str | None = None
    constants: tuple[tuple[str, int], ...] = ()
    unknown_layouts: tuple[str, ...] = ()
    successors: tuple["Choice", ...] = ()


class Assumption(NamedTuple):
    """A guess that a reader made, with the `choices` that it passed over.

    `warning` says what was assumed and where, and its `help` names the flag that settles it.
    `is_refuted` means that the input contradicts the assumption, as `gl_VertexID` contradicts
    Vulkan. Such a reading may be shown, but only the `choices` count towards a verdict.
    """

    warning: Diagnostic
    choices: tuple[Choice, ...] = ()
    is_refuted: bool = False


def unproved_layouts(warning: Diagnostic, blocks: tuple[str, ...]) -> Assumption:
    """The assumption that the named blocks have the layouts shown, in spite of a warning."""
    label = f"{portable(str(warning.span))}: {warning.message}"
    return Assumption(warning, (Choice(label, unknown_layouts=blocks),))


def without_warnings(
    diagnostics: Iterable[Diagnostic], assumptions: Iterable[Assumption]
) -> tuple[Diagnostic, ...]:
    """The diagnostics without the assumptions' warnings, for a result that holds either way."""
    settled = {(each.warning.code, each.warning.message) for each in assumptions}
    return tuple(each for each in diagnostics if (each.code, each.message) not in settled)
