"""The HLSL name of every variable and function. A name is kept wherever that is safe.

In HLSL a name's scope starts before its initializer, and before 2021 that of a loop's variable
outlasts the loop. So no variable keeps a name that would hide something its function uses,
nor that of an earlier loop's variable in the same scope.
"""

from __future__ import annotations

from collections.abc import Iterator

from shaderlayout.translate.tree.expressions import Call, Member, Read
from shaderlayout.translate.tree.program import Program
from shaderlayout.translate.tree.statements import (
    Declare,
    Loop,
    Statement,
    expressions_in,
    statements_in,
)
from shaderlayout.translate.tree.symbols import Function, Variable
from shaderlayout.translate.tree.textures import texture_of
from shaderlayout.types.declared import peel_arrays
from shaderlayout.writers.hlsl.names import Names


class Naming:
    """`members` are those of nameless uniform blocks; `samplers` go with combined samplers."""

    def __init__(self, program: Program, names: Names) -> None:
        self.variables: dict[Variable, str] = {}
        self.members: dict[tuple[Variable, int], str] = {}
        self.samplers: dict[Variable, str] = {}
        self.functions: dict[str, str] = {}
        self._name_globals(program, names)
        for function in program.functions:
            _Locals(self, function).name()
        names.reserve([*self.variables.values(), *self.samplers.values()])

    def _name_globals(self, program: Program, names: Names) -> None:
        functions = list(dict.fromkeys(function.name for function in program.functions[::-1]))
        members = {
            (bound.variable, index): member.name
            for bound in program.bound
            if bound.is_nameless and bound.layout and bound.variable.storage == "uniform"
            for index, member in enumerate(bound.layout.members)
        }
        variables = [
            *program.inputs,
            *(one.variable for one in program.globals if isinstance(one, Declare)),
            *(bound.variable for bound in program.bound),
        ]
        wanted = [*functions, *members.values(), *(variable.name for variable in variables)]
        claimed = iter(names.claim_all(wanted))
        self.functions.update(zip(functions, claimed, strict=False))
        self.members.update(zip(members, claimed, strict=False))
        self.variables.update(zip(variables, claimed, strict=True))
        for variable in filter(is_combined, variables):
            self.samplers[variable] = names.claim(f"{self.variables[variable]}_sampler")

    def globals_in(self, body: list[Statement]) -> Iterator[str]:
        for node in expressions_in(body):
            if isinstance(node, Read) and node.variable in self.variables:
                yield self.variables[node.variable]
                yield self.samplers.get(node.variable, "")
            elif isinstance(node, Member) and isinstance(whole := node.operands[0], Read):
                yield self.members.get((whole.variable, node.index), "")
            elif isinstance(node, Call) and not node.function.builtin:
                yield self.functions[node.function.name]


class _Locals:
    def __init__(self, naming: Naming, function: Function) -> None:
        self._naming = naming
        self._function = function
        self._body = function.body or []
        self._visible = set(naming.globals_in(self._body))
        declared = (one.variable for one in statements_in(self._body) if isinstance(one, Declare))
        self._spare = Names()
        self._spare.reserve(self._visible)
        self._spare.reserve(
            one.name for one in (*function.parameters, *declared) if not one.temporary
        )

    def name(self) -> None:
        for parameter in self._function.parameters:
            name = self._declare(parameter)
            if is_combined(parameter):
                self._naming.samplers[parameter] = self._spare.claim(f"{name}_sampler")
        self._scope(self._body)

    def _declare(self, variable: Variable) -> str:
        name = variable.name
        if variable.temporary or name in self._visible or self._spare.safe(name) != name:
            name = self._spare.claim(name)
        self._naming.variables[variable] = name
        self._visible.add(name)
        return name

    def _scope(self, body: list[Statement]) -> None:
        own: set[str] = set()
        for statement in body:
            bodies, declared = statement.bodies, [statement]
            if isinstance(statement, Loop):
                bodies, declared = [statement.body], statement.start
            own.update(self._declare(one.variable) for one in declared if isinstance(one, Declare))
            for inner in bodies:
                self._scope(inner)
        self._visible -= own


def is_combined(variable: Variable) -> bool:
    texture = texture_of(peel_arrays(variable.type)[0])
    return texture is not None and texture.kind == "sampler"
