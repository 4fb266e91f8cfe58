"""From declarations as written to types."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property

from shaderlayout.diagnostics import Error, codes
from shaderlayout.diagnostics.wording import did_you_mean
from shaderlayout.readers.glsl.constants import Constants, per_vertex_length
from shaderlayout.readers.glsl.declarations import (
    BlockDef,
    Qualifiers,
    StructDef,
    TypeSpec,
    Variable,
)
from shaderlayout.readers.glsl.type_names import builtin_type, common_type_names
from shaderlayout.readers.glsl.unit import Unit
from shaderlayout.shader.declaration import Declaration, NamedStruct
from shaderlayout.syntax.arithmetic import not_constant
from shaderlayout.syntax.cursor import Cursor
from shaderlayout.syntax.expressions import Braces, Call, Expression, Index, Name, Select, Unary
from shaderlayout.syntax.values import Value
from shaderlayout.types.declared import (
    I32,
    Array,
    Field,
    Matrix,
    Opaque,
    Pointer,
    Scalar,
    Struct,
    Type,
    Vector,
    array_of,
    peel_arrays,
)
from shaderlayout.types.numbers import Number


class Resolver(Constants):
    """Works out types on demand. It also evaluates constants, as each needs the other."""

    def __init__(self, unit: Unit, given: Mapping[str, Number]) -> None:
        super().__init__(unit, given)
        self._as_placed = self._is_auxiliary = False
        self._structs: dict[StructDef, NamedStruct] = {}
        self._types: dict[Variable, Type] = {}
        self._with_opaque: set[Type] = set()

    @cached_property
    def at_defaults(self) -> Resolver:
        """A resolver for the same shader, with its specialization constants at their defaults."""
        return self._auxiliary(as_placed=False) if self.given else self

    @cached_property
    def as_placed(self) -> Resolver:
        """A resolver whose arrays have the lengths that glslang uses when it fixes offsets."""
        return self._auxiliary(as_placed=True)

    def _auxiliary(self, as_placed: bool) -> Resolver:
        other = Resolver(self.unit, {})
        other._as_placed, other._is_auxiliary = as_placed, True
        return other

    def resolve(self, variable: Variable) -> tuple[Type, Declaration]:
        """A variable's type. An outermost `[]` is a runtime array, unless it has an initializer."""
        type, members = self.element(variable.type)
        specialized = False
        for depth, dimension in reversed(list(enumerate(variable.dimensions))):
            length = None
            if dimension:
                length, varies = self.length(dimension)
                specialized |= varies
            elif variable.initializer is not None:
                type = self._initializer_type(self.parse(variable.initializer), type, depth + 1)
                return type, Declaration(variable.type.name, self.unit.span(variable.at))
            elif depth:
                message = f"only the first dimension of `{variable.name}` may be left unsized"
                raise self.unit.error(codes.RUNTIME_ARRAY_POSITION, message, dimension.start - 1)
            with self.unit.located(variable.at):
                type = Array(type, length)
        name = _type_name(variable.type, self.tokens.texts)
        return type, Declaration(name, self.unit.span(variable.at), members, specialized)

    def _initializer_type(self, node: Expression, element: Type, rank: int) -> Type:
        """An initializer's type. Its items are only counted, as they need not be constant."""
        if not rank:
            return element
        match node:
            case Braces(items) | Call(Index(), items) if items:
                return Array(self._initializer_type(items[0], element, rank - 1), len(items))
        return self.evaluate(node).type

    def element(self, spec: TypeSpec) -> tuple[Type, tuple[Declaration, ...]]:
        """A type without its dimensions, and the declarations of its members."""
        struct = spec.definition or self.unit.structs.get(spec.name)
        if struct and (spec.definition or struct.end <= spec.at):
            type, declaration, _ = self.struct(struct)
            return type, declaration.members
        if spec.name == "vector" and spec.arguments:
            return self._long_vector(spec), ()
        if (builtin := builtin_type(spec.name)) is not None:
            return builtin, ()
        if self.unit.references.get(spec.name, spec.at) < spec.at:
            return Pointer(spec.name), ()
        known = [name for name, other in self.unit.structs.items() if other.end <= spec.at]
        hint = did_you_mean(spec.name, known + common_type_names())
        if struct or spec.name in self.unit.references:
            hint = "a type can only be used after its definition"
        message = f"there is no type `{spec.name}`"
        raise self.unit.error(codes.UNKNOWN_TYPE, message, spec.at, help=hint)

    def _long_vector(self, spec: TypeSpec) -> Vector:
        scalar = builtin_type(self.tokens.texts[spec.arguments[0].start])
        if len(spec.arguments) != 2 or not isinstance(scalar, Scalar):
            message = "a `vector` takes a scalar type and a length, as in `vector<float, 8>`"
            raise self.unit.error(codes.INVALID_TYPE, message, spec.at)
        length, specialized = self.length(spec.arguments[1])
        if specialized:
            message = "this vector's length is a specialization constant, which moves no offset"
            self.unit.warn(codes.SPECIALIZED_ARRAY, message, spec.at)
        return Vector(scalar, length)

    def length(self, dimension: range) -> tuple[int, bool]:
        """An array's length, and whether it depends on a specialization constant."""
        try:
            value = self.integer_in(dimension, "an array's length")
            if value.data < 1:
                message = f"an array's length must be at least 1, and this is {value.data}"
                raise self.unit.error(codes.INVALID_ARRAY_LENGTH, message, dimension.start)
        except Error as error:
            has_no_value = error.code in (codes.NOT_CONSTANT, codes.INVALID_ARRAY_LENGTH)
            if not (has_no_value and self._awaits_values(dimension)):
                raise
            if not self._is_auxiliary:
                message = "this length is taken as 1, since its constants' defaults give it none"
                fix = "give the pipeline's values with `--constant`"
                found = self.unit.warn(codes.ASSUMED_LENGTH, message, dimension.start, help=fix)
                self.unit.assumed_lengths.append(found)
            return 1, True
        if self._as_placed and value.specialized and not self._is_bare(self.parse(dimension)):
            return 1, True
        return value.data, value.specialized

    def lengths(self, dimensions: Sequence[range]) -> tuple[int | None, ...]:
        return tuple(self.length(each)[0] if each else None for each in dimensions)

    def _awaits_values(self, dimension: range) -> bool:
        """Whether a length is computed from defaults, which may only stand in for real values."""
        return (
            not self.given
            and self.names_specialized(dimension)
            and not self._is_bare(self.parse(dimension))
        )

    def _is_bare(self, node: Expression) -> bool:
        """Whether it is one specialization constant, the only case where glslang uses a default."""
        if isinstance(node, Unary) and node.operator == "+":
            return self._is_bare(node.operand)
        if isinstance(node, Call) and isinstance(node.callee, Select):  # `.length()`
            written = self._dimension_of(node.callee.base)
            return bool(written) and self._is_bare(self.parse(written))
        if not isinstance(node, Name):
            return False
        variable = self.unit.variables.get(node.name)
        return variable is None or (
            "constant_id" in variable.qualifiers.layout
            and not self.names_specialized(variable.initializer or range(0))
        )

    def implicit_length(self, name: str, base: str | None) -> int | None:
        """The length of `[]` by the highest index used, or `None` if one is not constant."""
        highest = 0
        for at in self.unit.mentions(name):
            if self.tokens.texts[at + 1] == "[" and self.unit.base_of(at) == base:
                try:
                    index = Cursor(self.tokens, at + 1).skip_brackets()
                    highest = max(highest, self.integer_in(index, "an index").data)
                except Error:
                    return None
        return highest + 1

    def struct(self, struct: StructDef) -> NamedStruct:
        if struct not in self._structs:
            for member in struct.members:
                self._check_field(member)
            resolved = self.members(struct.members, struct.name or "struct", struct.at)
            fields = [
                Field(member.name, type)
                for member, (type, _) in zip(struct.members, resolved, strict=True)
            ]
            span = self.unit.span(struct.at)
            with self.unit.located(struct.at):
                type = Struct(struct.name, fields)
            if any(self.holds_opaque(field.type) for field in fields):
                self._with_opaque.add(type)
            members = tuple(declaration for _, declaration in resolved)
            self._structs[struct] = NamedStruct(type, Declaration(struct.name, span, members))
        return self._structs[struct]

    def holds_opaque(self, type: Type) -> bool:
        type, _ = peel_arrays(type)
        return isinstance(type, Opaque) or type in self._with_opaque

    def _check_field(self, member: Variable) -> None:
        for name, _, at in member.qualifiers.layout.values():
            message = f"a struct's member cannot have the layout qualifier `{name}`"
            hint = "put it on the block, or on the block's member that has this struct"
            raise self.unit.error(codes.INVALID_QUALIFIER, message, at, help=hint)
        if member.dimensions and not member.dimensions[0]:
            message = f"`{member.name}` is in a struct, so it needs a length"
            hint = "only the last member of a `buffer` block may be a runtime array"
            raise self.unit.error(codes.RUNTIME_ARRAY_POSITION, message, member.at, help=hint)

    def members(
        self, members: Sequence[Variable], owner: str, at: int
    ) -> list[tuple[Type, Declaration]]:
        """The types of a struct's or a block's members, whose names must differ."""
        if not members:
            raise self.unit.error(codes.EMPTY_STRUCT, f"`{owner}` has no members", at)
        first: dict[str, int] = {}
        for member in members:
            if first.setdefault(member.name, member.at) != member.at:
                raise self.unit.redefined(member.name, member.at, first[member.name])
            if "spirv_decorate" in member.qualifiers.words:
                message = f"`spirv_decorate` on `{member.name}` is not read, and might move it"
                hint = "read the compiled SPIR-V"
                found = self.unit.warn(codes.IGNORED_QUALIFIER, message, member.at, help=hint)
                self.unit.unread_members[member.name] = found
        return [self.resolve(member) for member in members]

    # What constant expressions need to know of types

    def type_of(self, variable: Variable) -> Type:
        if variable not in self._types:
            self._types[variable] = self.resolve(variable)[0]
        return self._types[variable]

    def type_named(self, node: Expression) -> Type | None:
        if isinstance(node, Index):
            sizes = []
            while isinstance(node, Index):
                sizes.append(node.subscript)
                node = node.base
            type = self.type_named(node)
            if type is None:
                return None
            for size in sizes:
                type = Array(type, self.integer(size, "a length").data if size else None)
            return type
        if not isinstance(node, Name):
            return None
        if node.name in self.unit.structs:
            return self.element(TypeSpec(node.name, node.at))[0]
        return builtin_type(node.name)

    def call(self, node: Call) -> Value:
        if not (isinstance(node.callee, Select) and node.callee.name == "length"):
            return super().call(node)
        if isinstance(base := node.callee.base, Name) and (count := self._vertex_count(base)):
            return Value(I32, count)
        match self._type_of_expression(base):
            case Array(length=int() as length) | Vector(length=length) | Matrix(columns=length):
                return Value(I32, length, self.names_specialized(self._dimension_of(base)))
        raise not_constant("this has no fixed length")

    def _type_of_expression(self, node: Expression) -> Type:
        """The type of the operand of `.length()`, which need not be constant itself."""
        if isinstance(node, Name):
            return self.type_of_name(node)
        whole = self._type_of_expression(node.base) if isinstance(node, Index | Select) else None
        match node, whole:
            case Index(), Array(element=element):
                return element
            case Index(), Matrix(scalar=scalar, rows=rows):
                return Vector(scalar, rows)
            case Select(name=name), Vector(scalar=scalar) if 1 < len(name) <= 4:
                return Vector(scalar, len(name))
            case Select(name=name), Struct(fields=fields):
                for field in fields:
                    if field.name == name:
                        return field.type
        return self.evaluate(node).type

    def type_of_name(self, node: Name) -> Type:
        match self._declaration_of(node):
            case Variable() as variable:
                return self.type_of(variable)
            case BlockDef() as block:
                struct = Struct("", {one.name: self.type_of(one) for one in block.members})
                return array_of(struct, self.lengths(block.dimensions))
        return self.name(node).type

    def _vertex_count(self, node: Name) -> int | None:
        """The length of an array that its stage sizes; `None` for anything else."""
        found = self._declaration_of(node)
        if found is None and node.name in ("gl_in", "gl_out"):
            return per_vertex_length(self, Qualifiers(node.name.removeprefix("gl_")), node.at)
        if found is None or not found.dimensions or found.dimensions[0]:
            return None
        return per_vertex_length(self, found.qualifiers, node.at)

    def _dimension_of(self, node: Expression) -> range:
        """The tokens that give the length of an array; none for anything else."""
        found, subscripts = self._declared(node)
        return next(iter(found.dimensions[subscripts:] if found else ()), range(0))

    def _declared(self, node: Expression) -> tuple[Variable | BlockDef | None, int]:
        """What declares `a[i].b[j]`, and the number of subscripts after its name."""
        if isinstance(node, Index):
            found, subscripts = self._declared(node.base)
            return found, subscripts + 1
        if isinstance(node, Select):
            owner: Variable | BlockDef | StructDef | None = self._declared(node.base)[0]
            if isinstance(owner, Variable):
                owner = owner.type.definition or self.unit.structs.get(owner.type.name)
            members = owner.members if owner else ()
            return next((one for one in members if one.name == node.name), None), 0
        return self._declaration_of(node) if isinstance(node, Name) else None, 0

    def _declaration_of(self, node: Name) -> Variable | BlockDef | None:
        if node.name in self.unit.variables:
            return self.variable_named(node)
        for block in self.unit.globals:
            if isinstance(block, BlockDef):
                earlier = [member for member in block.members if member.at < node.at - 2]
                if block.instance == node.name and earlier == block.members:
                    return block
                for member in () if block.instance else earlier:
                    if member.name == node.name:
                        return member
        return None


def _type_name(spec: TypeSpec, texts: Sequence[str]) -> str:
    if not spec.arguments:
        return spec.name or "struct"
    arguments = ("".join(texts[part.start : part.stop]) for part in spec.arguments)
    return f"{spec.name}<{', '.join(arguments)}>"
