"""What glslang's `--shift-*-binding` and `--resource-set-binding` make of sets and bindings."""

import re
from collections.abc import Iterator

from shaderlayout.diagnostics import UsageError, codes
from shaderlayout.readers.flags import Flag, glslang
from shaderlayout.readers.flags.splitting import unsupported_flag
from shaderlayout.readers.glsl.type_names import resource_kind
from shaderlayout.readers.options import Options
from shaderlayout.shader.stages import STAGE_NAMES, Stage

# Which flag moves a block's storage, or a kind of resource.
_SHIFTED_AS: dict[str | None, str] = {
    "uniform": "ubo",
    "buffer": "ssbo",
    "sampler": "sampler",
    "combined_sampler": "combined_sampler",
    "acceleration_structure": "as",
    "counter": "counter",
    **dict.fromkeys(("texture", "uniform_texel_buffer", "input_attachment"), "texture"),
    **dict.fromkeys(("storage_image", "storage_texel_buffer"), "image"),
}
# glslang 12 has no flags for these, and moves them with others.
_FORMERLY = {"combined_sampler": "texture", "as": "ubo", "counter": "ubo"}

_NUMBER = "0|[1-9][0-9]{0,8}"  # `020` is octal to glslc, and decimal to glslang.


class Shifts:
    """The shifts that the flags give one stage, and its `default_set`."""

    def __init__(self, options: Options, stage: Stage | None) -> None:
        self._shifts: dict[tuple[str, int | None], int] = {}
        self._may_be_older = not any(
            glslang.SHIFTS.get(flag.name) in _FORMERLY for flag in options.flags
        )
        sets: list[int] = []
        for flag, numbers in _for_stage(options, stage):
            if flag.name == glslang.DEFAULT_SET:
                sets += numbers
                continue
            what = glslang.SHIFTS[flag.name]
            if len(numbers) == 1:
                self._shifts[what, None] = numbers[0]
            elif len(numbers) % 2:
                message = f"`{flag.name}` takes one shift, or pairs of a shift and a set"
                raise UsageError(codes.INVALID_ARGUMENT, message)
            for set, shift in dict(zip(numbers[1::2], numbers[::2], strict=False)).items():
                self._shifts.setdefault((what, set), shift)  # For a set, the first flag wins.
        self.default_set = sets[0] if len(sets) == 1 else None  # glslang uses none of several.

    def of(self, name: str, set: int) -> tuple[int, int]:
        """The shifts, in glslang 16 and in 12, of a block's storage or a resource's type."""
        if not self._shifts:
            return 0, 0
        what = _SHIFTED_AS.get(resource_kind(name) or name, "")
        if name.endswith("samplerBuffer"):
            what = "combined_sampler"
        formerly = _FORMERLY.get(what, what) if self._may_be_older else what
        return self._shift(what, set), self._shift(formerly, set)

    def _shift(self, what: str, set: int) -> int:
        return self._shifts.get((what, set)) or self._shifts.get((what, None), 0)


def _for_stage(options: Options, stage: Stage | None) -> Iterator[tuple[Flag, list[int]]]:
    for flag in options.flags:
        if flag.name not in glslang.SHIFTS and flag.name != glslang.DEFAULT_SET:
            continue
        only = STAGE_NAMES.get("".join(flag.values[:1]))
        numbers = flag.values[bool(only) :]
        if not numbers and flag.name == glslang.DEFAULT_SET:
            raise unsupported_flag(f"`{flag.name}` with registers", glslang.COMPILES_HLSL)
        if not numbers or not all(re.fullmatch(_NUMBER, each) for each in numbers):
            message = f"`{flag.name}` takes a stage or none, then numbers with no leading zero"
            raise UsageError(codes.INVALID_ARGUMENT, message)
        if only and stage is None:
            message = (
                f"`{flag.name}` is for one stage, and this shader's name does not give its own"
            )
            raise UsageError(
                codes.INVALID_ARGUMENT, message, help="give it with `--stage` (`stage=`)"
            )
        if only in (None, stage):
            yield flag, [int(each) for each in numbers]
