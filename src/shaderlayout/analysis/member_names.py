"""What members' names say: whether two hold the same data, and whether one is only padding.

Everything here takes plain strings, so it can also judge types that have not been laid out.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

_SCOPE_PREFIX = re.compile(r"^_*(?:[mug]_+|[mug](?=[A-Z]))?")
_WORD = re.compile(r"\d+|[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+")
_TYPE_PREFIXES = frozenset("bfgikmnpsuv")  # As in `g_mWorld`, `fTime` and `uColor`.
_EMPTY_WORDS = frozenset({"matrix", "mat", "mtx", "vector", "vec", "value", "val", "and"})
# The words that people run together in lower case, as in `modelview`, `lightpos` and `tmin`.
_COMPOUND = re.compile(
    "(model|view|world|light|camera|shadow|screen|colou?r|matrix|size|count|scale|offset|coord"
    "|(?:pos|dir|proj|min|max|near|far|normal|tangent|depth|index|width|height|radius)(?=[sxyz]?$)"
    "(?<!linear)|^m(?:in|ax)(?!im|or|us|ute)|^num(?!b|er)|(?<=^[^aeiousxyz])[xyz]$)"
)
_SYNONYMS = {
    **dict.fromkeys(("num", "number", "nb"), "count"),
    **dict.fromkeys(("prev", "last", "old"), "previous"),
    **dict.fromkeys(("inv", "rcp", "reciprocal"), "inverse"),
    "colour": "color",
    "albedo": "diffuse",
    "emission": "emissive",
    "spec": "specular",
    "ka": "ambient",
    "kd": "diffuse",
    "ks": "specular",
    "transposed": "transpose",
    "metalness": "metallic",
    "map": "texture",
    "sz": "size",
    "ws": "world",
    "dt": "delta time",
    "uv": "texture coordinate",
    "mv": "model view",
    "vp": "view projection",
    "mvp": "model view projection",
    "wvp": "world view projection",
    "xform": "transform",
}
_SINGULARS = {
    "vertices": "vertex",
    "indices": "index",
    "matrices": "matrix",
    "radii": "radius",
    "axes": "axis",
    "leaves": "leaf",
    "halves": "half",
}
# Beside one of these words, `mat` is a material and not a matrix.
_MATERIAL_PROPERTIES = frozenset({"id", "idx", "index", "count", "type", "flag", "color"})
# A name with one of these words is another value than the name without it.
_ALTERING_WORDS = frozenset(
    "inverse transpose previous next delta half squared emissive specular ambient".split()
)
_SPACES = frozenset("object local model world view eye camera light tangent clip screen".split())
_VIEW_SPACES = frozenset({"view", "eye", "camera"})
_LETTERS = {
    "w": ("width",),
    "h": ("height",),
    "r": ("red", "radius"),
    "g": ("green",),
    "b": ("blue",),
    "a": ("alpha",),
    "t": ("time",),
    "m": ("model",),
    "v": ("view", "velocity"),
    "p": ("proj", "projection", "pos", "position"),
}
_COMPONENTS = (
    ("x", "y", "z", "w"),
    ("r", "g", "b", "a"),
    ("red", "green", "blue", "alpha"),
    ("u", "v"),
    ("s", "t", "p", "q"),
    ("width", "height"),
    ("w", "h"),
    ("lo", "hi"),
    ("low", "high"),
)
# What wrappers and vector libraries call their storage.
_STORAGE_NAMES = frozenset({"value", "val", "data", "inner", "raw", "elems", "melems", "storage"})
_MOST_PER_KEY = 48  # A key that more names share tells none of them apart.


def bare_name(name: str) -> str:
    """The name without case and underscores: equal for `lightPos` and `light_pos`."""
    return name.replace("_", "").lower()


@lru_cache(maxsize=1 << 14)
def name_key(name: str) -> str:
    """The bare name without a scope's prefix: equal for `lightPos` and `m_lightPos`."""
    return bare_name(_SCOPE_PREFIX.sub("", name))


def split_words(name: str) -> list[str]:
    """The words and numbers of a name in any style, in lower case."""
    return [word.lower() for word in _WORD.findall(name)]


class _Name(NamedTuple):
    """A name as it is compared. `g_mViewFromWorld` has the prefix `m` and the words `world view`.

    `prefix` is the letter that may only give its type. If the name is that of a conversion, the
    first `source_length` words say what it converts from.
    """

    prefix: str
    words: tuple[str, ...]
    source_length: int


@lru_cache(maxsize=1 << 14)
def _parsed(name: str) -> _Name:
    words, prefix = split_words(name), ""
    while len(words) > 1 and words[0] in _TYPE_PREFIXES and not words[1].isdigit():
        prefix = words.pop(0)
    if words[:1] == ["total"] and _singular(words[-1]) != words[-1]:  # `totalFrames`
        words[0] = "count"
    parts = (part for word in words for part in _COMPOUND.split(word) if part)
    singulars = [_singular(part) for part in parts if part != "s"] or words
    words = [word for part in singulars for word in _SYNONYMS.get(part, part).split()]
    if not _MATERIAL_PROPERTIES.isdisjoint(words):
        words = ["material" if word == "mat" else word for word in words]
    words = [word for word in words if word not in _EMPTY_WORDS] or words
    if len(words) == 3 and words[:2] == ["world", "view"] and words[2].startswith("proj"):
        words[0] = "model"  # Direct3D's name for the matrix that OpenGL calls `mvp`.
    for at, word in enumerate(words[1:-1], 1):
        before, after = words[:at], words[at + 1 :]
        if word == "to" or (word == "2" and after[0] in _SPACES):
            return _conversion(prefix, before, after)
        if word == "from":
            return _conversion(prefix, after, before)
    return _Name(prefix, tuple(words), 0)


def _conversion(prefix: str, source: list[str], destination: list[str]) -> _Name:
    """The name of a conversion. That from view space to clip space is the projection."""
    rest = [word for word in (*source, *destination) if word not in (*_VIEW_SPACES, "clip")]
    if "clip" in destination and not _VIEW_SPACES.isdisjoint(source):
        return _Name(prefix, (*rest, "projection"), 0)
    if "clip" in source and not _VIEW_SPACES.isdisjoint(destination):
        return _Name(prefix, (*rest, "inverse", "projection"), 0)
    return _Name(prefix, (*source, *destination), len(source))


def _singular(word: str) -> str:
    if len(word) > 4 and word.endswith("ies"):
        return f"{word[:-3]}y"
    is_plural = word in ("ids", "uvs") or (len(word) > 3 and word[-2:] not in ("ss", "us", "is"))
    return _SINGULARS.get(word, word.removesuffix("s") if is_plural else word)


class Likeness(NamedTuple):
    """How much two names have in common, counting an abbreviation as its word.

    is_same       they have the same words in the same order, as `viewPos` and `m_view_position`.
    is_contained  one has all the words of the other, as `near` and `nearPlane`.
    is_doubtful   a part that they do not share may make them different values, as in `view` and
                  `inverseView`, or `uMin` and `vMin`.
    """

    is_same: bool = False
    shared_words: int = 0
    is_contained: bool = False
    is_doubtful: bool = False

    @property
    def rank(self) -> tuple[bool, int, bool]:
        """A key that is greater for names that are more alike."""
        return self.is_same, self.shared_words, not self.is_doubtful

    @property
    def is_certain(self) -> bool:
        """Whether no other name can be more alike."""
        return self.is_same and not self.is_doubtful


@lru_cache(maxsize=1 << 14)
def likeness(first: str, second: str) -> Likeness:
    """Compare two names word by word. An empty name is like no other."""
    short, long = sorted((_parsed(first), _parsed(second)), key=lambda name: len(name.words))
    if not short.words:
        return Likeness()
    is_acronym = len(long.words) > 2 and short.words == (_initials(long.words),)
    if is_acronym or name_key(first) == name_key(second):
        return Likeness(True, len(long.words), True)
    source, destination = long.words[: long.source_length], long.words[long.source_length :]
    if short.source_length and source:  # `aToB` shares nothing with `bToA`.
        shared = _shared(short.words[: short.source_length], source)
        shared += _shared(short.words[short.source_length :], destination)
    else:
        shared = _shared(short.words, long.words)
    rest = _without(long.words, (twin for _, twin in shared))
    # `worldToView` is the view matrix, and `viewToWorld` is not.
    names_source = not _SPACES.isdisjoint(source) and all(word in rest for word in destination)
    if shared and (names_source or not _ALTERING_WORDS.isdisjoint(rest)):
        return Likeness(shared_words=len(shared), is_doubtful=True)
    # A lone letter is too little to go by, and `light2` is another light than `light`.
    is_telling = any(min(map(len, pair)) > 1 and not pair[0].isdigit() for pair in shared)
    is_contained = (
        len(shared) == len(short.words) and is_telling and not any(map(str.isdigit, rest))
    )
    is_same = is_contained and not rest and all(map(_is_same_word, short.words, long.words))
    prefixes_differ = len({short.prefix, long.prefix} - {""}) == 2
    return Likeness(is_same, len(shared), is_contained, is_same and prefixes_differ)


def is_like_among_neighbours(first: tuple[str, str], second: tuple[str, str]) -> bool:
    """Whether two names agree in what tells each from its neighbour, which is given after it.

    `normalTex` beside `diffuseTex` says only `normal`, and so does `normalId` beside `baseId`.
    """
    return likeness(unshared_words(*first), unshared_words(*second)).is_same


def unshared_words(name: str, *others: str) -> str:
    """A name made of the words of `name` that none of the others has."""
    words = _parsed(name).words
    shared = _shared(words, [word for other in others for word in _parsed(other).words])
    return "_".join(_without(words, (word for word, _ in shared)))


def _shared(words: Sequence[str], others: Sequence[str]) -> list[tuple[str, str]]:
    """Each of `words` that is among `others`, with its spelling there."""
    rest, found = list(others), []
    for word in words:
        if twin := next((each for each in rest if _is_same_word(word, each)), None):
            rest.remove(twin)
            found.append((word, twin))
    return found


def _without(words: Sequence[str], removed: Iterable[str]) -> list[str]:
    rest = list(words)
    for word in removed:
        rest.remove(word)
    return rest


def _initials(words: Iterable[str]) -> str:
    return "".join(word[0] for word in words)


@lru_cache(maxsize=1 << 14)
def _is_same_word(first: str, second: str) -> bool:
    """Whether two words are equal, or one is short for the other, as `pos` and `clr` are."""
    short, long = sorted((first, second), key=len)
    if len(short) < 3 or short.isdigit():
        return short == long or long in _LETTERS.get(short, ())
    stem = short.removesuffix("e") if len(short) > 5 else short  # `rotate` and `rotation`
    if long.startswith(stem):
        return True
    letters = iter(long)
    is_skeleton = short[0] == long[0] and not set(short[1:]) & set("aeiou")
    return is_skeleton and all(letter in letters for letter in short)


class NameIndex:
    """Finds the names in a list that may be like a given one, without trying them all."""

    def __init__(self, names: Iterable[str]) -> None:
        self._positions: dict[str, list[int]] = defaultdict(list)
        for position, name in enumerate(names):
            for key in _index_keys(name):
                self._positions[key].append(position)

    def candidates(self, name: str) -> list[int]:
        """The positions in the list of the names that are worth comparing with `name`."""
        lists = (self._positions.get(key, ()) for key in _index_keys(name))
        return sorted({each for found in lists if len(found) <= _MOST_PER_KEY for each in found})


def _index_keys(name: str) -> set[str]:
    words = _parsed(name).words
    stems = [word if word.isdigit() else word[:3] for word in words]
    initials = [word[0] for word in words if not word.isdigit()]
    return {name_key(name), " ".join(sorted(stems)), *stems, *initials}


class Run(NamedTuple):
    """Names that count through the pieces of one value: `pos_x, pos_y` or `m_col0, m_col1`.

    `positions` says where each piece is in the list of names, in the order that the names imply.
    `suffixes` has the letter or number of each.
    """

    stem: str
    positions: tuple[int, ...]
    suffixes: tuple[str, ...]


def runs(names: Sequence[str]) -> Iterator[Run]:
    """Each set of two or more names that differ only in a component's letter or an index."""
    by_stem: dict[str, dict[str, int]] = defaultdict(dict)
    for position, name in enumerate(names):
        for words, suffix in _stems_and_suffixes(split_words(name)):
            by_stem["_".join(words)][suffix] = position
    for stem, found in by_stem.items():
        numbers = sorted((word for word in found if word.isdigit()), key=int)
        counts = [int(number) for number in numbers]
        if len(counts) > 1 and counts[0] <= 1 and counts[-1] - counts[0] == len(counts) - 1:
            whole = re.sub(r"_(?:col|column|row|c|r)$", "", stem)
            yield Run(whole, tuple(found[each] for each in numbers), tuple(numbers))
        for letters in _COMPONENTS:
            present = tuple(letter for letter in letters if letter in found)
            if len(present) > 1 and present == letters[: len(present)]:
                yield Run(stem, tuple(found[each] for each in present), present)


def _stems_and_suffixes(words: list[str]) -> Iterator[tuple[list[str], str]]:
    """Each way to read a name as one piece of a value: `pos_x`, `xPos`, `posx` or `xpos`."""
    if not words:
        return
    first, last, axes = words[0], words[-1], _COMPONENTS[0]
    yield words[:-1], last
    if len(last) > 1 and last[-1] in axes:
        yield [*words[:-1], last[:-1]], last[-1]
    if len(words) > 1 and first in axes:
        yield words[1:], first
    elif len(first) > 3 and first[0] in axes:
        yield [first[1:], *words[1:]], first[0]


def order_in_name(whole: str, pieces: Sequence[str]) -> list[int] | None:
    """The positions in `pieces` in the order that a name such as `nearFar` lists them.

    It is `None` unless the name has a word for each piece that is in no other piece's name.
    """
    found: list[int] = []
    for word in _parsed(whole).words:
        owners = [
            position
            for position, piece in enumerate(pieces)
            if any(_is_same_word(word, each) for each in _parsed(piece).words)
        ]
        if len(owners) == 1 and owners[0] not in found:
            found += owners
    return found if len(found) == len(pieces) else None


def is_storage_name(name: str) -> bool:
    """Whether a name may be a vector library's own, as `x`, `_11`, `m03` and `value` may."""
    key = name_key(name)
    return key in _STORAGE_NAMES or re.fullmatch(r"[a-z]?\d*", key) is not None


PADDING_WORDS = frozenset({"pad", "padding", "unused", "reserved", "dummy", "filler"})
_ANY_PAD = "|".join(sorted(PADDING_WORDS))
_PADDING = re.compile(
    rf"(?:m_)?_*(?:{_ANY_PAD})(?:_?[\d_]+|_?[a-f])?"  # `pad`, `padding0`, `m_unused_1`, `padA`
    rf"|_+(?:\w*_)?(?:{_ANY_PAD}|meta)(?:[\d_]\w*)?"  # `_pad_after_color`, `_end_pad`, `__meta_x`
    r"|_+p\d*|_+",  # Not `_11`, which is a cell of a Direct3D matrix.
    re.IGNORECASE,
)


@lru_cache(maxsize=1 << 14)
def is_padding_name(name: str) -> bool:
    """Whether people and generators give this name to members that only fill room."""
    return _PADDING.fullmatch(name) is not None


@lru_cache(maxsize=1 << 14)
def has_padding_word(name: str) -> bool:
    """Whether a name may be padding's, as `textPadding` may. Only the code can tell."""
    return is_padding_name(name) or not PADDING_WORDS.isdisjoint(split_words(name))
