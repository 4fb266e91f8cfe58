"""The structs, variables and functions that a shader's tokens declare, function bodies included.

Only a type's name is kept, which is enough to tell which struct a value is. An alias, a template's
parameter and a name that two structs have are no known struct.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from shaderlayout.readers.token_lists import closers
from shaderlayout.syntax.lexer import is_name

NOT_TYPES = ("return", "else", "do", "case")
_GLOBAL_SCOPES = frozenset(("namespace", "cbuffer", "tbuffer"))
_AFTER_DECLARED = ("=", ";", ",", "[", "(", ")", ":")
_ANGLES = {">": 1, ">>": 2, "<": -1}


class Declared(NamedTuple):
    """What a name is: a value or a function, which gives the named type after some subscripts."""

    type_name: str
    subscripts: int = 0
    is_function: bool = False


@dataclass(eq=False)
class Struct:
    """`members` has fields and methods. An operator goes by its first token, such as `+` or `[`.

    `methods` has the code of each overload, from its parameters to its closing brace.
    """

    bases: Sequence[str]
    members: dict[str, set[Declared]] = field(default_factory=dict)
    methods: dict[str, list[range]] = field(default_factory=dict)


class DeclaredNames:
    def __init__(self, texts: Sequence[str]) -> None:
        self.texts, self._closers = texts, closers(texts, range(len(texts)))
        self.structs: dict[str, Struct | None] = {}
        self._owners: dict[int, Struct] = {}
        self._in_scope: dict[str, list[tuple[range, Declared]]] = defaultdict(list)
        self._pending: list[tuple[range, int, Struct | None]] = [
            (range(len(texts) - 1), len(texts), None)
        ]
        for scope in self._pending:
            self._scan(*scope)
        self.has_methods = bool(self._owners)

    def after(self, at: int) -> int:
        """The position after a token, or after all the brackets that it opens."""
        return self._closers.get(at, at) + 1

    def owner(self, code: range) -> Struct | None:
        """The struct that a function is a method of. Its range may include its closing brace."""
        return self._owners.get(code.stop) or self._owners.get(code.stop - 1)

    def holder(self, struct: Struct | None, name: str) -> Struct | None:
        """The struct, or the nearest of its bases, that has a member."""
        line = [struct] if struct else []
        for each in line:
            if name in each.members:
                return each
            line += (it for it in map(self.structs.get, each.bases) if it and it not in line)
        return None

    def lookup(self, at: int, code: range, owner: Struct | None) -> set[Declared]:
        """What a name in a function may be: a local, a member of `owner` or a global."""
        found = [each for each in self._in_scope.get(self.texts[at], ()) if at in each[0]]
        if local := [each for each in found if each[0].start >= code.start]:
            return {max(local, key=lambda each: each[0].start)[1]}
        if holder := self.holder(owner, self.texts[at]):
            return holder.members[self.texts[at]]
        return {declared for _, declared in found}

    def _scan(self, tokens: range, end: int, struct: Struct | None) -> None:
        """Record the declarations among some tokens, which stay in scope until `end`."""
        texts, type = self.texts, None
        at = head = tokens.start
        while at < tokens.stop:
            text, following = texts[at], self.after(at)
            if text == "{":
                is_global = not _GLOBAL_SCOPES.isdisjoint(texts[head:at])
                inner = self._new_struct(texts[head:at])
                self._pending.append(
                    (range(at + 1, following - 1), end if is_global else following, inner)
                )
            elif text == "(":  # Parameters, and a loop's variables, last as long as the body.
                self._pending.append((range(at + 1, following - 1), self._statement_end(at), None))
            elif text == "operator" or (is_name(text) and texts[at + 1] in _AFTER_DECLARED):
                name = text
                if text == "operator":
                    name, following = texts[at + 1], self.after(at + 1)
                if texts[at - 1] == "::":
                    self._add_method(self.structs.get(texts[at - 2]), name, following)
                elif declared := (type if texts[at - 1] == "," else self._type_before(at)):
                    type = declared
                    declared = self._with_declarator(type, following)
                    if struct:
                        struct.members.setdefault(name, set()).add(declared)
                        self._add_method(struct, name, following)
                    else:
                        self._in_scope[name].append((range(at, end), declared))
            if text in (";", "{"):
                head, type = following, None
            at = following

    def _new_struct(self, head: Sequence[str]) -> Struct | None:
        """The struct that braces define, if they do. `head` is their statement up to them."""
        for at, (keyword, name) in enumerate(pairwise(head)):
            rest = head[at + 2 :]
            if keyword in ("struct", "class") and (not rest or rest[0] in (":", "<")):
                struct = Struct(rest[rest.index(":") :] if ":" in rest else ())
                self.structs[name] = None if name in self.structs else struct
                return struct
        return None

    def _add_method(self, struct: Struct | None, name: str, opening: int) -> None:
        if struct and self.texts[opening] == "(":
            body = self.after(opening)
            if self.texts[body] == "const":
                body += 1
            if self.texts[body] == "{":
                last = self.after(body) - 1
                struct.methods.setdefault(name, []).append(range(opening + 1, last))
                self._owners[last] = struct

    def _statement_end(self, at: int) -> int:
        while at < len(self.texts) - 1 and self.texts[at] not in (";", "{", "}", ")"):
            at = self.after(at)
        return self.after(at)

    def _type_before(self, at: int) -> Declared | None:
        texts, start, depth = self.texts, at - 1, 0
        while start > 0 and (depth := depth + _ANGLES.get(texts[start], 0)) > 0:
            if not (
                texts[start] in (",", "::", *_ANGLES) or texts[start].replace("_", "").isalnum()
            ):
                return None
            start -= 1
        if texts[start] != "<" or start == at - 1:
            is_type = is_name(texts[start]) and texts[start] not in NOT_TYPES
            return Declared(texts[start]) if is_type else None
        name, argument = texts[start - 1], texts[start + 1]
        if name in ("ConstantBuffer", "TextureBuffer"):
            return Declared(argument)
        return Declared(argument, 1) if name.endswith("StructuredBuffer") else Declared(name)

    def _with_declarator(self, type: Declared, at: int) -> Declared:
        """The type of a name that the tokens from `at` follow."""
        type = type._replace(is_function=self.texts[at] == "(")
        while self.texts[at] == "[":
            type, at = type._replace(subscripts=type.subscripts + 1), self.after(at)
        return type
