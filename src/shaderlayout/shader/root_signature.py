"""Direct3D 12's root signatures, as HLSL source states them."""

from dataclasses import dataclass, field
from typing import Literal

from shaderlayout.diagnostics import Span
from shaderlayout.shader.stages import Stage

Letter = Literal["b", "t", "u", "s"]
ParameterKind = Literal["constants", "descriptor", "table", "static_sampler"]

# By a register's letter. In upper case, each is the end of a `D3D12_DESCRIPTOR_RANGE_TYPE_`.
RANGE_TYPES: dict[Letter, str] = {"b": "CBV", "t": "SRV", "u": "UAV", "s": "Sampler"}
# The stages that a parameter can be limited to, by the end of their `D3D12_SHADER_VISIBILITY_`.
VISIBILITIES: dict[Stage, str] = {
    "vertex": "VERTEX",
    "tess_control": "HULL",
    "tess_evaluation": "DOMAIN",
    "geometry": "GEOMETRY",
    "fragment": "PIXEL",
    "task": "AMPLIFICATION",
    "mesh": "MESH",
}
DENY_FLAGS = {stage: f"DENY_{name}_SHADER_ROOT_ACCESS" for stage, name in VISIBILITIES.items()}
REGISTER_COUNT = 1 << 32


@dataclass(frozen=True, kw_only=True)
class RegisterRange:
    """Registers of one letter and space. `count` is `None` if they are unbounded.

    `offset` is the place of the first in its table, or `None` if it follows the range before.
    """

    letter: Letter
    first: int
    space: int = 0
    count: int | None = 1
    offset: int | None = None
    flags: tuple[str, ...] = ()

    @property
    def end(self) -> int:
        return REGISTER_COUNT if self.count is None else self.first + self.count

    def __str__(self) -> str:
        text = f"{self.letter}{self.first}"
        if self.count is None:
            text += " and up"
        elif self.count > 1:
            text += f" to {self.letter}{self.end - 1}"
        return f"{text} in space {self.space}" if self.space else text


@dataclass(frozen=True, kw_only=True)
class RootParameter:
    """A root parameter or a static sampler. Only a table has more than one range.

    visibility  the one stage that sees it, or `None` for all.
    constants   how many 32-bit values root constants are.
    state       the settings that a static sampler states, such as `filter`, with their values.
    """

    kind: ParameterKind
    ranges: tuple[RegisterRange, ...]
    visibility: Stage | None = None
    constants: int | None = None
    state: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True, kw_only=True)
class RootSignature:
    """A root signature. Two are equal if Direct3D cannot tell them apart.

    `name` is that of a subobject or of the macro that `-rootsig-define` names.
    `entry_points` are the names of those that it is attached to.
    """

    name: str | None = field(default=None, compare=False)
    is_local: bool = False
    flags: tuple[str, ...] = ()
    parameters: tuple[RootParameter, ...] = ()
    static_samplers: tuple[RootParameter, ...] = ()
    entry_points: tuple[str, ...] = field(default=(), compare=False)
    span: Span | None = field(default=None, compare=False, repr=False)

    @property
    def ranges(self) -> list[tuple[RootParameter, RegisterRange]]:
        """Every range, with the parameter or the static sampler that it is in."""
        parts = (*self.parameters, *self.static_samplers)
        return [(parameter, each) for parameter in parts for each in parameter.ranges]
