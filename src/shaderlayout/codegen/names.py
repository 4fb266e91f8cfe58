"""Names that are legal and distinct in generated code, whatever the input called things."""

import re
from collections.abc import Callable, Collection, Container, Hashable, Iterable, Mapping, Sequence
from functools import cache, lru_cache
from typing import TypeVar

from shaderlayout.types.declared import Major

_Variant = TypeVar("_Variant", bound=Hashable)

_PLAIN = re.compile(r"_?[A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)*_?|_[0-9]+")
_ANY_UNDERSCORES = re.compile(r"_?[A-Za-z][A-Za-z0-9_]*")
_ODD = re.compile(r"[^A-Za-z0-9]+")
_WORD_START = re.compile(
    r"(?<=[a-z0-9])(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])"
)


def identifier(text: str) -> str:
    """Any text as an ASCII identifier with no `__`, which most of the targets reserve."""
    if _PLAIN.fullmatch(text):
        return text
    spelled = "".join(f"u{ord(c):04x}" if c.isalnum() and not c.isascii() else c for c in text)
    name = _ODD.sub("_", spelled).strip("_") or "unnamed"
    return f"_{name}" if name[0].isdigit() or text.startswith("_") else name


def c_identifier(text: str) -> str:
    """Like `identifier`, but a name may keep a `__` that is not at its start."""
    return text if _ANY_UNDERSCORES.fullmatch(text) else identifier(text)


class Naming:
    """One language's rules for identifiers, which turn any text into a name that it accepts.

    keywords      words that nothing may be called; so are those that match `pattern`.
    builtins      words that only a struct's member may be called.
    prefixes      beginnings that the language reserves.
    qualifiers    words that anything but a type may be called.
    api_types     matches the names of a graphics API's types, which no other type may have.
    no_namesakes  a struct may not have the name of one of its members.
    spell         makes an identifier of any text, though perhaps a reserved one.
    """

    def __init__(
        self,
        keywords: str,
        builtins: str = "",
        *,
        pattern: str = "",
        prefixes: tuple[str, ...] = (),
        qualifiers: str = "",
        api_types: str = "",
        no_namesakes: bool = False,
        spell: Callable[[str], str] = identifier,
    ) -> None:
        self.spell = spell
        self.no_namesakes = no_namesakes
        self._keywords = frozenset(keywords.split())
        self._builtins = frozenset(builtins.split())
        self._qualifiers = frozenset(qualifiers.split())
        self._pattern = re.compile(pattern)
        self._api_types = re.compile(api_types)
        self._prefixes = prefixes
        self.member = cache(self._member)

    def _member(self, wanted: str) -> str:
        """A legal name for a member of a struct."""
        name = self.spell(wanted)
        if name.startswith(self._prefixes):
            name = f"_{name}"
        return f"{name}_" if name in self._keywords or self._pattern.fullmatch(name) else name

    def top_level(self, wanted: str) -> str:
        """A legal name for anything outside a struct."""
        name = self.member(wanted)
        return f"{name}_" if name in self._builtins else name

    def for_type(self, wanted: str) -> str:
        """The name to claim for a type, which must not read as a qualifier or an API's type."""
        is_taken = wanted in self._qualifiers or self._api_types.fullmatch(wanted)
        return f"{wanted}_" if is_taken and wanted else wanted


class UniqueNames:
    """The names of one scope. `safe` makes a name legal in the language, whether taken or not."""

    def __init__(self, safe: Callable[[str], str]) -> None:
        self.safe = safe
        self._taken: set[str] = set()
        self._last_number: dict[str, int] = {}

    def __contains__(self, name: object) -> bool:
        return name in self._taken

    def is_free(self, name: str) -> bool:
        return name not in self._taken and self.safe(name) == name

    def reserve(self, names: Iterable[str]) -> None:
        self._taken.update(names)

    def claim(self, wanted: str, avoid: Container[str] = ()) -> str:
        """A safe name that nothing else in the scope has, as near to `wanted` as can be."""
        name = stem = self.safe(wanted)
        while name in self._taken or name in avoid:
            number = self._last_number[stem] = self._last_number.get(stem, 1) + 1
            name = f"{stem.rstrip('_')}_{number}"
        self._taken.add(name)
        return name

    def claim_all(self, wanted: Iterable[str], avoid: Container[str] = ()) -> list[str]:
        """A distinct name for each. Legal ones choose first, so that no changed name takes them."""
        names = list(wanted)
        for index in sorted(range(len(names)), key=lambda at: self.safe(names[at]) != names[at]):
            names[index] = self.claim(names[index], avoid)
        return names


@lru_cache(maxsize=4096)
def upper_snake(text: str) -> str:
    return _WORD_START.sub("_", identifier(text)).upper().strip("_")


def pascal(text: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in identifier(text).split("_"))


def camel(text: str) -> str:
    words = pascal(text)
    return words[:1].lower() + words[1:]


def layout_traits(rules: str | None, majors: Collection[Major], size: int) -> list[str]:
    """Suffixes that may tell two layouts of one struct apart, the most informative first."""
    order = "" if "row" not in majors else "mixed_major" if "column" in majors else "row_major"
    return [(rules or "stated").replace("-", "_").replace(".", "_"), order, f"size{size}"]


def disambiguate(
    wanted: Mapping[_Variant, str], traits: Callable[[_Variant], Sequence[str]]
) -> dict[_Variant, str]:
    """Names for variants. Those that want one name each gain the traits in which they differ.

    A `Light` under two rule sets becomes `Light_std140` and `Light_std430`. `traits` gives a
    variant's possible suffixes, the most informative first.
    """
    namesakes: dict[str, list[_Variant]] = {}
    for variant, name in wanted.items():
        namesakes.setdefault(name, []).append(variant)
    names: dict[_Variant, str] = {}
    for name, group in namesakes.items():
        names |= _with_traits(name, {each: traits(each) if group[1:] else () for each in group})
    return names


def _with_traits(name: str, traits: Mapping[_Variant, Sequence[str]]) -> dict[_Variant, str]:
    if len(traits) == 1 or not any(traits.values()):
        return dict.fromkeys(traits, name)
    groups: dict[str, dict[_Variant, Sequence[str]]] = {}
    for variant, (first, *rest) in traits.items():
        groups.setdefault(first, {})[variant] = rest
    names: dict[_Variant, str] = {}
    for trait, group in groups.items():
        differs = trait and len(groups) > 1
        names |= _with_traits(f"{name.rstrip('_')}_{trait}" if differs else name, group)
    return names
