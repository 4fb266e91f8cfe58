"""Moves `nonuniformEXT` to where HLSL needs it: the index into an array of descriptors.

GLSL can say it of any value, variable, parameter or result, and of a descriptor that is already
chosen. `NonUniformResourceIndex` counts only as the subscript itself. So each of these becomes
`textures[NonUniformResourceIndex(i)]`:

    nonuniformEXT uint i = ...;  textures[i]
    uint i = nonuniformEXT(id) + 1u;  textures[i]
    nonuniformEXT(sampler2D(textures[i], nearest))

A variable counts as non-uniform everywhere once it is given such a value anywhere. That marks more
than the extension demands, which is always safe: marking too little reads the wrong descriptor.
"""

from collections import defaultdict
from collections.abc import Iterator

from shaderlayout.translate.tree import ir
from shaderlayout.translate.tree.program import Program
from shaderlayout.types.declared import Opaque, peel_arrays

_FlowNode = ir.Variable | ir.Function | None
"""What a value comes from or goes to. `None` is the source's own `nonuniformEXT`."""


def mark_nonuniform_indices(program: Program) -> None:
    marker = _Marker(_nonuniform_nodes(program))
    for body in (*program.bodies, program.globals):  # A function comes before its callers.
        for statement in ir.statements_in(body):
            if statement.value is not None:
                statement.value = marker.marked(statement.value)


def _nonuniform_nodes(program: Program) -> set[_FlowNode]:
    """The variables and functions that a non-uniform value can reach."""
    targets: defaultdict[_FlowNode, set[_FlowNode]] = defaultdict(set)
    bodies = [(None, program.globals), *((each, each.body or []) for each in program.functions)]
    for function, body in bodies:
        for value, target in _flows(function, body):
            if not (isinstance(target, ir.Variable) and target.storage in ir.MEMORY_STORAGE):
                for source in _sources(value):
                    targets[source].add(target)
    waiting: list[_FlowNode] = [None]
    reached = set(waiting)
    while waiting:
        new = targets[waiting.pop()] - reached
        reached |= new
        waiting += new
    return reached


def _flows(
    function: ir.Function | None, body: list[ir.Statement]
) -> Iterator[tuple[ir.Expression, _FlowNode]]:
    """Each value that is handed on, and what receives it."""
    for statement in ir.statements_in(body):
        if isinstance(statement, ir.Declare) and statement.value:
            yield statement.value, statement.variable
        elif isinstance(statement, ir.Return) and statement.value:
            yield statement.value, function
    for node in ir.expressions_in(body):
        if isinstance(node, ir.Assign):
            yield node, ir.root_of(node.operands[0])
        elif isinstance(node, ir.Call):
            for parameter, argument in zip(node.function.parameters, node.operands, strict=True):
                if not node.function.builtin:
                    yield argument, parameter
                if parameter.storage in ("out", "inout"):
                    own = ir.Read(parameter.type, (), node.at, parameter)
                    yield node if node.function.builtin else own, ir.root_of(argument)


def _sources(value: ir.Expression) -> Iterator[_FlowNode]:
    for node in ir.subexpressions(value):
        if isinstance(node, ir.Nonuniform):
            yield None
        elif isinstance(node, ir.Read):
            yield None if node.variable.nonuniform else node.variable
        elif isinstance(node, ir.Call):
            yield None if node.function.nonuniform else node.function


class _Marker:
    """Marks the descriptor indices that depend on one of the non-uniform `holders`."""

    def __init__(self, holders: set[_FlowNode]) -> None:
        self._holders = holders
        self._used_as_nonuniform: set[ir.Variable] = set()

    def marked(self, node: ir.Expression, is_nonuniform: bool = False) -> ir.Expression:
        """An expression with its `Nonuniform` nodes turned into marks on indices."""
        if isinstance(node, ir.Nonuniform):
            return self.marked(node.operands[0], True)
        if isinstance(node, ir.Index):
            return self._index(node, is_nonuniform)
        if isinstance(node, ir.Call):
            pairs = zip(node.operands, node.function.parameters, strict=True)
            return node.with_operands(
                [self.marked(value, self._takes_nonuniform(each)) for value, each in pairs]
            )
        if is_nonuniform and isinstance(node, ir.Read):
            self._used_as_nonuniform.add(node.variable)
        is_nonuniform = is_nonuniform and isinstance(node, ir.Construct)
        return node.with_operands([self.marked(each, is_nonuniform) for each in node.operands])

    def _takes_nonuniform(self, parameter: ir.Variable) -> bool:
        """Whether a parameter is a descriptor that the caller must choose with a marked index."""
        is_descriptor = ir.is_opaque(parameter.type)
        return is_descriptor and (parameter.nonuniform or parameter in self._used_as_nonuniform)

    def _index(self, node: ir.Index, is_nonuniform: bool) -> ir.Index:
        whole, index = node.operands
        result = node.with_operands((self.marked(whole, is_nonuniform), self.marked(index)))
        if _is_descriptor(result) and not isinstance(result.operands[1], ir.Constant):
            result.nonuniform = is_nonuniform or not self._holders.isdisjoint(_sources(node))
        return result


def _is_descriptor(node: ir.Expression) -> bool:
    """Whether it is a texture, an image, a sampler or a whole block, or an array of them."""
    element, root = peel_arrays(node.type)[0], ir.root_of(node)
    if root and root.storage in ("uniform", "buffer"):
        return element is peel_arrays(root.type)[0]
    return isinstance(element, Opaque)
