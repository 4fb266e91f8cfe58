"""Makes each side effect a statement of its own, in the order that GLSL gives them.

HLSL promises no order among operands, evaluates all of those of `&&`, `||` and `?:` before its
2021 version, and has no way to assign to a buffer inside an expression. After this pass none of
that matters: an expression is pure (see `Effects.is_pure`), or at its very top it is one
assignment or one call. Pure expressions, which are most, stay as they are.

Where an effect is lifted out of an expression, an operand to its left is saved in a temporary
only if the effect can change it. `later` is always the set of what such effects write.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from shaderlayout.syntax.values import is_linear_product, scalar_of
from shaderlayout.translate.passes.effects import MEMORY, NOTHING, Effects, Places, place_of
from shaderlayout.translate.tree import ir
from shaderlayout.translate.tree.program import Program
from shaderlayout.types.declared import Array, Opaque, Scalar, Type, Vector


def sequence_effects(program: Program) -> None:
    ordering = _Ordering(Effects(program.functions))
    for body in program.bodies:
        ordering.body(body)


class _Ordering:
    """Rewrites bodies. Each method appends the statements that it needs to `_out`."""

    def __init__(self, effects: Effects) -> None:
        self._effects = effects
        self._out: list[ir.Statement] = []

    @contextmanager
    def _into(self, out: list[ir.Statement]) -> Iterator[list[ir.Statement]]:
        outer, self._out = self._out, out
        yield out
        self._out = outer

    def body(self, body: list[ir.Statement]) -> None:
        with self._into([]) as out:
            for statement in body:
                for inner in statement.bodies:
                    self.body(inner)
                self._statement(statement)
        body[:] = out

    # Statements

    def _statement(self, statement: ir.Statement) -> None:
        value = statement.value
        if isinstance(statement, ir.Evaluate):
            self._discard(statement.value)
        elif value is None or self._effects.is_pure(value):
            self._out.append(statement)
        elif isinstance(statement, ir.Declare):
            self._declare(statement.variable, value)
        elif isinstance(statement, ir.Return):
            self._emit_with(value, ir.Return)
        elif isinstance(statement, ir.Loop):
            self._loop(statement, value)
        elif isinstance(statement, ir.If) and not statement.otherwise:
            self._nested_ifs(self._conjuncts(value), statement.then)
        else:
            statement.value = self._root_value(value)
            self._out.append(statement)

    def _conjuncts(self, condition: ir.Expression) -> list[ir.Expression]:
        """The operands of a chain of `&&`, where they cannot stay in one expression."""
        is_and = isinstance(condition, ir.Operation) and condition.operator == "&&"
        if not is_and or self._effects.is_pure(condition):
            return [condition]
        return [part for operand in condition.operands for part in self._conjuncts(operand)]

    def _nested_ifs(self, conditions: Sequence[ir.Expression], then: list[ir.Statement]) -> None:
        out = self._out
        for condition in conditions:
            with self._into(out):
                branch = ir.If(self._root_value(condition), [])
            out.append(branch)
            out = branch.then
        out += then

    def _loop(self, loop: ir.Loop, condition: ir.Expression) -> None:
        """Emit a loop. Parts of its condition that need statements become tests that break."""
        conditions, loop.value = self._conjuncts(condition), None
        with self._into([]) as tests:
            for position, part in enumerate(conditions):
                test = self._root_value(part)
                if not position and not tests and (loop.tests_first or len(conditions) == 1):
                    loop.value = test
                else:
                    tests.append(ir.break_unless(test))
        if loop.tests_first:
            loop.body[:0] = tests
        elif tests:
            loop.step, loop.tests_first = tests, True
        self._out.append(loop)

    def _declare(self, variable: ir.Variable, value: ir.Expression) -> ir.Expression:
        result = ir.read(variable, value.at)
        if isinstance(value, ir.Conditional) and self._effects.must_branch(value):
            self._out.append(ir.Declare(variable))
            self._emit_with(value, lambda branch: ir.Evaluate(ir.assign(result, branch)))
        elif isinstance(value, ir.Call) and not self._effects.is_pure(value):
            call, copies = self._call(value)
            self._out += [ir.Declare(variable, call), *copies]
        else:
            value = self._value(value)
            self._out.append(ir.Declare(variable, value))
        return result

    def _emit_with(
        self, value: ir.Expression, use: Callable[[ir.Expression], ir.Statement]
    ) -> None:
        """Hand a value to one statement, which is repeated in each branch of a `?:`."""
        if isinstance(value, ir.Conditional) and self._effects.must_branch(value):
            self._branch(value, lambda branch: self._emit_with(branch, use))
        else:
            statement = use(self._root_value(value))
            self._out.append(statement)

    def _branch(self, choice: ir.Conditional, evaluate: Callable[[ir.Expression], None]) -> None:
        condition, *branches = choice.operands
        statement = ir.If(self._root_value(condition), [], [])
        for branch, body in zip(branches, statement.bodies, strict=True):
            with self._into(body):
                evaluate(branch)
        self._out.append(statement)

    def _discard(self, expression: ir.Expression) -> None:
        """Evaluate for the effects alone."""
        if isinstance(expression, ir.Assign):
            self._assign(expression, wanted=False)
        elif not self._effects.writes(expression):
            return
        elif isinstance(expression, ir.Call) and self._effects.writes_of_call(expression):
            call, copies = self._call(expression)
            self._out += [ir.Evaluate(call), *copies]
        elif isinstance(expression, ir.Conditional):
            self._branch(expression, self._discard)
        elif isinstance(expression, ir.Operation) and self._effects.must_branch(expression):
            left, right = expression.operands
            test = self._root_value(left)
            with self._into([]) as then:
                self._discard(right)
            self._out.append(ir.If(test if expression.operator == "&&" else ir.negated(test), then))
        else:
            for operand in expression.operands:
                self._discard(operand)

    # Expressions

    def _root_value(self, expression: ir.Expression) -> ir.Expression:
        """Like `_value`, for a statement's whole expression, where a call with effects may stay."""
        if not isinstance(expression, ir.Call) or self._effects.is_pure(expression):
            return self._value(expression)
        call, copies = self._call(expression)
        if not copies and not call.function.writes_memory:
            return call
        return self._result_of(call, copies)

    def _value(self, expression: ir.Expression) -> ir.Expression:
        """A pure expression that has the value now, after the statements that this adds."""
        if self._effects.is_pure(expression):
            return expression
        if isinstance(expression, ir.Assign):
            return self._assign(expression, wanted=True)
        if isinstance(expression, ir.Comma):
            self._discard(expression.operands[0])
            return self._value(expression.operands[1])
        if isinstance(expression, ir.Call):
            call, copies = self._call(expression)
            return self._result_of(call, copies) if self._effects.writes_of_call(call) else call
        if isinstance(expression, (*ir.ACCESSES, ir.Length)):
            return self._place(expression, NOTHING)
        if not self._effects.must_branch(expression):
            pairs = zip(expression.operands, self._later(expression.operands), strict=True)
            return expression.with_operands([self._stable(*pair) for pair in pairs])
        if isinstance(expression, ir.Operation):
            return self._short_circuit(expression)
        return self._saved(expression, "chosen")

    def _later(self, operands: Sequence[ir.Expression]) -> list[Places]:
        """For each operand, the places that the operands after it write."""
        found = [NOTHING]
        for operand in operands[:0:-1]:
            found.append(found[-1] | self._effects.writes(operand))
        return found[::-1][: len(operands)]

    def _stable(
        self, expression: ir.Expression, later: Places, hint: str = "operand"
    ) -> ir.Expression:
        """Like `_value`, but the result stays right while `later` is written."""
        if ir.is_opaque(expression.type):
            return self._place(expression, later)
        value = self._value(expression)
        if later and not later.isdisjoint(self._effects.reads(value)):
            return self._saved(value, hint)
        return value

    def _saved(self, value: ir.Expression, hint: str) -> ir.Expression:
        return self._declare(ir.temporary(hint, value.type, value.at), value)

    def _result_of(self, call: ir.Call, copies: list[ir.Statement]) -> ir.Expression:
        hint = "original" if call.function.writes_memory else f"{call.function.name}_result"
        result = ir.temporary(hint, call.type, call.at)
        self._out += [ir.Declare(result, call), *copies]
        return ir.read(result, call.at)

    def _short_circuit(self, operation: ir.Operation) -> ir.Expression:
        left, right = operation.operands
        result = self._value(left)
        if not (isinstance(result, ir.Read) and result.variable.temporary):
            result = self._saved(result, "condition")
        with self._into([]) as then:
            self._emit_with(right, lambda value: ir.Evaluate(ir.assign(result, value)))
        self._out.append(ir.If(result if operation.operator == "&&" else ir.negated(result), then))
        return result

    def _place(self, place: ir.Expression, later: Places, reused: bool = False) -> ir.Expression:
        """The same part of the same variable, with its indices evaluated.

        A place that is `reused` is written out several times, so it keeps only cheap indices.
        """
        if isinstance(place, ir.Read) or (
            not later and not reused and self._effects.is_pure(place)
        ):
            return place
        if isinstance(place, ir.Index):
            whole, index = place.operands
            whole = self._place(whole, later | self._effects.writes(index), reused)
            index = self._stable(index, later, "index")
            if reused and any(map(_is_costly, ir.subexpressions(index))):
                index = self._saved(index, "index")
            return place.with_operands((whole, index))
        if isinstance(place, (*ir.ACCESSES, ir.Length)) or isinstance(place.type, Opaque):
            return place.with_operands([self._place(one, later, reused) for one in place.operands])
        return self._stable(place, later)

    def _assign(self, node: ir.Assign, wanted: bool) -> ir.Expression:
        """Emit an assignment. As in glslang and Mesa, `x += y` reads `x` after evaluating `y`."""
        (target, value), operator = node.operands, node.operator
        root, later = ir.root_of(target), self._effects.writes(value)
        assert root is not None
        reused = bool(operator) and (
            wanted or root.storage == "buffer" or is_linear_product(operator, node.type, value.type)
        )
        reused |= isinstance(target, ir.Swizzle) and len(target.components) > 1
        target = self._place(target, later, reused)
        if not wanted and not operator:
            self._emit_with(value, lambda result: ir.Evaluate(ir.assign(target, result)))
            return target
        value = self._value(value)
        if node.is_postfix and wanted:
            result = self._saved(target, "before")
            if root.storage == "buffer":
                value, operator = ir.Operation(node.type, (result, value), node.at, operator), ""
        elif wanted and not (isinstance(target, ir.Read) and place_of(target) is not MEMORY):
            if operator:
                value, operator = ir.Operation(node.type, (target, value), node.at, operator), ""
            result = value = self._saved(value, "assigned")
        else:
            result = target
        self._out.append(ir.Evaluate(ir.assign(target, value, operator)))
        return result

    # Calls

    def _call(self, call: ir.Call) -> tuple[ir.Call, list[ir.Statement]]:
        """The call with pure arguments, and the statements that copy its results out."""
        during = self._effects.writes_of_call(call)
        arguments: list[ir.Expression] = []
        copies: list[ir.Statement] = []
        triples = zip(
            call.function.parameters, call.operands, self._later(call.operands), strict=True
        )
        for parameter, argument, later in triples:
            if parameter.storage == "in":
                # A compiler may pass a large value by reference.
                is_small = isinstance(argument.type, Scalar | Vector | Opaque)
                arguments.append(self._stable(argument, later if is_small else later | during))
            elif parameter.storage == "atomic":
                arguments.append(self._place(argument, later))
            elif self._needs_no_copy(call, argument, parameter.type, later):
                arguments.append(self._place(argument, later | during))
            else:
                place = self._place(argument, later | during, parameter.storage == "inout")
                copy = ir.temporary(parameter.name or "output", parameter.type, argument.at)
                self._out.append(ir.Declare(copy, place if parameter.storage == "inout" else None))
                result: ir.Expression = ir.read(copy, argument.at)
                arguments.append(result)
                if result.type is not place.type:
                    result = ir.converted(result, scalar_of(place.type))
                copies.append(ir.Evaluate(ir.assign(place, result)))
        return call.with_operands(arguments), copies

    def _needs_no_copy(
        self, call: ir.Call, argument: ir.Expression, type: Type, later: Places
    ) -> bool:
        """Whether passing an argument by reference, as DXC may, equals copying it in and out."""
        root, part = place_of(argument), argument
        while isinstance(part, ir.Member) or (
            isinstance(part, ir.Index) and isinstance(part.operands[0].type, Array)
        ):
            part = part.operands[0]
        if argument.type is not type or not isinstance(part, ir.Read) or root in later:
            return False
        if root.storage not in ir.FUNCTION_STORAGE and (
            root is MEMORY or self._effects.touches(call.function, root)
        ):
            return False
        pairs = zip(call.function.parameters, call.operands, strict=True)
        return [place_of(one) for each, one in pairs if each.storage != "in"].count(root) == 1


def _is_costly(node: ir.Expression) -> bool:
    return isinstance(node, ir.Call) or (isinstance(node, ir.Read) and place_of(node) is MEMORY)
