"""How alike the names in a shader's struct and in a host's are. Their order plays no part."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from shaderlayout.analysis.member_names import (
    is_padding_name,
    likeness,
    name_key,
    runs,
    split_words,
    unshared_words,
)

# These say that a type is for a buffer, and nothing of which buffer.
_BUFFER_WORDS = frozenset(
    "block buf buffer cb cbuffer const constant constants consts gpu push ssbo ub ubo uniform "
    "uniforms".split()
)
_STAGE_WORDS = "cs ds fs gs hs ps vs".split()
_GENERIC_WORDS = _BUFFER_WORDS.union(_STAGE_WORDS, "data g info per raw s shader struct t".split())
CONTAINED = 0.75  # What `near` for `nearPlane` counts, where the same name counts 1.
_ONE_WORD = 0.5  # What `ClipEl` for `ClipElement` counts, among the names of types.
_VALUE_NAMES = {
    "x": "position",
    "r": "color",
    "red": "color",
    "u": "uv",
    "w": "size",
    "width": "size",
}
_MOST_COMPARISONS = 2500


class Overlap(NamedTuple):
    """The names that two structs share, not counting padding.

    shared      how many, with a name that is only part of the other counting less than one.
    of_shader   `shared` as a fraction of the shader's members.
    host_only   the host's members that are like none of the shader's.
    shader_only the shader's members that are like none of the host's.
    has_same    whether any name is the same as a whole.
    """

    shared: float
    of_shader: float
    host_only: tuple[str, ...]
    shader_only: tuple[str, ...]
    has_same: bool


def data_names(members: Iterable[str]) -> tuple[str, ...]:
    """The names that are not padding's, each once."""
    return tuple(dict.fromkeys(name for name in members if name and not is_padding_name(name)))


def best_overlap(
    shader: tuple[str, ...], host: tuple[str, ...], nested: Mapping[str, tuple[str, ...]]
) -> Overlap:
    """The overlap of two lists of `data_names`, where one side may group what the other spells out.

    `nested` has the names inside each of the host's members that is a struct.
    """
    best = overlap(shader, host)
    if best.shared and best.shader_only:
        keys = set(map(name_key, shader))
        inside = {
            name: nested[name] for name in host if name in nested and name_key(name) not in keys
        }
        if any(overlap(shader, names).of_shader == 1 for names in inside.values()):
            return best  # The host only holds the struct that is wanted.
        opened = {
            name: names
            for name, names in inside.items()
            if 2 * best_overlap(best.shader_only, names, {}).shared > len(names)
        }
        flat = data_names(inner for name in host for inner in opened.get(name, (name,)))
        if overlap(shader, flat).shared > best.shared:
            host, best = flat, overlap(shader, flat)
    if best.of_shader < 1:
        joined = overlap(_joined(shader, host), _joined(host, shader))
        if joined.of_shader > best.of_shader:
            return joined
    return best


@lru_cache(maxsize=1 << 14)
def _joined(names: tuple[str, ...], others: tuple[str, ...]) -> tuple[str, ...]:
    """The names, with one for each run of components that `others` lacks: `color` for `r, g, b`."""
    keys = set(map(name_key, others))
    unmatched = [name for name in names if name_key(name) not in keys]
    whole: dict[str, str] = {}
    for stem, positions, suffixes in runs(unmatched):
        for position in positions:
            whole.setdefault(unmatched[position], stem or _VALUE_NAMES.get(suffixes[0], ""))
    return data_names(whole.get(name, name) for name in names)


@lru_cache(maxsize=1 << 16)
def overlap(shader: tuple[str, ...], host: tuple[str, ...]) -> Overlap:
    """Match two lists of `data_names`, the most alike first.

    One name may list two of the other side's, as `colorAndAlpha` does.
    """
    common = set(map(name_key, shader)).intersection(map(name_key, host))
    shader_only = [name for name in shader if name_key(name) not in common]
    host_only = [name for name in host if name_key(name) not in common]
    shared = float(len(shader) - len(shader_only))
    has_same = bool(common)
    if len(shader_only) * len(host_only) <= _MOST_COMPARISONS:
        weighted = [(_weight(a, b), a, b) for a in shader_only for b in host_only]
        unclaimed = []  # The words that a name has left over, and the names that they may be.
        for weight, first, second in sorted(weighted, reverse=True):
            if weight and first in shader_only and second in host_only:
                shader_only.remove(first)
                host_only.remove(second)
                shared += weight
                has_same |= weight == 1
                if weight < 1:
                    unclaimed.append((unshared_words(second, first), shader_only))
                    unclaimed.append((unshared_words(first, second), host_only))
        for words, others in unclaimed:
            if other := next((name for name in others if _weight(name, words) == 1), None):
                others.remove(other)
                shared += 1 - CONTAINED + (others is shader_only)  # Each shader's name counts 1.
                has_same = True
    of_shader = shared / max(1, len(shader))
    return Overlap(shared, of_shader, tuple(host_only), tuple(shader_only), has_same)


@lru_cache(maxsize=1 << 16)
def _weight(first: str, second: str) -> float:
    alike = likeness(first, second)
    if not alike.is_contained:
        alike = likeness(_world_as_model(first), _world_as_model(second))
    if alike.is_same:
        return 1
    return CONTAINED if alike.is_contained else 0


@lru_cache(maxsize=1 << 14)
def _world_as_model(name: str) -> str:
    """Direct3D's world matrix is OpenGL's model matrix."""
    return re.sub("(?i)world", "Model", name.replace("WVP", "MVP").replace("wvp", "mvp"))


def is_named_as_buffer(name: str) -> bool:
    """Whether a type's name says that it is uploaded, as `CameraUniform` does."""
    return not _BUFFER_WORDS.isdisjoint(split_words(name))


@lru_cache(maxsize=1 << 14)
def telling_name(name: str) -> str:
    """A type's or a variable's name without generic words: `camera` for `CameraUniform`."""
    return "_".join(word for word in split_words(name) if word not in _GENERIC_WORDS)


@lru_cache(maxsize=1 << 14)
def without_type_name(members: tuple[str, ...], type_name: str) -> tuple[str, ...]:
    """The names without a prefix that repeats their type's: `color` for `Light::light_color`."""
    prefix = f"{telling_name(type_name)}_"
    spelled = {name: "_".join(split_words(name)) for name in members}
    return tuple(
        words.removeprefix(prefix) if words.startswith(prefix) else name
        for name, words in spelled.items()
    )


def name_likeness(host: str, shader_names: Iterable[str]) -> float:
    """From 0 to 1, how alike a host type's name is to the best of some names in the shader."""
    own = telling_name(host)
    others = list(map(telling_name, shader_names))
    shares_a_word = any(likeness(own, each).shared_words for each in others)
    return max((_weight(own, each) for each in others), default=0) or (
        _ONE_WORD if shares_a_word else 0
    )
