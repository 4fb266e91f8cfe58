"""Expressions, once the passes have left side effects only at their very top."""

from __future__ import annotations

from collections import Counter
from functools import cached_property
from typing import TYPE_CHECKING

from shaderlayout.diagnostics import Error
from shaderlayout.syntax.values import is_linear_product, scalar_of
from shaderlayout.translate.hlsl.blocks import Blocks
from shaderlayout.translate.hlsl.builtin_table import ATOMICS
from shaderlayout.translate.hlsl.builtins import Builtins
from shaderlayout.translate.hlsl.places import Places, letters, selected, subscript
from shaderlayout.translate.hlsl.text import (
    CONDITIONAL,
    UNARY,
    Text,
    called,
    cast,
    joined,
    literal,
    prefixed,
)
from shaderlayout.translate.hlsl.values import Values
from shaderlayout.translate.tree import ir
from shaderlayout.translate.tree.program import Program, unsupported
from shaderlayout.translate.tree.textures import texture_of
from shaderlayout.types.declared import BOOL, U32, Scalar, Struct, Vector, peel_arrays

if TYPE_CHECKING:
    from shaderlayout.translate.hlsl.textures import Textures

_PLACES = (ir.Read, *ir.ACCESSES)


class ExpressionPrinter:
    def __init__(self, program: Program, blocks: Blocks) -> None:
        self._program = program
        self._types = types = blocks.types
        self._naming = blocks.naming
        self._places = Places(blocks, self.print)
        self._values = Values(types)
        self._builtins = Builtins(types)
        self._overloads = Counter(function.name for function in program.functions)

    @cached_property
    def textures(self) -> Textures:
        from shaderlayout.translate.hlsl.textures import Textures

        return Textures(self._program, self._types, self._naming, self.print)

    def print(self, node: ir.Expression) -> Text:
        if isinstance(node, ir.Constant):
            return literal(node)
        if isinstance(node, _PLACES):
            return self._access(node)
        if isinstance(node, ir.Operation):
            if len(node.operands) == 1:
                return prefixed(node.operator, self.print(node.operands[0]).typed())
            return self._binary(node)
        if isinstance(node, ir.Call):
            try:
                return self._call(node)
            except Error as error:
                raise error.at(self._program.span(node.at)) from None
        if isinstance(node, ir.Construct):
            return self._construct(node)
        if isinstance(node, ir.Length):
            return cast("int", Text(self._places.length(node.operands[0])))
        if isinstance(node, ir.Conditional):
            return self._conditional(node)
        assert isinstance(node, ir.Assign)
        return Text(self._assign(node), CONDITIONAL)

    def _access(self, node: ir.Expression) -> Text:
        root = ir.root_of(node)
        if root and root.storage in ("uniform", "buffer"):
            if peel_arrays(node.type)[0] is peel_arrays(root.type)[0]:
                raise unsupported("a whole block as a value", self._program.span(node.at))
            return self._places.load(node, root)
        if isinstance(node, ir.Read):
            return Text(self._naming.variables[node.variable])
        whole = node.operands[0]
        if isinstance(node, ir.Member):
            assert isinstance(whole.type, Struct)
            selector = f".{self._types.member_names(whole.type)[node.index]}"
        elif isinstance(node, ir.Swizzle):
            selector = f".{letters(node)}"
        else:
            selector = subscript(node, self.print)
        return selected(self.print(whole), selector)

    def _construct(self, node: ir.Construct) -> Text:
        if node.type is U32 and node.operands and isinstance(length := node.operands[0], ir.Length):
            return Text(self._places.length(length.operands[0]))
        given = [operand.type for operand in node.operands]
        return self._values.construct(node.type, given, [*map(self.print, node.operands)])

    def _binary(self, node: ir.Operation) -> Text:
        (first, second), operator = node.operands, node.operator
        if operator in ("<<", ">>"):  # HLSL would make both unsigned if either is.
            second = ir.converted(second, scalar_of(first.type))
        left, right = self.print(first), self.print(second)
        if left.untyped and node.type is not BOOL and (right.untyped or operator in ("<<", ">>")):
            left = left.typed()
        if is_linear_product(operator, first.type, second.type):
            return Text(f"mul({right}, {left})")
        if operator == "!=" and isinstance(first.type, Vector):
            return Text(f"any({joined(left, operator, right)})")
        if operator in ("==", "!=") and not isinstance(first.type, Scalar):
            equal = self._values.equal(first.type, left, right)
            return equal if operator == "==" else prefixed("!", equal)
        return joined(left, "!=" if operator == "^^" else operator, right)

    def _conditional(self, node: ir.Conditional) -> Text:
        condition, one, other = map(self.print, node.operands)
        if one.untyped and other.untyped:
            one = one.typed()
        parts = (part.within(CONDITIONAL + 1) for part in (condition, one))
        return Text("{} ? {} : {}".format(*parts, other), CONDITIONAL)

    def _assign(self, node: ir.Assign) -> str:
        (target, value), operator = node.operands, node.operator
        root = ir.root_of(target)
        in_buffer = root is not None and root.storage == "buffer"
        if operator and (in_buffer or is_linear_product(operator, target.type, value.type)):
            value, operator = ir.Operation(node.type, (target, value), node.at, operator), ""
        if in_buffer:
            return self._places.store(target, self.print(value).typed())
        if operator in ("<<", ">>"):
            value = ir.converted(value, scalar_of(target.type))
        is_counter = isinstance(target.type, Scalar) and target.type.is_integer
        is_one = isinstance(value, ir.Constant) and value.value == 1
        if is_counter and is_one and operator in ("+", "-"):
            return f"{self.print(target).within(UNARY)}{operator * 2}"
        return f"{self.print(target)} {operator}= {self.print(value)}"

    def _call(self, call: ir.Call) -> Text:
        function = call.function
        if function.builtin:
            if call.operands and (texture := texture_of(call.operands[0].type)):
                return self.textures.call(call, texture)
            return self._builtins.call(function, [*map(self.print, call.operands)])
        arguments = []
        for operand in call.operands:
            if ir.is_opaque(operand.type):
                arguments += self.textures.arguments(operand)
            else:
                text = self.print(operand)
                arguments.append(str(text.typed() if self._overloads[function.name] > 1 else text))
        return called(self._naming.functions[function], arguments)

    def atomic(self, call: ir.Call, original: str | None) -> str:
        """An atomic call, which leaves the old value in the variable `original`."""
        method = atomic_method(call)
        assert method is not None
        place, *values = call.operands
        root = ir.root_of(place)
        if texture_of(place.type):
            callee, first, values = method, self.textures.texel(call), values[1:]
        elif root and root.storage == "buffer":
            buffer, first, _ = self._places.locate(place)
            callee = f"{buffer.text}.{method}"
        else:
            callee, first = method, self.print(place).text
        arguments = [first, *(self.print(value).typed().text for value in values)]
        return called(callee, [*arguments, original] if original else arguments).text


def atomic_method(node: ir.Expression | None) -> str | None:
    """The `Interlocked` method for a call of an atomic function, and otherwise `None`."""
    if isinstance(node, ir.Call) and node.function.builtin:
        return ATOMICS.get(node.function.name)
    return None
