"""A shader's model, or one type, as the text of a saved layout."""

import json
import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from shaderlayout.diagnostics import Span
from shaderlayout.diagnostics.edits import Edit
from shaderlayout.rules.engine import Derivation
from shaderlayout.rules.rule_sets import RULE_SETS, Rules
from shaderlayout.saved.format import FORMAT, KINDS, VERSION, checksum, saved_fields
from shaderlayout.shader.assumptions import Assumption
from shaderlayout.shader.declaration import Declaration
from shaderlayout.shader.shader import Blocks, Shader
from shaderlayout.system.paths import portable
from shaderlayout.types.declared import Matrix, Scalar, Type, Vector, peel_arrays
from shaderlayout.types.interning import Interned
from shaderlayout.types.layouts import Layout
from shaderlayout.types.walk import declared_structs_in

# No flag can settle an assumption once the source is gone.
_SAVE_AGAIN = "this is a saved layout, so save it again from its source, with the flag"
_KIND_NAMES = {cls: name for name, (cls, _) in KINDS.items()}


def saved_text(subject: Shader | Type | Layout) -> str:
    """The text of a saved layout. The same subject always gives the same text."""
    tables = _Tables()
    content = {"shader" if isinstance(subject, Shader) else "type": tables.store(subject)}
    document = {"format": FORMAT, "version": VERSION, "checksum": ""} | tables.finish() | content
    document["checksum"] = checksum(document)
    return _indented(document, 0) + "\n"


def _indented(value: Any, depth: int) -> str:
    """JSON with a line for each item of a list, so that a change to a shader makes a short diff."""
    if isinstance(value, dict) and depth < 2:
        lines = [f"{json.dumps(key)}: {_indented(item, depth + 1)}" for key, item in value.items()]
    elif isinstance(value, list):
        lines = [json.dumps(item) for item in value]
    else:
        lines = []
    if not lines:
        return json.dumps(value)
    opening, closing = "{}" if isinstance(value, dict) else "[]"
    indent = "\n" + " " * depth
    return f"{opening}{indent} " + f",{indent} ".join(lines) + indent + closing


class _Tables:
    """Turns objects into JSON values, and gathers the tables that those refer to.

    An entry of a table comes after all that it refers to.
    """

    def __init__(self) -> None:
        self._types: list[Any] = []
        self._declarations: list[Any] = []
        self._positions: dict[int, int] = {}  # By `id`, since a declaration hashes its whole tree.
        self._measured: dict[Rules, dict[Scalar | Vector, None]] = {}

    def finish(self) -> dict[str, Any]:
        rules = [self._rules(*each) for each in self._measured.items()]
        return {"types": self._types, "rules": rules, "declarations": self._declarations}

    def store(self, value: Any) -> Any:
        match value:
            case float() if not math.isfinite(value):
                return str(value)
            case None | bool() | int() | float() | str():
                return value
            case Interned() | Declaration():
                return self._position(value)
            case Span():
                return [portable(value.path), value.line, value.column]
            case Edit():
                return self._record(value._replace(path=portable(value.path)))
            case Rules():
                is_built_in = RULE_SETS.get(value.name) is value
                return value.name if is_built_in else list(self._measured).index(value)
            case Derivation(type, rules) if RULE_SETS.get(rules.name) is not rules:
                self._measured.setdefault(rules, {}).update(dict.fromkeys(_measured_types(type)))
            case Assumption(warning) if _SAVE_AGAIN not in warning.notes:
                noted = replace(warning, notes=(*warning.notes, _SAVE_AGAIN))
                return self._record(value._replace(warning=noted))
            case Blocks():
                return [self.store(block) for block in value.values()]
            case Mapping():
                return {name: self.store(item) for name, item in value.items()}
            case frozenset():
                return sorted(value)
            case Iterable() if not hasattr(value, "_fields"):
                return list(map(self.store, value))
        return self._record(value)

    def _record(self, value: Any, cls: type | None = None) -> dict[str, Any]:
        fields = saved_fields(cls or type(value))
        # No comprehension, whose frames would leave too few for a type that is nested to the limit.
        stored = map(self.store, [getattr(value, attribute) for attribute, _ in fields.values()])
        return dict(zip(fields, stored, strict=True))

    def _position(self, value: Interned | Declaration) -> int:
        if id(value) not in self._positions:
            entry, table = self._record(value), self._declarations
            if isinstance(value, Interned):
                given = {k: v for k, v in entry.items() if v is not None and v is not False}
                entry, table = {"kind": _KIND_NAMES[type(value)]} | given, self._types
            self._positions[id(value)] = len(table)
            table.append(entry)
        return self._positions[id(value)]

    def _rules(self, rules: Rules, types: dict[Scalar | Vector, None]) -> dict[str, Any]:
        """A user's own rule set. Its `measure` is code, so its results for `types` are saved."""
        answers = [[self.store(type), *map(int, rules.measure(type))] for type in types]
        return self._record(rules, Rules) | {"measure": answers}


def _measured_types(type: Type) -> Iterator[Scalar | Vector]:
    """The scalars and vectors whose sizes the engine asks for when it lays a type out."""
    held = (field.type for struct in declared_structs_in(type) for field in struct.fields)
    for element, _ in map(peel_arrays, (type, *held)):
        if isinstance(element, Scalar | Vector):
            yield element
        if isinstance(element, Vector | Matrix):
            yield element.scalar
        if isinstance(element, Matrix):
            yield from (Vector(element.scalar, each) for each in (element.rows, element.columns))
