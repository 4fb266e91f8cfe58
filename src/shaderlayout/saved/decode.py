"""From a saved layout's JSON to objects, with every value checked against its field's type.

A file can name only the kinds in `KINDS`. Every other class follows from the field being read.
"""

from collections.abc import Iterable, Mapping
from types import NoneType, UnionType
from typing import Any, Literal, NoReturn, Union, get_args, get_origin

from shaderlayout.diagnostics import CODES, Code, Error, InputError, LayoutError, Span, codes
from shaderlayout.rules.rule_sets import RULE_SETS, Rules
from shaderlayout.saved.format import KINDS, saved_fields
from shaderlayout.shader.block import Block
from shaderlayout.shader.declaration import Declaration
from shaderlayout.shader.shader import Blocks, Shader
from shaderlayout.types.declared import Scalar, Vector
from shaderlayout.types.interning import Interned
from shaderlayout.types.layouts import ArrayLayout, MatrixLayout, StructLayout, VectorLayout

_NON_FINITE = ("inf", "-inf", "nan")
_CHECKED = (VectorLayout, MatrixLayout, ArrayLayout, StructLayout)


def damaged(reason: str, span: Span | None = None) -> InputError:
    message = f"the saved layout is damaged: {reason}"
    return InputError(codes.SAVED_DAMAGED, message, span, help="save it again from its source")


def _refuse(where: str, expected: str) -> NoReturn:
    raise damaged(f"`{where}` is not {expected}")


class SavedMeasure:
    """The `measure` of a user's own rule set, which knows only the results that were saved."""

    def __init__(self, answers: tuple[tuple[Scalar | Vector, int, int], ...]) -> None:
        self._answers = {type: (size, align) for type, size, align in answers}

    def __call__(self, type: Scalar | Vector) -> tuple[int, int]:
        if type not in self._answers:
            raise LayoutError(
                codes.INVALID_LAYOUT, f"these rules were saved without a size for {type}"
            )
        return self._answers[type]


class Decoder:
    """Reads a document's tables, and then any value that refers to them.

    `where` is always the path to a value in the file, for a message.
    """

    def __init__(self, document: dict[str, Any], path: str) -> None:
        self._path = path
        self._types: list[Interned] = []
        self._rules: list[Rules] = []
        self._declarations: list[Declaration] = []
        for where, entry in _entries(document.get("types"), "types"):
            self._types.append(self._type(entry, where))
        for where, entry in _entries(document.get("rules"), "rules"):
            self._rules.append(self._own_rules(entry, where))
        for where, entry in _entries(document.get("declarations"), "declarations"):
            self._declarations.append(self.record(Declaration, entry, where))

    def _type(self, entry: Any, where: str) -> Interned:
        fields = dict(_object(entry, where))
        cls, _ = KINDS.get(str(fields.pop("kind", None))) or _refuse(where, "of a known kind")
        # The layouts that a binary states need not be sound, and are saved all the same.
        unchecked = {"checked": False} if cls in _CHECKED else {}
        made: Interned = self.record(cls, fields, where, **unchecked)
        return made

    def _own_rules(self, entry: Any, where: str) -> Rules:
        fields = dict(_object(entry, where))
        hint = tuple[tuple[Scalar | Vector, int, int], ...]
        answers = self.value(hint, fields.pop("measure", None), f"{where}.measure")
        made: Rules = self.record(Rules, fields, where, measure=SavedMeasure(answers))
        return made

    def record(self, cls: type, entry: Any, where: str, **given: object) -> Any:
        """An instance of `cls` from an object's keys, and from the arguments that are `given`."""
        known, fields = saved_fields(cls), {}
        for key, item in _object(entry, where).items():
            if key not in known:
                raise damaged(f"`{where}` has the unknown key `{key}`")
            attribute, hint = known[key]
            fields[attribute] = self.value(hint, item, f"{where}.{key}")
        try:
            return cls(**fields, **given)
        except Error as error:
            raise damaged(f"in `{where}`, {error.diagnostic.message}") from None
        except TypeError:
            raise damaged(f"`{where}` lacks a key") from None

    def value(self, hint: Any, item: Any, where: str) -> Any:
        """The object that a JSON value stands for, given the annotation that it must fit."""
        if type(item) is hint:
            return item
        origin, arguments = get_origin(hint), get_args(hint)
        if origin in (Union, UnionType):
            return self._either(arguments, item, where)
        if origin is Literal:
            return item if item in arguments else _refuse(where, f"one of {arguments}")
        if origin in (tuple, frozenset):
            return origin(self._items(origin, arguments, item, where))
        if origin is Iterable:
            return tuple(self._items(tuple, (*arguments, ...), item, where))
        if origin is Mapping:
            pairs = _object(item, where).items()
            return {key: self.value(arguments[1], each, f"{where}.{key}") for key, each in pairs}
        return self._instance(hint, item, where)

    def _instance(self, cls: Any, item: Any, where: str) -> Any:
        if cls is float and item in _NON_FINITE:
            return float(item)
        if cls in (bool, int, float, str, NoneType):
            _refuse(where, f"of type {cls.__name__}")
        if cls is Code:
            return CODES.get(str(item)) or _refuse(where, "a known code")
        if cls is Span:
            return Span(*self.value(tuple[str, int | None, int | None], item, where))
        if cls is Shader:
            return self.record(Shader, item, where, path=self._path)
        if cls is Blocks:
            return Blocks(self.value(tuple[Block, ...], item, where))
        if cls is Rules and isinstance(item, str):
            return RULE_SETS.get(item) or _refuse(where, "a known rule set")
        if cls in (Rules, Declaration) or issubclass(cls, Interned):
            tables: dict[type, list[Any]] = {Rules: self._rules, Declaration: self._declarations}
            table = tables.get(cls, self._types)
            if type(item) is int and 0 <= item < len(table) and isinstance(table[item], cls):
                return table[item]
            _refuse(where, f"the position of an earlier {cls.__name__}")
        return self.record(cls, item, where)

    def _either(self, hints: tuple[Any, ...], item: Any, where: str) -> Any:
        if type(item) in hints:
            return item
        *others, last = [hint for hint in hints if hint is not NoneType]
        for hint in others:
            try:
                return self.value(hint, item, where)
            except InputError:
                continue
        return self.value(last, item, where)

    def _items(self, origin: type, hints: tuple[Any, ...], items: Any, where: str) -> list[Any]:
        entries = _entries(items, where)
        if origin is frozenset or hints[-1] is Ellipsis:
            hints = hints[:1] * len(entries)
        elif len(hints) != len(entries):
            _refuse(where, f"a list of {len(hints)}")
        return [self.value(hint, item, at) for hint, (at, item) in zip(hints, entries, strict=True)]


def _object(item: Any, where: str) -> dict[str, Any]:
    return item if isinstance(item, dict) else _refuse(where, "an object")


def _entries(items: Any, where: str) -> list[tuple[str, Any]]:
    if not isinstance(items, list):
        _refuse(where, "a list")
    return [(f"{where}[{index}]", item) for index, item in enumerate(items)]
