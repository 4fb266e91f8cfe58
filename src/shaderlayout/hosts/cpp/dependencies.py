"""Every declaration and macro that a type's layout rests on.

Clang's own references are followed where it has them. It has none inside `alignas`, for a name that
depends on a template's argument, or for a use of an invalid declaration. There every declaration
with that name counts, so the result may be too large but not too small.
"""

import re

from shaderlayout.hosts.cpp import libclang
from shaderlayout.hosts.cpp.declarations import Declarations
from shaderlayout.hosts.cpp.libclang import Cursor, CursorKind, own_name
from shaderlayout.hosts.cpp.outline import Outline
from shaderlayout.hosts.cpp.source_text import words
from shaderlayout.hosts.cpp.unit import Place, Unit

_VARIABLE_TEMPLATE = CursorKind.UNEXPOSED_DECL  # libclang has no kind of its own for it.
_FOLLOWED = (
    libclang.CLASSES
    | libclang.ALIASES
    | libclang.VARIABLES
    | libclang.FUNCTIONS
    | {CursorKind.ENUM_DECL, CursorKind.TYPE_ALIAS_TEMPLATE_DECL, CursorKind.USING_DECLARATION}
    | {CursorKind.NAMESPACE_ALIAS, CursorKind.CONCEPT_DECL, _VARIABLE_TEMPLATE}
)
_PARAMETERS = re.compile(r"\w+\(([^)]*)\)")


class Outlines:
    """The outlines of one unit, which all its types share."""

    def __init__(self, unit: Unit) -> None:
        self._unit = unit
        self._of_declaration: dict[Cursor, Outline] = {}
        # A cursor's bytes are a quicker key, though one declaration may have several.
        self._written: dict[bytes, Cursor] = {}
        self._globals: dict[str, list[tuple[frozenset[str], Cursor]]] = {}

    def globals_named(self, name: str) -> list[tuple[frozenset[str], Cursor]]:
        """What namespaces declare under a name, each after the qualifiers that lead to it."""
        if name not in self._globals:
            self._globals[name] = [(_qualifiers(c), c) for c in self._unit.globals.get(name, ())]
        return self._globals[name]

    def as_written(self, cursor: Cursor) -> Cursor:
        if (key := bytes(cursor)) not in self._written:
            self._written[key] = _as_written(cursor)
        return self._written[key]

    def of(self, cursor: Cursor) -> Outline | None:
        """`None` for what cannot affect a layout, or is the toolchain's."""
        if cursor.kind not in _FOLLOWED:
            return None
        if cursor not in self._of_declaration:
            place = self._unit.place_of(cursor)
            if place is None or self._unit.is_toolchain(place.file):
                return None
            self._of_declaration[cursor] = Outline(self._unit, cursor, place)
        return self._of_declaration[cursor]


class Dependencies:
    """`outlines` starts with the type's own. `words` has every name in them and in their macros."""

    def __init__(self, unit: Unit, root: Cursor, known: Outlines) -> None:
        self.outlines: list[Outline] = []
        self.bases: set[Outline] = set()
        self.words: set[str] = set()
        self.macros: list[Place] = []
        self._unit = unit
        self._known = known
        self._seen: set[Outline] = set()
        self._added: set[tuple[bytes, bool]] = set()
        self._unresolved: set[str] = set()
        self._may_be_local: set[str] = set()  # Those of them that are written inside a function.
        self._scopes: set[Cursor] = set()
        self._members: list[tuple[Declarations, set[str]]] = []  # With the words that see them.
        self._waiting: list[tuple[Cursor, bool]] = [(root, False)]
        self._namespaces = set(unit.used_namespaces)
        self._out_of_sight: list[tuple[frozenset[str], Cursor]] = []
        while self._waiting:
            while self._waiting:
                self._add(*self._waiting.pop())
            self._add_visible_candidates()

    @property
    def declared_names(self) -> set[str]:
        return {each.name for each in self.outlines} - {""}

    def _add(self, cursor: Cursor, is_base: bool) -> None:
        if (bytes(cursor), is_base) in self._added:
            return
        self._added.add((bytes(cursor), is_base))
        outline = self._known.of(self._known.as_written(cursor))
        if outline is None or (outline in self._seen and (not is_base or outline in self.bases)):
            return
        cursor = outline.cursor
        if is_base:
            self.bases.add(outline)
        if outline not in self._seen:
            self._seen.add(outline)
            self.outlines.append(outline)
        for scope in (cursor, *outline.scopes):
            self._add_scope(scope)
        is_class = cursor.kind in libclang.RECORDS
        for reference in outline.references:
            if reference.is_scope:
                self._add_scope(reference.target)
            else:
                self._waiting.append((reference.target, reference.is_base or is_base > is_class))
        if cursor.kind in libclang.TEMPLATES:
            self._add_specializations(cursor, is_base)
        elif cursor.kind == _VARIABLE_TEMPLATE:
            self._add_unresolved(own_name(cursor))
        for word, _ in outline.words:
            self._add_word(word)
        is_local = any(each.kind in libclang.FUNCTIONS for each in (cursor, *outline.scopes))
        for word in outline.unresolved_words:
            self._add_unresolved(word, is_local)

    def _add_specializations(self, template: Cursor, is_base: bool) -> None:
        parent = template.semantic_parent
        scope = (
            self._unit.members(parent) if parent.kind in libclang.CLASSES else self._unit.globals
        )
        for other in scope.get(own_name(template), ()):
            if (
                other.kind in libclang.CLASSES
                and other.semantic_parent.canonical == parent.canonical
            ):
                self._waiting.append((other, is_base))
                if not other.is_definition():  # Its default arguments may be here.
                    self._add_forward_declaration(other)

    def _add_forward_declaration(self, cursor: Cursor) -> None:
        outline = self._known.of(cursor)
        if outline and outline not in self._seen:
            self._seen.add(outline)
            self.outlines.append(outline)
            self._waiting += [(each.target, False) for each in outline.references]
            for word, _ in outline.words:
                self._add_word(word)

    def _add_scope(self, scope: Cursor) -> None:
        """Let unresolved words mean the members of a class or a function."""
        if scope.kind == CursorKind.NAMESPACE:
            self._namespaces.add(own_name(scope))
        if scope.kind not in libclang.CLASSES and scope.kind not in libclang.FUNCTIONS:
            return
        scope = self._known.as_written(scope)
        if scope in self._scopes:
            return
        self._scopes.add(scope)
        members = self._unit.members(scope)
        seeing = self._may_be_local if scope.kind in libclang.FUNCTIONS else self._unresolved
        self._members.append((members, seeing))
        for word in seeing.intersection(members):
            self._add_candidates(members[word])
        for cursors in members.values():
            for base in cursors:
                if base.kind == CursorKind.CXX_BASE_SPECIFIER:
                    self._add_scope(base.type.get_canonical().get_declaration())

    def _add_word(self, word: str) -> None:
        if word in self.words:
            return
        self.words.add(word)
        for macro in self._unit.globals.get(word, ()):
            if macro.kind == CursorKind.MACRO_DEFINITION:
                for each in self._macro_words(macro, word):
                    self._add_word(each)
                    self._add_unresolved(each)

    def _macro_words(self, macro: Cursor, name: str) -> set[str]:
        place = self._unit.place_of(macro)
        if place is None:
            texts = [
                text or "" for each, text in self._unit.compilation.flags.macros if each == name
            ]
            return set(words(" ".join(texts)))
        self.macros.append(place)
        found: set[str] = set()
        for directive in place.file.definitions.get(name, ()):
            if directive.start <= place.offset < directive.end:
                parameters = _PARAMETERS.match(directive.argument)
                found = set(words(directive.argument)) - set(
                    words(parameters[1] if parameters else "")
                )
        return found - {name}

    def _add_unresolved(self, word: str, may_be_local: bool = True) -> None:
        if word in (self._may_be_local if may_be_local else self._unresolved):
            return
        if word not in self._unresolved:
            self._unresolved.add(word)
            self._out_of_sight += self._known.globals_named(word)
        if may_be_local:
            self._may_be_local.add(word)
        for members, seeing in self._members:
            if word in seeing and word in members:
                self._add_candidates(members[word])

    def _add_visible_candidates(self) -> None:
        """A namespace's members count once it and those around it are entered, used or named."""
        visible = self._namespaces | self.words
        self._add_candidates([each for names, each in self._out_of_sight if names <= visible])
        self._out_of_sight = [each for each in self._out_of_sight if not each[0] <= visible]

    def _add_candidates(self, cursors: list[Cursor]) -> None:
        for cursor in cursors:
            kind = cursor.kind
            is_code = kind in libclang.FUNCTIONS and not self._may_be_constant(cursor)
            if kind != CursorKind.FIELD_DECL and not is_code:
                self._waiting.append((cursor, False))

    def _may_be_constant(self, function: Cursor) -> bool:
        place = self._unit.place_of(function)
        if place is None or function.kind in libclang.SPECIAL_METHODS:
            return False
        head = place.file.code[place.file.statement_start(place.offset) : place.offset]
        return bool(re.search("constexpr|consteval", head, re.IGNORECASE))


def _qualifiers(cursor: Cursor) -> frozenset[str]:
    """The namespaces, and the `enum class`, that must be named to reach a declaration."""
    if cursor.kind == CursorKind.MACRO_DEFINITION:
        return frozenset()
    return frozenset(
        name
        for each in libclang.enclosing_scopes(cursor)
        if (name := own_name(each))
        and (
            each.is_scoped_enum()
            or (each.kind == CursorKind.NAMESPACE and not libclang.is_inline_namespace(each))
        )
    )


def _as_written(cursor: Cursor) -> Cursor:
    """The definition whose text gave a declaration: for an instantiation, its template."""
    if cursor.kind == CursorKind.ENUM_CONSTANT_DECL:
        cursor = cursor.semantic_parent
    if cursor.kind not in (CursorKind.USING_DECLARATION, CursorKind.NAMESPACE_ALIAS):
        cursor = cursor.get_definition() or cursor
    while (template := cursor.specialized_template) and template != cursor:
        template = template.get_definition() or template
        if template.location != cursor.location and any(cursor.get_children()):
            break  # It is an explicit specialization, with text of its own.
        if template == cursor:
            break
        cursor = template
    return cursor
