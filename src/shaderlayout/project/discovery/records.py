"""What the steps of checking a project hand on. Paths count from the current folder."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol, TypeVar

from shaderlayout.analysis.check.result import CheckResult
from shaderlayout.diagnostics import Diagnostic
from shaderlayout.project.pairs import FileTarget

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

PairedBy = Literal["header", "code", "members", "configuration"]


class Runner(Protocol):
    """Like `map`. The command's own uses every core and shows `step` beside its progress."""

    def __call__(
        self, job: Callable[[_Item], _Result], items: Sequence[_Item], step: str
    ) -> Iterable[_Result]: ...


def run_in_turn(
    job: Callable[[_Item], _Result], items: Sequence[_Item], step: str
) -> Iterable[_Result]:
    """The `Runner` that stays in this process and prints nothing."""
    return map(job, items)


class Use(NamedTuple):
    """A block, under a shader that has it or the file that declares it."""

    path: str
    block: str


class Place(NamedTuple):
    """Where a block or a struct is declared, and its name there."""

    path: str
    line: int
    name: str


class PlainElement(NamedTuple):
    """An array's number, vector or matrix. A `vec3` in std430 `is_padded` to 16 bytes."""

    is_scalar: bool
    is_padded: bool


@dataclass(frozen=True, kw_only=True)
class Subject:
    """One declaration of a block or a struct, however many shaders share it.

    members    the names of its members.
    targets    one way to select it for each distinct layout that buffers give it.
    uses       the blocks that are it, or an array of it.
    variables  the names by which shader code, and so perhaps host code, knows it.
    shaders    the shaders that have it in a buffer.
    readers    those of them whose code is known to read that buffer.
    holders    the blocks and structs that have it as a member of a fixed size.
    wraps      the struct that is a block's only member, which a host may declare in its place.
    element    what a block holds if it is one runtime array of numbers, and so has no members.
    switches   the macros that must be defined for any buffer to have it.

    `other_targets` select it in the remaining shaders whose code reads some of its buffer.
    `declared_blocks` are those of `uses` that are under the file that declares the block.
    `is_element` says that every buffer has it in an array.
    """

    place: Place
    members: tuple[str, ...]
    targets: tuple[FileTarget, ...]
    uses: tuple[Use, ...]
    variables: tuple[str, ...]
    shaders: tuple[str, ...]
    readers: tuple[str, ...] = ()
    holders: tuple[Place, ...] = ()
    wraps: Place | None = None
    declared_blocks: tuple[Use, ...] = ()
    is_push_constant: bool = False
    is_element: bool = False
    element: PlainElement | None = None
    switches: tuple[str, ...] = ()
    other_targets: tuple[FileTarget, ...] = ()


class Candidate(NamedTuple):
    """A subject and a host's type that belong together. `why` gives the evidence in words."""

    subject: Subject
    host: Place
    paired_by: PairedBy
    why: str


class CheckedPair(NamedTuple):
    """A candidate with its verdict, or with the error that kept it from having one.

    `host` has the name that selects the type, as in `check SHADER HOST:TYPE`. `target` selects the
    layout of the subject that the verdict is about, which is the one that fits worst.
    """

    subject: Subject
    target: FileTarget
    host: FileTarget
    paired_by: PairedBy
    why: str
    outcome: CheckResult | Diagnostic

    @property
    def result(self) -> CheckResult | None:
        return self.outcome if isinstance(self.outcome, CheckResult) else None


class Unpaired(NamedTuple):
    """A block that no host type was found for. `path` is the file that declares it."""

    path: str
    block: str
    reason: str


class UnreadFile(NamedTuple):
    """A file that could not be read, or not whole. `diagnostic` is its first error."""

    path: str
    diagnostic: Diagnostic
    later_errors: tuple[Diagnostic, ...] = ()

    @property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        return self.diagnostic, *self.later_errors


@dataclass(frozen=True)
class ProjectResult:
    """All that checking a folder found.

    `accepted` has the pairs that differ only as the baseline accepts; they are not in `pairs`.
    `diagnostics` has what belongs to no pair in `pairs`, such as that a pair has vanished.
    """

    pairs: tuple[CheckedPair, ...]
    unpaired: tuple[Unpaired, ...]
    unread_files: tuple[UnreadFile, ...]
    accepted: tuple[CheckedPair, ...] = ()
    diagnostics: tuple[Diagnostic, ...] = ()

    @property
    def results(self) -> list[CheckResult]:
        """The results of the pairs that have a verdict."""
        return [pair.outcome for pair in self.pairs if isinstance(pair.outcome, CheckResult)]
