"""GLSL's global declarations. Function bodies are stepped over: none can change a layout."""

from shaderlayout.diagnostics import codes, limits
from shaderlayout.readers.glsl.declarations import (
    BlockDef,
    Defaults,
    Function,
    Global,
    LayoutId,
    Qualifiers,
    Requalified,
    StructDef,
    TypeSpec,
    Variable,
)
from shaderlayout.syntax.cursor import Cursor
from shaderlayout.syntax.lexer import is_name
from shaderlayout.syntax.tokens import END, Tokens

_VENDOR_STORAGE = """
    rayPayload rayPayloadIn callableData callableDataIn hitAttribute hitObjectAttribute
    taskPayloadShared tileImage
"""
_CORE_STORAGE = """
    const in out inout uniform buffer shared attribute varying spirv_storage_class
    __pixel_localEXT __pixel_local_inEXT __pixel_local_outEXT
"""
_STORAGE = frozenset(
    _CORE_STORAGE.split()
    + [word + vendor for word in _VENDOR_STORAGE.split() for vendor in ("EXT", "NV")]
)
_OTHER_QUALIFIERS = """
    highp mediump lowp invariant precise centroid sample patch flat smooth noperspective
    coherent volatile restrict readonly writeonly devicecoherent queuefamilycoherent
    workgroupcoherent subgroupcoherent shadercallcoherent nonprivate nontemporal subroutine
    perprimitiveEXT perprimitiveNV pervertexEXT pervertexNV perviewNV taskNV nonuniformEXT
    __explicitInterpAMD resourceheap samplerheap spirv_decorate spirv_decorate_id
    spirv_decorate_string spirv_execution_mode spirv_execution_mode_id spirv_instruction
    spirv_by_reference spirv_literal
"""
QUALIFIERS = _STORAGE | frozenset(_OTHER_QUALIFIERS.split())
# An initializer stops at these, so that a missing `;` does not hide the next declaration.
_STARTS = ("layout", "uniform", "struct", "const", "void", "in", "out")


class DeclarationParser(Cursor):
    def __init__(self, tokens: Tokens, position: int = 0) -> None:
        super().__init__(tokens, position)
        self.globals: list[Global] = []
        self.layout_names: set[str] = set()
        """Every name that stands in a `layout(...)`. It shows which rare features are absent."""
        self._struct_names: set[str] = set()
        self._struct_depth = 0

    def parse_unit(self) -> list[Global]:
        """Every global declaration in order. A struct comes before what it is defined in."""
        while self.peek() != END:
            if self.accept("precision"):
                self.skip_until(";")
            elif not self.accept(";"):
                self._global()
        return self.globals

    def _global(self) -> None:
        start = self.position
        qualifiers = self.parse_qualifiers()
        at, name, after = self.position, self.peek(), self.peek(1)
        if qualifiers and self.accept(";"):
            self.count_declaration()
            self.globals.append(Defaults(qualifiers, start))
        elif qualifiers and name != "struct" and after == "{":
            self._block(qualifiers)
        elif qualifiers and is_name(name) and after in (";", ","):
            while True:
                self.count_declaration()
                self.globals.append(Requalified(self.expect_name(), at, qualifiers))
                if not self.accept(","):
                    break
            self.expect(";")
        else:
            type = self.parse_type()
            if self.peek(1) == "(" and is_name(self.peek()):
                self._function(type)
            elif not self.accept(";"):
                self.globals += self.parse_declarators(qualifiers, type)

    def parse_qualifiers(self) -> Qualifiers:
        """qualifiers: (word ('(' ... ')')? | 'layout' '(' ids ')' | '[[' ... ']]')*"""
        qualifiers = Qualifiers()
        while True:
            word = self.texts[self.position]
            if word == "layout":
                self._layout(qualifiers)
            elif word in QUALIFIERS and not self._is_free_name(word):
                self.position += 1
                qualifiers.words.add(word)
                if word in _STORAGE:
                    qualifiers.storage = word
                if self.peek() == "(" and word.startswith(("spirv_", "subroutine")):
                    self.skip_brackets()
            elif word == "[" and self.peek(1) == "[":
                self.skip_brackets()
            else:
                return qualifiers

    def _is_free_name(self, word: str) -> bool:
        """Whether a qualifier such as `patch` names a struct or a block, as old versions allow."""
        return word in self._struct_names or (self.peek(1) == "{" and word not in _STORAGE)

    def _layout(self, qualifiers: Qualifiers) -> None:
        self.position += 1
        self.expect("(")
        while True:
            at = self.position
            name = self.expect_name("a layout qualifier").lower()
            value = self._expression(",", ")") if self.accept("=") else None
            qualifiers.layout.pop(name, None)  # Keeps the order in which they were last written.
            qualifiers.layout[name] = LayoutId(name, value, at)
            self.layout_names.add(name)
            if not self.accept(","):
                return self.expect(")")

    def _expression(self, *stops: str) -> range:
        passed = self.skip_until(*stops, ";")
        if not passed:
            raise self.expected("an expression")
        return passed

    def parse_type(self) -> TypeSpec:
        """type: ('struct' name? members | name ('<' arguments '>')?) dimensions"""
        at = self.position
        if self.accept("struct"):
            struct = self._struct()
            return TypeSpec(struct.name, at, (), self.parse_dimensions(), struct)
        name = self.expect_name("a type")
        arguments = []
        if self.accept("<"):
            arguments.append(self._expression(",", ">"))
            while self.accept(","):
                arguments.append(self._expression(",", ">"))
            self.expect(">")
        elif name == "spirv_type":
            self.skip_brackets()
        return TypeSpec(name, at, tuple(arguments), self.parse_dimensions())

    def parse_dimensions(self) -> tuple[range, ...]:
        dimensions: tuple[range, ...] = ()
        while self.texts[self.position] == "[":
            dimensions += (self.skip_brackets(),)
            if len(dimensions) > limits.NESTING.most:
                raise limits.NESTING.error(self.span())
        return dimensions

    def _struct(self) -> StructDef:
        at = self.position
        name = "" if self.peek() == "{" else self.expect_name("the struct's name")
        self._struct_depth += 1
        if self._struct_depth > limits.NESTING.most:
            raise limits.NESTING.error(self.span(at))
        members = self._members()
        self._struct_depth -= 1
        struct = StructDef(name, at, members, self.position)
        self._struct_names.add(name)
        self.globals.append(struct)
        return struct

    def _members(self) -> list[Variable]:
        """members: '{' (qualifiers type declarators)* '}'"""
        self.count_declaration()
        opening = self.position
        self.expect("{")
        members: list[Variable] = []
        while not self.accept("}"):
            if self.peek() == END:
                raise self.error(codes.SYNTAX_UNCLOSED, "this `{` is never closed", opening)
            if not self.accept(";"):
                members += self.parse_declarators(self.parse_qualifiers(), self.parse_type())
        for member in members:
            if member.initializer is not None:
                message = f"the member `{member.name}` cannot have an initializer"
                raise self.error(codes.SYNTAX_ERROR, message, member.initializer.start - 1)
        return members

    def parse_declarators(self, qualifiers: Qualifiers, type: TypeSpec) -> list[Variable]:
        """declarators: name dimensions ('=' initializer)? (',' declarators | ';')"""
        variables = []
        while True:
            self.count_declaration()
            at = self.position
            name = self.expect_name()
            dimensions = self.parse_dimensions() + type.dimensions
            initializer = self._expression(",", *_STARTS) if self.accept("=") else None
            variables.append(Variable(name, at, qualifiers, type, dimensions, initializer))
            if not self.accept(","):
                self.expect(";")
                return variables

    def _block(self, qualifiers: Qualifiers) -> None:
        """block: qualifiers name members (name dimensions)? ';'"""
        at = self.position
        name = self.expect_name("the block's name")
        members = self._members()
        instance = self.advance() if is_name(self.peek()) and self.peek(1) in (";", "[") else None
        dimensions = self.parse_dimensions() if instance else ()
        self.expect(";")
        self.globals.append(BlockDef(name, at, qualifiers, members, instance, dimensions))

    def _function(self, result: TypeSpec) -> None:
        self.count_declaration()
        at = self.position
        name = self.advance()
        parameters = self.skip_brackets()
        while self.peek() == "[":
            self.skip_brackets()
        if self.peek() not in ("{", ";"):
            raise self.expected("`{` or `;`")
        body = self.skip_brackets() if self.peek() == "{" else None
        self.globals.append(Function(name, at, result, parameters, body))
