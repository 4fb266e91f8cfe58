"""From varyings to slots: Vulkan's locations and Direct3D's registers, as DXC gives them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import prod

from shaderlayout.diagnostics import codes
from shaderlayout.readers.hlsl import signature
from shaderlayout.readers.hlsl.semantics import Meaning, Packing, meaning, modern_name
from shaderlayout.readers.hlsl.unit import Unit
from shaderlayout.readers.hlsl.varyings import Varying
from shaderlayout.readers.options import Options
from shaderlayout.shader import locations
from shaderlayout.shader.entry_point import Slot, sampling_in
from shaderlayout.shader.stages import Stage
from shaderlayout.syntax.values import scalar_of
from shaderlayout.types.declared import BOOL, U32, Array, Matrix, Scalar, Type, Vector, array_of

_FLAT_INTEGERS = (("vertex", True), ("fragment", False))
# DXC sorts these by semantic, since the two stages declare patch constants in different places.
_ALWAYS_SORTED = (("tess_control", True), ("tess_evaluation", False))


class Interface:
    """The inputs, or the outputs, of one entry point."""

    def __init__(
        self,
        varyings: Sequence[Varying],
        side: tuple[Stage, bool],
        parser: Unit,
        options: Options,
        is_old_profile: bool,
    ) -> None:
        self._varyings = varyings
        self._side = side
        self._parser = parser
        self._options = options
        self._report = parser.report
        self._spirv = parser.target.spirv
        self._names = [
            modern_name(each.semantic.name.upper(), *side, is_old_profile) for each in varyings
        ]
        self._meanings = list(map(self.meaning_of, varyings, self._names))

    def slots(self) -> tuple[Slot, ...]:
        places = zip(self.first_locations(), self._registers(), strict=True)
        found = [slot for index, place in enumerate(places) for slot in self._slots(index, *place)]
        if self._spirv:
            locations.check_overlaps(found)
        return locations.sorted_slots(found)

    def meaning_of(self, varying: Varying, name: str) -> Meaning:
        """What a varying is, given its semantic in upper case and without its number."""
        found = meaning(name, *self._side, varying.channel.patch)
        attribute = varying.variable.attributes.get("vk::builtin")
        if attribute and (self._spirv or not name):
            return Meaning(self._parser.constants.string(attribute))
        if found.builtin == "BaryCoordKHR" and "noperspective" in varying.modifiers:
            return Meaning("BaryCoordNoPerspKHR")
        return found

    def _slots(
        self, index: int, location: int | None, register: tuple[int, int] | None
    ) -> Iterator[Slot]:
        varying, name = self._varyings[index], self._names[index]
        builtin, packing = self._meanings[index]
        pieces = locations.location_parts(type_in_vulkan(varying), varying.path)
        if not self._spirv and isinstance(varying.type.type, Matrix):
            in_vulkan, pieces = (
                pieces,
                locations.location_parts(_in_direct3d(varying), varying.path),
            )
            location = location if len(pieces) == len(in_vulkan) else None
        is_whole = builtin is not None and self._spirv  # In Direct3D, each row has a semantic.
        blend = varying.variable.attributes.get("vk::index")
        for step, piece in enumerate(pieces[:1] if is_whole else pieces):
            yield Slot(
                name=varying.path if is_whole else piece.name,
                indices=() if is_whole else piece.indices,
                variable=varying.root,
                scalar=(U32 if piece.scalar is BOOL and not builtin else piece.scalar).name,
                width=piece.width,
                matrix=piece.matrix,
                part_of=_whole(varying) if piece.part_of and self._spirv and not builtin else None,
                location=None if location is None else location + step,
                builtin=builtin,
                patch=varying.channel.patch and packing is not Packing.NONE,
                per_vertex=varying.channel.per_vertex,
                per_primitive=not builtin and self._is_per_primitive(varying),
                used=False if varying.is_unused else None,
                index=self._parser.constants.integer(blend) if blend else 0,
                interpolation=self._interpolation(varying),
                sampling=sampling_in(varying.modifiers),
                semantic=f"{name}{varying.semantic.index + step}" if name else None,
                register=register and (register[0] + step, register[1]),
                span=self._report.span(varying.variable.at),
            )

    def _is_per_primitive(self, varying: Varying) -> bool:
        is_decorated = self._parser.lowering.is_decorated_per_primitive(varying.variable)
        return is_decorated or "primitives" in varying.modifiers

    def _interpolation(self, varying: Varying) -> str | None:
        is_integer = _scalar(varying).kind != "float" and self._side in _FLAT_INTEGERS
        if is_integer or "nointerpolation" in varying.modifiers:
            return "flat"
        return "noperspective" if "noperspective" in varying.modifiers else None

    # Vulkan

    def first_locations(self) -> list[int | None]:
        """Each varying's first location. Direct3D's are those that `-spirv` would give."""
        found: list[int | None] = [None] * len(self._varyings)
        located = {
            i: each for i, each in enumerate(self._varyings) if not self._meanings[i].builtin
        }
        unstated = []
        for index, varying in located.items():
            if attribute := varying.variable.attributes.get("vk::location"):
                found[index] = self._parser.constants.integer(attribute)
            else:
                unstated.append(index)
        if unstated and len(unstated) < len(located):
            if not self._spirv:
                return found
            first = located[unstated[0]]
            message = f"`{first.path}` has no `vk::location`, and DXC needs one on all or on none"
            raise self._report.error(codes.PARTIAL_LOCATIONS, message, first.variable.at)
        if self._side in _ALWAYS_SORTED or self._options.last("-fvk-stage-io-order") == "alpha":
            unstated.sort(key=lambda index: located[index].semantic.text)
        free = 0
        for index in unstated:
            if self._meanings[index].packing is Packing.TARGET:
                found[index] = located[index].semantic.index
            else:
                found[index] = free
                free += locations.location_count(type_in_vulkan(located[index]))
        return found

    # Direct3D

    def _registers(self) -> list[tuple[int, int] | None]:
        """Each varying's first register and component in Direct3D's signature."""
        found: list[tuple[int, int] | None] = [None] * len(self._varyings)
        if self._spirv:
            return found
        signatures: defaultdict[object, list[int]] = defaultdict(list)
        free = 0
        for index, varying in enumerate(self._varyings):
            packing = self._meanings[index].packing
            if packing is Packing.TARGET:
                found[index] = (varying.semantic.index, 0)
            elif packing is not Packing.NONE and self._side == ("vertex", False):
                found[index], free = (free, 0), free + varying.rows
            elif packing is not Packing.NONE:
                signatures[varying.channel.signature].append(index)
        if not self._options.has("-pack-optimized", "-pack_optimized"):
            for indices in signatures.values():
                places = signature.pack([self._element(index) for index in indices])
                for index, place in zip(indices, places, strict=True):
                    found[index] = place
        return found

    def _element(self, index: int) -> signature.Element:
        varying, (builtin, packing) = self._varyings[index], self._meanings[index]
        scalar, modifiers = _scalar(varying), varying.modifiers
        mode: object
        if varying.channel.patch:
            mode = "none"
        elif scalar.kind != "float" or not modifiers.isdisjoint(("nointerpolation", "primitives")):
            mode = "flat"
        else:
            place = sampling_in(modifiers)
            mode = ("noperspective" in modifiers or builtin in ("Position", "FragCoord"), place)
        return signature.Element(packing, varying.rows, varying.columns, (mode, scalar.size))


def _scalar(varying: Varying) -> Scalar:
    return scalar_of(varying.type.type)


def type_in_vulkan(varying: Varying) -> Type:
    """A varying's type in Vulkan. A matrix passes by rows, and a 1xN or Nx1 one as a vector."""
    shape: Type = varying.type.type
    if isinstance(shape, Matrix) and 1 in (shape.rows, shape.columns):
        shape = Vector(shape.scalar, shape.rows * shape.columns)
    elif isinstance(shape, Matrix):
        shape = Array(Vector(shape.scalar, shape.columns), shape.rows)
    return array_of(shape, varying.lengths)


def _whole(varying: Varying) -> Type:
    """A varying's type in SPIR-V, where a matrix's rows are columns, or for integers an array."""
    shape, scalar = varying.type.type, _scalar(varying)
    if isinstance(shape, Matrix) and scalar.kind == "float" and min(shape.rows, shape.columns) > 1:
        return array_of(Matrix(scalar, rows=shape.columns, columns=shape.rows), varying.lengths)
    return type_in_vulkan(varying)


def _in_direct3d(varying: Varying) -> Type:
    """A varying's type as the vectors that each take one signature register."""
    vector = Vector(_scalar(varying), varying.columns)
    vectors = varying.rows // prod(varying.lengths)
    if varying.major == "column" and vectors > 1 and vector.length > 1:
        matrix = Matrix(vector.scalar, rows=vector.length, columns=vectors)
        return array_of(matrix, varying.lengths)
    return array_of(Array(vector, vectors) if vectors > 1 else vector, varying.lengths)
