"""An entry point's inputs and outputs, one slot for each location."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from shaderlayout.diagnostics import Error, limits
from shaderlayout.readers.spirv.types import Types, Variable
from shaderlayout.readers.spirv.usage import Path
from shaderlayout.shader import locations
from shaderlayout.shader.entry_point import Capture, Slot, split_semantic
from shaderlayout.shader.stages import Stage, is_per_vertex
from shaderlayout.spirv.built_ins import BUILT_INS
from shaderlayout.spirv.grammar import Decoration, StorageClass
from shaderlayout.spirv.module import Decorations, at_word
from shaderlayout.types.declared import Array, Matrix, Scalar, Struct, Type, Vector, peel_arrays
from shaderlayout.types.spelling import join, subscripts

_MOST_CACHED_LOCATIONS = 4
_PER_PATCH_BUILT_INS = ("TessLevelOuter", "TessLevelInner")
# DXC states semantics only under `-fspv-reflect`, but it always names the variables after them.
_NAMED_AFTER_SEMANTIC = re.compile(r"(?:in|out)\.var\.(\w+)")
# What the members of a struct take from their variable.
_INHERITED = {
    *(Decoration.Patch, Decoration.PerVertexKHR, Decoration.PerPrimitiveEXT, Decoration.PerTaskNV),
    *(Decoration.Flat, Decoration.NoPerspective, Decoration.Centroid, Decoration.Sample),
    *(Decoration.Index, Decoration.XfbBuffer, Decoration.XfbStride),
}


class _Part(NamedTuple):
    """A variable, or a member of a block. `paths` lead to what is touched in it."""

    name: str
    type: Type
    decorations: Decorations
    paths: set[Path]


class _SlotKey(NamedTuple):
    """Everything that decides a part's slots. It names no module, so it is a cache's key."""

    name: str
    type: Type
    decorations: tuple[tuple[int, int], ...]
    paths: frozenset[Path]
    semantic: str | None
    variable: str
    location: int | None
    per_vertex: bool


class Interfaces:
    def __init__(self, types: Types) -> None:
        self._types = types
        self._module = types.module
        self._part_count = 0

    def slots(self, variable: Variable, stage: Stage, paths: set[Path]) -> list[Slot]:
        try:
            return self._slots(variable, stage, paths)
        except Error as error:
            raise at_word(error, variable.position) from None

    def _slots(self, variable: Variable, stage: Stage, paths: set[Path]) -> list[Slot]:
        module = self._module
        name, decorations = module.name(variable.id), module.decorations(variable.id)
        type = self._types.declared(variable.type, variable.position)
        element, _ = peel_arrays(type)
        members: list[Decorations] = []
        if isinstance(element, Struct):
            struct, _ = self._types.peel(variable.type, variable.position)
            members = [own for _, _, own in module.members(struct)]
            if Decoration.Block in module.decorations(struct):
                name = element.name or name
        per_vertex = False
        if isinstance(type, Array) and _is_per_vertex(variable, stage, [decorations, *members]):
            per_vertex, type, paths = True, type.element, {path[1:] for path in paths}
        self._part_count += _part_count(type)
        limits.MODULE_LOCATIONS.check(self._part_count)
        parts: Iterable[_Part] = [_Part(name, type, decorations, paths)]
        if any(members):
            parts = _members(_Part(name, type, decorations, paths), members)
        slots: list[Slot] = []
        location = decorations.get(Decoration.Location)
        for part in parts:
            location = part.decorations.get(Decoration.Location, location)
            if location is None and Decoration.PerTaskNV in part.decorations:
                continue  # A task's payload is memory, not an interface.
            added = self._part_slots(part, name, location, per_vertex)
            if location is not None and Decoration.BuiltIn not in part.decorations:
                location += len(added)
            slots += added
        return slots

    def _part_slots(
        self, part: _Part, variable: str, location: int | None, per_vertex: bool
    ) -> tuple[Slot, ...]:
        name, type, decorations, paths = part
        position = decorations.get(Decoration.UserSemantic)
        semantic = None if position is None else self._module.string(position)
        stated = tuple(decorations.items()), frozenset(paths), semantic
        key = _SlotKey(name, type, *stated, variable, location, per_vertex)
        is_small = locations.location_count(type) <= _MOST_CACHED_LOCATIONS
        return _flattened_cached(key) if is_small else _flattened(key)


def _flattened(key: _SlotKey) -> tuple[Slot, ...]:
    """A part's slots. They have no span, which could only name the file, so modules share them."""
    name, type, stated, paths, stated_semantic, variable, location, per_vertex = key
    decorations = dict(stated)
    if Decoration.PerViewNV in decorations and isinstance(type, Array):
        type, paths = type.element, frozenset(path[1:] for path in paths)
    builtin = None
    if (number := decorations.get(Decoration.BuiltIn)) is not None:
        builtin, location = BUILT_INS.get(number, f"BuiltIn{number}"), None
        pieces, used = locations.location_parts(peel_arrays(type)[0], name)[:1], [bool(paths)]
    else:
        pieces, used = locations.location_parts(type, name), _used(type, paths)
    captures = _captures(type, decorations)
    semantic = _semantic(variable, stated_semantic)
    return tuple(
        Slot(
            name=name if builtin else piece.name,
            indices=() if builtin else piece.indices,
            variable=variable,
            scalar=piece.scalar.name,
            width=piece.width,
            matrix=piece.matrix,
            part_of=None if builtin else piece.part_of,
            location=None if location is None else location + step,
            component=decorations.get(Decoration.Component, 0),
            builtin=builtin,
            patch=Decoration.Patch in decorations or builtin in _PER_PATCH_BUILT_INS,
            per_vertex=per_vertex,
            per_primitive=Decoration.PerPrimitiveEXT in decorations and not builtin,
            used=used[step],
            index=decorations.get(Decoration.Index, 0),
            interpolation=_interpolation(decorations),
            sampling=_sampling(decorations),
            semantic=semantic and f"{semantic[0]}{semantic[1] + step}",
            xfb=next(captures, None) if captures else None,
        )
        for step, piece in enumerate(pieces)
    )


# The stages of a project have much in common.
_flattened_cached = lru_cache(maxsize=256)(_flattened)


def _semantic(variable: str, text: str | None) -> tuple[str, int] | None:
    if text is None and (named := _NAMED_AFTER_SEMANTIC.fullmatch(variable)):
        text = named[1]
    return None if text is None else split_semantic(text.upper())


def _part_count(type: Type) -> int:
    """A measure of the work of flattening a type, in which an empty struct counts too."""
    if isinstance(type, Array):
        return (type.length or 1) * _part_count(type.element)
    if isinstance(type, Struct):
        return 1 + sum(_part_count(field.type) for field in type.fields)
    return locations.location_count(type)


def _is_per_vertex(variable: Variable, stage: Stage, decorations: list[Decorations]) -> bool:
    """Whether a variable is arrayed by vertex. `Patch` may be on it or on its members."""
    if any(Decoration.PerVertexKHR in each for each in decorations):
        return True
    patch = BUILT_INS.get(decorations[0].get(Decoration.BuiltIn, -1)) in _PER_PATCH_BUILT_INS
    patch = patch or any(Decoration.Patch in each for each in decorations)
    return is_per_vertex(stage, variable.storage == StorageClass.Output, patch)


def _members(block: _Part, members: list[Decorations]) -> Iterator[_Part]:
    """A block's members as parts. Each element of a block array has the next feedback buffer."""
    struct, levels = peel_arrays(block.type)
    assert isinstance(struct, Struct)
    lengths = [length or 0 for length in levels]
    inherited = {key: value for key, value in block.decorations.items() if key in _INHERITED}
    for element, indices in enumerate(product(*map(range, lengths))):
        paths = block.paths
        for index in indices:
            paths = _Branches(paths).at(index)
        branches = _Branches(paths)
        for index, (field, own) in enumerate(zip(struct.fields, members, strict=True)):
            decorations = {**inherited, **own}
            name = join(block.name + subscripts(indices), field.name or f"_{index}")
            if Decoration.BuiltIn in own:
                name = field.name
            if element:
                decorations.pop(Decoration.Location, None)
            if Decoration.XfbBuffer in decorations:
                decorations[Decoration.XfbBuffer] += element
            yield _Part(name, field.type, decorations, branches.at(index))


class _Branches:
    """Access paths grouped by their first index."""

    def __init__(self, paths: Set[Path]) -> None:
        self._rests: defaultdict[int | None, set[Path]] = defaultdict(set)
        for path in paths:
            self._rests[path[0] if path else None].add(path[1:])

    def at(self, index: int) -> set[Path]:
        return self._rests[index] | self._rests[None]


def _used(type: Type, paths: Set[Path]) -> list[bool]:
    """For each location of a type, whether one of the paths leads into it."""
    count = locations.location_count(type)
    if count < 2 or not paths or () in paths or isinstance(type, Scalar | Vector):
        return [bool(paths)] * count
    if isinstance(type, Struct):
        parts = [field.type for field in type.fields]
    elif isinstance(type, Matrix):
        parts = [Vector(type.scalar, type.rows)] * type.columns
    else:
        assert isinstance(type, Array)
        parts = [type.element] * (type.length or 0)
    branches = _Branches(paths)
    return [used for index, part in enumerate(parts) for used in _used(part, branches.at(index))]


def _interpolation(decorations: Decorations) -> str | None:
    if Decoration.Flat in decorations:
        return "flat"
    return "noperspective" if Decoration.NoPerspective in decorations else None


def _sampling(decorations: Decorations) -> str | None:
    if Decoration.Sample in decorations:
        return "sample"
    return "centroid" if Decoration.Centroid in decorations else None


def _captures(type: Type, decorations: Decorations) -> Iterator[Capture] | None:
    if Decoration.Offset not in decorations or Decoration.XfbBuffer not in decorations:
        return None
    buffer, stride = decorations[Decoration.XfbBuffer], decorations.get(Decoration.XfbStride)
    offsets = locations.captured_offsets(type, decorations[Decoration.Offset])
    return (Capture(buffer, offset, stride) for offset in offsets)
