"""Declarations. Function bodies, initializers and effects are passed over by their brackets."""

from __future__ import annotations

from itertools import pairwise

from shaderlayout.diagnostics import limits
from shaderlayout.diagnostics.errors import InputError
from shaderlayout.readers.hlsl.builtin_types import numeric_named
from shaderlayout.readers.hlsl.model import (
    ArrayOf,
    Attributes,
    Buffer,
    Function,
    HlslType,
    Numeric,
    Object,
    Record,
    Unknown,
    Variable,
    peel,
)
from shaderlayout.readers.hlsl.preprocessing import MatrixPragmas
from shaderlayout.readers.hlsl.scopes import Constant, Scope
from shaderlayout.readers.hlsl.target import Target
from shaderlayout.readers.hlsl.template_parser import TemplateParser
from shaderlayout.syntax.lexer import is_name
from shaderlayout.syntax.tokens import END, Tokens
from shaderlayout.syntax.values import number_count
from shaderlayout.types.declared import I32, Scalar

_EFFECTS = frozenset(("technique", "technique10", "technique11", "fxgroup"))
_ACCESS = ("public", "private", "protected")
_AFTER_A_DECLARED_NAME = ("=", "[", ",", ";", ":")


class Parser(TemplateParser):
    """After `parse_file`, these hold the declarations in their order.

    globals       the variables that the application supplies, and the cbuffers.
    initializers  the position of each global's initializer.
    code          by name: the tokens that run when a function or a static variable is used.
    techniques    the tokens inside each of an effect's techniques.
    """

    def __init__(self, tokens: Tokens, target: Target, pragmas: MatrixPragmas) -> None:
        super().__init__(tokens, target, pragmas)
        self.globals: list[Variable | Buffer] = []
        self.initializers: dict[Variable, Constant] = {}
        self.records: list[Record] = []
        self.functions: list[Function] = []
        self.code: dict[str, list[range]] = {}
        self.techniques: list[range] = []

    def parse_file(self) -> None:
        while self.texts[self.position] != END:
            self._parse_declaration(None, None)

    def _parse_braced(self, record: Record | None, buffer: Record | None) -> None:
        start = self.position
        self.expect("{")
        while not self.accept("}"):
            if self.texts[self.position] == END:
                raise self.error("syntax-unclosed", "this `{` is never closed", start)
            self._parse_declaration(record, buffer)

    def _parse_declaration(self, record: Record | None, buffer: Record | None) -> None:
        """One declaration: in the struct `record`, in the cbuffer `buffer`, or in neither."""
        attributes = self.parse_attributes()
        text = self.texts[self.position]
        if text == ";":
            self.position += 1
        elif text in ("cbuffer", "tbuffer") and record is None:
            self._parse_buffer(attributes)
        elif text == "namespace":
            self._parse_namespace(buffer)
        elif text == "typedef":
            self._parse_typedef()
        elif text == "using":
            self._parse_using()
        elif text == "template":
            if not self.parse_type_template(self.parse_template_head()):
                self._skip_function_template()
        elif text in ("static_assert", "_Static_assert"):
            self.skip_until(";")
        elif text == "_Pragma":
            self.advance()
            self.skip_brackets()
        elif text in _ACCESS and self.peek(1) == ":":
            self.position += 2
        elif text.lower() in _EFFECTS and self.scope.find(text, self.position) is None:
            while self.peek() not in ("{", END):
                self.skip_angles() if self.peek() == "<" else self.advance()
            self.techniques.append(self.skip_brackets())
        elif text == "operator":
            self._skip_function_template()
        else:
            self._parse_declarators(attributes, record, buffer)

    # Scopes and aliases

    def _parse_namespace(self, buffer: Record | None) -> None:
        """namespace: 'namespace' (name ('::' name)*)? ('{' declaration* '}' | '=' symbol)"""
        self.advance()
        scope = self.scope
        if self.peek(1) == "=":
            at, name, _ = self.position, self.advance(), self.advance()
            scope.declare(name, self.parse_symbol(), at)
            return
        while self.peek() != "{":
            at, name = self.position, self.expect_name("a namespace's name")
            inner = scope.own(name)
            if not isinstance(inner, Scope):
                inner = Scope(scope, name)
                scope.declare(name, inner, at)
            scope = inner
            self.accept("::")
        with self.inside(scope):
            self._parse_braced(None, buffer)

    def _parse_typedef(self) -> None:
        """typedef: 'typedef' specifiers name dimensions (',' name dimensions)* ';'"""
        self.advance()
        _, type = self.parse_specifiers()
        while True:
            at, name = self.position, self.expect_name()
            if isinstance(type, Record) and not type.name:
                type.name = self.scope.prefix + name
            self.scope.declare(name, self.parse_dimensions(type), at)
            if not self.accept(","):
                break
        self.expect(";")

    def _parse_using(self) -> None:
        """using: 'using' (name '=' specifiers dimensions | 'namespace'? symbol) ';'"""
        self.advance()
        if self.peek(1) == "=":
            at, name, _ = self.position, self.advance(), self.advance()
            self.scope.declare(name, self.parse_dimensions(self.parse_specifiers()[1]), at)
        elif self.accept("namespace"):
            if isinstance(namespace := self.parse_symbol(), Scope):
                self.scope.opened.append(namespace)
        else:
            path = [self.texts[at] for at in self.skip_until(";") if self.texts[at] != "::"]
            symbol = self.scope.find(path[0], self.position) if path else None
            for name in path[1:]:
                inner = symbol if isinstance(symbol, Scope) else self.inner_scopes.get(symbol)
                symbol = inner.member(name) if inner else None
            if symbol is not None:
                self.scope.declare(path[-1], symbol, self.position)
        self.expect(";")

    # Structs, enums and cbuffers

    def parse_tagged(self) -> HlslType:
        """tagged: ('struct' | 'class' | 'interface') attributes name? (':' bases)? body? | enum"""
        at, keyword = self.position, self.advance()
        if keyword == "enum":
            return self._parse_enum()
        self.parse_attributes()
        name = ""
        if self.peek() not in ("{", ":"):
            if self.peek(1) == "final" and self.peek(2) in ("{", ":"):
                at, name, _ = self.position, self.advance(), self.advance()
            elif self.peek(1) in ("{", ":", ";"):
                at, name = self.position, self.expect_name("a struct's name")
            else:
                return self.as_type(self.parse_symbol(), at + 1)
        record = self.scope.own(name)
        if not isinstance(record, Record):
            record = Record(self.scope.prefix + name if name else "", at)
            if name:
                self.scope.declare(name, record, at)
        if self.peek() != ";":
            if record.is_complete:
                raise self.error("duplicate-name", f"`{name}` is defined twice", at)
            record.at = at
            self.parse_record_body(record, name)
        return record

    def parse_record_body(self, record: Record, own_name: str) -> None:
        scope = self.inner_scopes[record] = Scope(self.scope, own_name)
        scope.declare(own_name, record)
        while self.accept("," if record.members else ":"):
            if self.peek() in _ACCESS:
                self.advance()
            at = self.position
            base = self.as_type(self.parse_symbol(), at)
            if not isinstance(base, Record | Unknown):
                raise self.error("invalid-type", f"`{base.name}` cannot be a base class", at)
            self._add_member(record, Variable("", base, at, is_base=True))
            if base in self.inner_scopes:
                scope.opened.append(self.inner_scopes[base])
        with self.inside(scope):
            self._parse_braced(record, None)
        record.is_complete = True
        self.records.append(record)

    def _add_member(self, record: Record, member: Variable) -> None:
        element, _ = peel(member.type)
        if isinstance(element, Record):
            if not element.is_complete:
                message = f"`{element.name}` is not yet defined here"
                raise self.error("unknown-type", message, member.at)
            limits.NESTING.check(element.depth, self.span(member.at) if element.depth else None)
        record.add(member)

    def _parse_enum(self) -> HlslType:
        """enum: 'enum' 'class'? name? (':' type)? ('{' (name ('=' expression)? ',')* '}')?"""
        is_scoped = self.accept("class") or self.accept("struct")
        at = self.position
        if self.peek() not in ("{", ":") and self.peek(1) not in ("{", ":", ";"):
            return self.as_type(self.parse_symbol(), at)
        name = self.advance() if is_name(self.peek()) else ""
        underlying = self.parse_specifiers()[1] if self.accept(":") else Numeric("int", I32)
        type = underlying
        if isinstance(underlying, Numeric):
            if not isinstance(underlying.type, Scalar) or underlying.type.kind == "float":
                raise self.error("invalid-type", "an enum's type must be an integer", at)
            type = underlying._replace(name=self.scope.prefix + (name or "enum"), is_enum=True)
        scope = self.inner_scopes[type] = Scope(self.scope, name)
        self.scope.declare(name, type, at)
        before = None
        if self.accept("{"):
            while not self.accept("}"):
                at, name = self.position, self.expect_name("an enumerator")
                initializer = self._skip_initializer("}").start if self.accept("=") else None
                before = Constant(underlying, scope, at, initializer, before)
                for holder in (scope,) if is_scoped else (scope, self.scope):
                    holder.declare(name, before, self.position)
                if self.peek() != "}":
                    self.expect(",")
        return type

    def _parse_buffer(self, attributes: Attributes) -> None:
        """buffer: ('cbuffer' | 'tbuffer') name annotations '{' declaration* '}'"""
        keyword, at = self.advance(), self.position
        record = Record(
            self.expect_name(f"the {keyword}'s name"), at, is_complete=True, is_buffer=True
        )
        variable = Variable(record.name, record, at, attributes)
        self.parse_annotations(variable)
        with self.inside(self.scope):
            self._parse_braced(None, record)
        self.globals.append(Buffer(keyword, variable, record))

    # Variables and functions

    def _parse_declarators(
        self, attributes: Attributes, record: Record | None, buffer: Record | None
    ) -> None:
        """declarators: specifiers (function | (declarator (',' declarator)*)? ';')"""
        modifiers = self.parse_modifiers()
        if self.texts[self.position] == "[":
            attributes = attributes | self.parse_attributes()
        else:
            self.position -= len(modifiers)
            modifiers = ()
        start = self.position
        more, type = self.parse_specifiers()
        modifiers += more
        if self.texts[self.position] == ";":
            if record is not None and isinstance(type, Record) and not type.name:
                self._add_member(record, Variable("", type, start, is_base=True))
            elif isinstance(type, Unknown):
                raise self.expected("a name")
        elif isinstance(type, Unknown) and self.peek() == "(":
            raise self._unexpected_call(start)
        elif self._is_function():
            self._parse_function(Variable("", type, start, attributes, modifiers), record is None)
        else:
            # For Direct3D, DXC takes no notice of `groupshared` inside a cbuffer.
            is_shared = "groupshared" in modifiers and (buffer is None or self.target.spirv)
            while True:
                if is_shared or "static" in modifiers or "constexpr" in modifiers:
                    self._parse_static(type, "const" in modifiers or "constexpr" in modifiers)
                else:
                    variable = Variable("", type, self.position, attributes, modifiers)
                    self._parse_variable(variable, record, buffer)
                if not self.accept(","):
                    break
            self.expect(";")

    def _unexpected_call(self, at: int) -> InputError:
        if self.texts[at] == "layout":
            message = "`layout(...)` is glslang's addition to HLSL, which DXC does not take"
            hint = "write `[[vk::binding(...)]]` or `[[vk::push_constant]]`"
            return self.error("unsupported-syntax", message, at, help=hint)
        hint = "if it is a macro, include the header that defines it, or give it with `-D`"
        return self.error("unknown-name", f"`{self.texts[at]}` is not declared", at, help=hint)

    def _is_function(self) -> bool:
        ahead = 1
        while self.peek(ahead) == "::":
            ahead += 2
        return self.peek(ahead) == "(" or self.peek(ahead - 1) == "operator"

    def _parse_function(self, result: Variable, is_free: bool) -> None:
        while self.peek(1) == "::":
            self.position, is_free = self.position + 2, False
        result.at, result.name = self.position, self.expect_name()
        if result.name == "operator":
            self.position -= 1
            self._skip_function_template()
            return
        parameters = self.skip_brackets()
        self.parse_modifiers()
        self.parse_annotations(result)
        if not self.accept(";"):
            if self.peek() != "{":
                raise self.expected("a function's body or `;`")
            body = self.skip_brackets()
            self.code.setdefault(result.name, []).append(range(parameters.start, body.stop))
            if is_free:
                self.functions.append(Function(result, parameters, body, self.scope))

    def _skip_function_template(self) -> None:
        """Or an operator, or a variable template: anything that ends in a body or a `;`."""
        head = self.skip_until("{", ";")
        if not self.accept(";"):
            body = self.skip_brackets()
            words = self.texts[head.start : head.stop]
            called = {word for word, after in pairwise(words) if after == "("}
            for name in {"operator"} if "operator" in words else called:
                self.code.setdefault(name, []).append(body)

    def _parse_static(self, type: HlslType, is_constant: bool) -> None:
        at, name = self.position, self.expect_name()
        self.skip_until("=", ",", ";")
        initializer = self._skip_initializer(";") if self.accept("=") else None
        if initializer:
            self.code.setdefault(name, []).append(initializer)
        if is_constant and initializer:
            self.scope.declare(
                name, Constant(type, self.scope, at, initializer.start), self.position
            )
        else:
            self.scope.declare(name, Variable(name, type, at), at)

    def _skip_initializer(self, end: str) -> range:
        """A comma ends it only if a declarator follows: one may lie among template arguments."""
        start = self.position
        while True:
            self.skip_until(",", end)
            follows = is_name(self.peek(1)) and self.peek(2) in (*_AFTER_A_DECLARED_NAME, end)
            is_type = numeric_named(self.peek(1), True)
            if self.peek() == end or self.peek(1) == end or (follows and not is_type):
                if self.position == start:
                    raise self.expected("an expression")
                return range(start, self.position)
            self.advance()

    def _parse_variable(
        self, variable: Variable, record: Record | None, buffer: Record | None
    ) -> None:
        """declarator: name dimensions annotations ('=' initializer | '{' state '}')?"""
        element = variable.type
        if record is None or self.texts[self.position] != ":":
            variable.name = self.expect_name()
        variable.type = self.parse_dimensions(element)
        self.parse_annotations(variable, may_have_bits=record is not None)
        if self.accept("="):
            start = self._skip_initializer(";").start
            self.initializers[variable] = Constant(element, self.scope, variable.at, start)
            variable.type = self._sized_by_initializer(variable.type, start)
        elif self.peek() == "{" and isinstance(element, Object):
            self.skip_brackets()
        if variable.packoffset and buffer is None:
            message = "`packoffset` is allowed only in a `cbuffer` or a `tbuffer`"
            hint = None if record else "for a global, write `register(cN)`"
            raise self.error("invalid-qualifier", message, variable.packoffset.at, help=hint)
        if variable.name:
            if isinstance(known := self.scope.own(variable.name), Variable):
                # An effect or a header may announce a global with `extern`.
                if "extern" in known.modifiers or "extern" in variable.modifiers:
                    return
                message = f"`{variable.name}` is declared twice"
                raise self.error("duplicate-name", message, variable.at)
            if known is None:  # A member may have the name of a type, which stays in use.
                self.scope.declare(variable.name, variable, self.position)
        if holder := record or buffer:
            self._add_member(holder, variable)
        else:
            self.globals.append(variable)

    def _sized_by_initializer(self, type: HlslType, initializer: int) -> HlslType:
        if not isinstance(type, ArrayOf) or type.length is not None:
            return type
        if isinstance(peel(type)[0], Object | Unknown):
            return type
        with self.detour(initializer, self.scope):
            count = self.count_numbers()
        return ArrayOf(
            type.element, count // max(1, number_count(self.lowering.declared(type.element)))
        )
