"""Makes each side effect a statement of its own, in the order that GLSL gives them.

HLSL promises no order among operands, evaluates all of those of `&&`, `||` and `?:` before its
2021 version, and has no way to assign to a buffer inside an expression. After this pass none of
that matters: an expression is plain (see `Effects.is_plain`), or at its very top it is one
assignment or one call. Plain expressions, which are most, stay as they are.

Where an effect is lifted out of an expression, an operand to its left is saved in a temporary
only if the effect can change it. `later` is always the set of what such effects write.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from shaderlayout.syntax.values import is_linear_product, scalar_of
from shaderlayout.translate.passes.effects import MEMORY, NOTHING, Effects, Places, place_of
from shaderlayout.translate.tree.expressions import (
    ACCESSES,
    Assign,
    Call,
    Choice,
    Comma,
    Expression,
    Index,
    Length,
    Member,
    Operation,
    Read,
    Swizzle,
    assign,
    converted,
    negated,
    read,
    root_of,
    subexpressions,
)
from shaderlayout.translate.tree.program import Program
from shaderlayout.translate.tree.statements import (
    Declare,
    Evaluate,
    If,
    Loop,
    Return,
    Statement,
    break_unless,
)
from shaderlayout.translate.tree.symbols import OF_A_FUNCTION, Variable, temporary
from shaderlayout.types.declared import Array, Opaque, Scalar, Type, Vector, peel_arrays


def fix_order(program: Program) -> None:
    ordering = _Ordering(Effects(program.functions))
    for body in program.bodies:
        ordering.body(body)


class _Ordering:
    def __init__(self, effects: Effects) -> None:
        self._effects = effects
        self._out: list[Statement] = []

    @contextmanager
    def _into(self, out: list[Statement]) -> Iterator[list[Statement]]:
        outer, self._out = self._out, out
        yield out
        self._out = outer

    def body(self, body: list[Statement]) -> None:
        with self._into([]) as out:
            for statement in body:
                for inner in statement.bodies:
                    self.body(inner)
                self._statement(statement)
        body[:] = out

    # Statements

    def _statement(self, statement: Statement) -> None:
        value = statement.value
        if isinstance(statement, Evaluate):
            self._discard(statement.value)
        elif value is None or self._effects.is_plain(value):
            self._out.append(statement)
        elif isinstance(statement, Declare):
            self._declare(statement.variable, value)
        elif isinstance(statement, Return):
            self._deliver(value, Return)
        elif isinstance(statement, Loop):
            self._loop(statement, value)
        elif isinstance(statement, If) and not statement.otherwise:
            self._nested_ifs(self._conjuncts(value), statement.then)
        else:
            statement.value = self._top(value)
            self._out.append(statement)

    def _conjuncts(self, condition: Expression) -> list[Expression]:
        """`a && b` as its parts, where they cannot stay together."""
        is_and = isinstance(condition, Operation) and condition.operator == "&&"
        if not is_and or self._effects.is_plain(condition):
            return [condition]
        return [part for operand in condition.operands for part in self._conjuncts(operand)]

    def _nested_ifs(self, conditions: Sequence[Expression], then: list[Statement]) -> None:
        out = self._out
        for condition in conditions:
            with self._into(out):
                branch = If(self._top(condition), [])
            out.append(branch)
            out = branch.then
        out += then

    def _loop(self, loop: Loop, condition: Expression) -> None:
        """What of the condition needs statements becomes tests that break out of the loop."""
        conditions, loop.value = self._conjuncts(condition), None
        with self._into([]) as tests:
            for position, part in enumerate(conditions):
                test = self._top(part)
                if not position and not tests and (loop.tests_first or len(conditions) == 1):
                    loop.value = test
                else:
                    tests.append(break_unless(test))
        if loop.tests_first:
            loop.body[:0] = tests
        elif tests:
            loop.step, loop.tests_first = tests, True
        self._out.append(loop)

    def _declare(self, variable: Variable, value: Expression) -> Expression:
        result = read(variable, value.at)
        if isinstance(value, Choice) and self._effects.must_branch(value):
            self._out.append(Declare(variable))
            self._deliver(value, lambda branch: Evaluate(assign(result, branch)))
        elif isinstance(value, Call) and not self._effects.is_plain(value):
            call, copies = self._call(value)
            self._out += [Declare(variable, call), *copies]
        else:
            value = self._value(value)
            self._out.append(Declare(variable, value))
        return result

    def _deliver(self, value: Expression, use: Callable[[Expression], Statement]) -> None:
        """Hand a value to one statement, which is repeated in each branch of a `?:`."""
        if isinstance(value, Choice) and self._effects.must_branch(value):
            self._branch(value, lambda branch: self._deliver(branch, use))
        else:
            statement = use(self._top(value))
            self._out.append(statement)

    def _branch(self, choice: Choice, evaluate: Callable[[Expression], None]) -> None:
        condition, *branches = choice.operands
        statement = If(self._top(condition), [], [])
        for branch, body in zip(branches, statement.bodies, strict=True):
            with self._into(body):
                evaluate(branch)
        self._out.append(statement)

    def _discard(self, expression: Expression) -> None:
        """Evaluate for the effects alone."""
        if not self._effects.writes(expression):
            return
        if isinstance(expression, Assign):
            self._assign(expression, wanted=False)
        elif isinstance(expression, Call) and self._effects.writes_of_call(expression):
            call, copies = self._call(expression)
            self._out += [Evaluate(call), *copies]
        elif isinstance(expression, Choice):
            self._branch(expression, self._discard)
        elif isinstance(expression, Operation) and self._effects.must_branch(expression):
            left, right = expression.operands
            test = self._top(left)
            with self._into([]) as then:
                self._discard(right)
            self._out.append(If(test if expression.operator == "&&" else negated(test), then))
        else:
            for operand in expression.operands:
                self._discard(operand)

    # Expressions

    def _top(self, expression: Expression) -> Expression:
        """For the whole expression of a statement, where a call with effects may stay."""
        if not isinstance(expression, Call) or self._effects.is_plain(expression):
            return self._value(expression)
        call, copies = self._call(expression)
        if not copies and not call.function.writes_memory:
            return call
        return self._result_of(call, copies)

    def _value(self, expression: Expression) -> Expression:
        """A plain expression that has the value now, after the statements that this adds."""
        if self._effects.is_plain(expression):
            return expression
        if isinstance(expression, Assign):
            return self._assign(expression, wanted=True)
        if isinstance(expression, Comma):
            self._discard(expression.operands[0])
            return self._value(expression.operands[1])
        if isinstance(expression, Call):
            call, copies = self._call(expression)
            return self._result_of(call, copies) if self._effects.writes_of_call(call) else call
        if isinstance(expression, (*ACCESSES, Length)):
            return self._place(expression, NOTHING)
        if not self._effects.must_branch(expression):
            pairs = zip(expression.operands, self._later(expression.operands), strict=True)
            return expression.with_operands([self._kept(*pair) for pair in pairs])
        if isinstance(expression, Operation):
            return self._short_circuit(expression)
        return self._saved(expression, "chosen")

    def _later(self, operands: Sequence[Expression]) -> list[Places]:
        """For each operand, what those after it write."""
        found = [NOTHING]
        for operand in operands[:0:-1]:
            found.append(found[-1] | self._effects.writes(operand))
        return found[::-1][: len(operands)]

    def _kept(self, expression: Expression, later: Places, hint: str = "operand") -> Expression:
        """Like `_value`, but the result stays right while `later` is written."""
        if isinstance(peel_arrays(expression.type)[0], Opaque):
            return self._place(expression, later)
        value = self._value(expression)
        if later and not later.isdisjoint(self._effects.reads(value)):
            return self._saved(value, hint)
        return value

    def _saved(self, value: Expression, hint: str) -> Expression:
        return self._declare(temporary(hint, value.type, value.at), value)

    def _result_of(self, call: Call, copies: list[Statement]) -> Expression:
        hint = "original" if call.function.writes_memory else f"{call.function.name}_result"
        result = temporary(hint, call.type, call.at)
        self._out += [Declare(result, call), *copies]
        return read(result, call.at)

    def _short_circuit(self, operation: Operation) -> Expression:
        left, right = operation.operands
        result = self._value(left)
        if not (isinstance(result, Read) and result.variable.temporary):
            result = self._saved(result, "condition")
        with self._into([]) as then:
            self._deliver(right, lambda value: Evaluate(assign(result, value)))
        self._out.append(If(result if operation.operator == "&&" else negated(result), then))
        return result

    def _place(self, place: Expression, later: Places, reused: bool = False) -> Expression:
        """The same part of the same variable, with its indices evaluated.

        A place that is `reused` is written out several times, so it keeps only cheap indices.
        """
        if isinstance(place, Read):
            return place
        if isinstance(place, Index):
            whole, index = place.operands
            whole = self._place(whole, later | self._effects.writes(index), reused)
            index = self._kept(index, later, "index")
            if reused and any(map(_is_costly, subexpressions(index))):
                index = self._saved(index, "index")
            return place.with_operands((whole, index))
        if isinstance(place, (*ACCESSES, Length)) or isinstance(place.type, Opaque):
            return place.with_operands([self._place(one, later, reused) for one in place.operands])
        return self._kept(place, later)

    def _assign(self, node: Assign, wanted: bool) -> Expression:
        """As in glslang and Mesa, `x += y` reads `x` after it has evaluated `y`."""
        (target, value), operator = node.operands, node.operator
        root, later = root_of(target), self._effects.writes(value)
        assert root is not None
        reused = bool(operator) and (
            wanted or root.storage == "buffer" or is_linear_product(operator, node.type, value.type)
        )
        reused |= isinstance(target, Swizzle) and len(target.components) > 1
        target = self._place(target, later, reused)
        if not wanted and not operator:
            self._deliver(value, lambda result: Evaluate(assign(target, result)))
            return target
        value = self._value(value)
        if node.gives_old and wanted:
            result = self._saved(target, "before")
            if root.storage == "buffer":
                value, operator = Operation(node.type, (result, value), node.at, operator), ""
        elif wanted and not (isinstance(target, Read) and place_of(target) is not MEMORY):
            if operator:
                value, operator = Operation(node.type, (target, value), node.at, operator), ""
            result = value = self._saved(value, "assigned")
        else:
            result = target
        self._out.append(Evaluate(assign(target, value, operator)))
        return result

    # Calls

    def _call(self, call: Call) -> tuple[Call, list[Statement]]:
        """The call with plain arguments, and the statements that copy its results out."""
        during = self._effects.writes_of_call(call)
        arguments: list[Expression] = []
        copies: list[Statement] = []
        triples = zip(
            call.function.parameters, call.operands, self._later(call.operands), strict=True
        )
        for parameter, argument, later in triples:
            if parameter.storage == "in":
                # A compiler may pass a large value by reference.
                is_small = isinstance(argument.type, Scalar | Vector | Opaque)
                arguments.append(self._kept(argument, later if is_small else later | during))
            elif parameter.storage == "atomic":
                arguments.append(self._place(argument, later))
            elif self._needs_no_copy(call, argument, parameter.type, later):
                arguments.append(self._place(argument, later | during))
            else:
                place = self._place(argument, later | during, parameter.storage == "inout")
                copy = temporary(parameter.name or "output", parameter.type, argument.at)
                self._out.append(Declare(copy, place if parameter.storage == "inout" else None))
                result: Expression = read(copy, argument.at)
                arguments.append(result)
                if result.type is not place.type:
                    result = converted(result, scalar_of(place.type))
                copies.append(Evaluate(assign(place, result)))
        return call.with_operands(arguments), copies

    def _needs_no_copy(self, call: Call, argument: Expression, type: Type, later: Places) -> bool:
        """Whether passing it by reference, as DXC may, is the same as copying it in and out."""
        root, part = place_of(argument), argument
        while isinstance(part, Member) or (
            isinstance(part, Index) and isinstance(part.operands[0].type, Array)
        ):
            part = part.operands[0]
        if argument.type is not type or not isinstance(part, Read) or root in later:
            return False
        if root.storage not in OF_A_FUNCTION and (
            root is MEMORY or self._effects.touches(call.function, root)
        ):
            return False
        pairs = zip(call.function.parameters, call.operands, strict=True)
        return [place_of(one) for each, one in pairs if each.storage != "in"].count(root) == 1


def _is_costly(node: Expression) -> bool:
    return isinstance(node, Call) or (isinstance(node, Read) and place_of(node) is MEMORY)
