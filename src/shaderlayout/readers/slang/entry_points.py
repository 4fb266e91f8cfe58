"""Slang's entry points, and where their inputs and outputs differ from those that DXC gives."""

from collections.abc import Iterator
from itertools import groupby

from shaderlayout.diagnostics import Error, codes
from shaderlayout.readers.hlsl.builtin_types import PATCHES, STREAMS
from shaderlayout.readers.hlsl.entry_points import Candidate, EntryPoints
from shaderlayout.readers.hlsl.interface import Interface, type_in_vulkan
from shaderlayout.readers.hlsl.model import Function, HlslType, Object, Reference, Variable, peel
from shaderlayout.readers.hlsl.registers import NumberAllocator
from shaderlayout.readers.hlsl.semantics import Meaning, Packing
from shaderlayout.readers.hlsl.varyings import Channel, Varying, Varyings
from shaderlayout.readers.options import Options
from shaderlayout.readers.slang.resolver import Resolver
from shaderlayout.readers.slang.target import STAGES, SlangTarget
from shaderlayout.shader.locations import location_count
from shaderlayout.shader.stages import Stage
from shaderlayout.types.declared import Matrix

# The system values that Slang has besides HLSL's, with SPIR-V's names for them.
_BUILTINS = {
    "SV_POINTSIZE": "PointSize",
    "SV_POINTCOORD": "PointCoord",
    "SV_DRAWINDEX": "DrawIndex",
    "SV_DEVICEINDEX": "DeviceIndex",
    "SV_VULKANVERTEXID": "VertexIndex",
    "SV_VULKANINSTANCEID": "InstanceIndex",
    "SV_VULKANSAMPLEPOSITION": "SamplePosition",
    "SV_FRAGSIZE": "FragSizeEXT",
    "SV_FRAGINVOCATIONCOUNT": "FragInvocationCountEXT",
}


def is_uniform(parameter: Variable) -> bool:
    """Whether the application supplies a parameter, as it does any resource or pointer."""
    element, _ = peel(parameter.type)
    if isinstance(element, Object):
        return element.keyword not in (*PATCHES, *STREAMS)
    return "uniform" in parameter.modifiers or isinstance(element, Reference)


class _SlangVaryings(Varyings):
    needs_semantics = False

    def of_function(
        self, function: Function, *, is_patch_function: bool = False
    ) -> Iterator[Varying]:
        for varying in super().of_function(function, is_patch_function=is_patch_function):
            shape = varying.type.type
            if (
                isinstance(shape, Matrix)
                and varying.major == "column"
                and self._parser.target.spirv
            ):
                # It passes by columns, where DXC passes every matrix by rows.
                shape = Matrix(shape.scalar, rows=shape.columns, columns=shape.rows)
                varying = varying._replace(type=varying.type._replace(type=shape))
            yield varying

    def channels(
        self, parameter: Variable, is_patch_function: bool
    ) -> Iterator[tuple[HlslType, Channel]]:
        if not is_uniform(parameter):
            yield from super().channels(parameter, is_patch_function)


class _SlangInterface(Interface):
    def meaning_of(self, varying: Varying, name: str) -> Meaning:
        if name in _BUILTINS:
            return Meaning(_BUILTINS[name])
        return super().meaning_of(varying, name)

    def first_locations(self) -> list[int | None]:
        """Stated locations are set aside, and each other parameter takes the lowest free range."""
        parameters: dict[tuple[bool, bool, str], list[int]] = {}
        for index, varying in enumerate(self._varyings):
            if not self._meanings[index].builtin:
                key = (varying.channel.patch, varying.root == "return", varying.root)
                parameters.setdefault(key, []).append(index)
        found: list[int | None] = [None] * len(self._varyings)
        taken = NumberAllocator()
        ordered = [parameters[key] for key in sorted(parameters, key=lambda key: key[:2])]
        for indices in sorted(ordered, key=lambda each: self._stated(each[0], 0) is None):
            offsets, size = self._offsets(indices, 1)
            first = self._stated(indices[0], 0)
            if first is None:
                first = taken.take_lowest(size)
            else:
                taken.take(first, size)
            for index, offset in zip(indices, offsets, strict=True):
                found[index] = self._of_target(index, first + offset)
        return found

    def _stated(self, index: int, depth: int) -> int | None:
        """The `vk::location` at one step of a varying's route, where step 0 is the parameter."""
        step = self._varyings[index].route[depth]
        attribute = step.attributes.get("vk::location") if isinstance(step, Variable) else None
        return None if attribute is None else self._parser.constants.integer(attribute)

    def _offsets(self, indices: list[int], depth: int) -> tuple[list[int], int]:
        """The locations within the value that `depth` steps lead to, and the number that it spans.

        A member's `vk::location` counts from the start of its own struct.
        """
        first = self._varyings[indices[0]]
        if len(first.route) == depth:
            return [0], location_count(type_in_vulkan(first))
        offsets: list[int] = []
        size = 0
        for step, group in groupby(indices, lambda index: self._varyings[index].route[depth]):
            part = list(group)
            is_later_element = not isinstance(step, Variable) and any(step)
            if self._spirv and is_later_element and len(part) > 1:
                raise self._report.error(
                    codes.LOCATION_OVERLAP,
                    "Slang 2026.12 gives the members of an array of structs overlapping locations",
                    first.variable.at,
                    help="declare an array for each member",
                )
            inner, inner_size = self._offsets(part, depth + 1)
            stated = self._stated(part[0], depth)
            start = size if stated is None else stated
            offsets += (start + each for each in inner)
            size = max(size, start + inner_size)
        return offsets, size

    def _of_target(self, index: int, location: int) -> int:
        """An output's location. The number in `SV_Target1` counts only in Direct3D."""
        varying = self._varyings[index]
        if self._meanings[index].packing is not Packing.TARGET:
            return location
        if not self._spirv:
            return varying.semantic.index
        if location != varying.semantic.index:
            self._report.warn(
                codes.COMPILER_BUG,
                f"Slang 2026.12 puts `{varying.semantic.text}` at location {location}",
                varying.variable.at,
                help="declare the targets in order, or give each a `vk::location`",
            )
        return location


class SlangEntryPoints(EntryPoints):
    """The functions that `-entry` or `[shader]` names, or else those that show their stage."""

    stage_names = STAGES
    varyings_class = _SlangVaryings
    interface_class = _SlangInterface

    def __init__(
        self, resolver: Resolver, target: SlangTarget, options: Options, path: str
    ) -> None:
        super().__init__(resolver, options, path)
        self._named_by_flags = target.entries

    def candidates(self) -> list[Candidate]:
        if self._named_by_flags:
            return [
                each for name, stage in self._named_by_flags for each in self.named(name, stage)
            ]
        found = super().candidates()
        name = self._options.entry
        if name and all(each.function.result.name != name for each in found):
            return self.named(name, None)
        return found

    def workgroup_size(self, result: Variable, stage: Stage) -> tuple[int, int, int] | None:
        """`numthreads` takes one to three numbers, which may be specialization constants."""
        attribute = result.attributes.get("numthreads")
        if attribute is None or stage not in ("compute", "task", "mesh"):
            return None
        try:
            x, y, z, *_ = *self._parser.constants.integers(attribute, 1, 3), 1, 1
        except Error as error:
            if error.code not in (codes.NOT_CONSTANT, codes.UNSUPPORTED_TYPE):
                raise
            return None
        return x, y, z
