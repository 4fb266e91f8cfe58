"""The textures and samplers that a module's functions combine with `OpSampledImage`."""

from collections.abc import Mapping

from shaderlayout.readers.samplings import Body, Parameter, Value, trace
from shaderlayout.shader.entry_point import Sampling
from shaderlayout.shader.resource import Resource
from shaderlayout.spirv.grammar import Op
from shaderlayout.spirv.module import Module

_FUNCTION_PARAMETER, _SAMPLED_IMAGE = 55, 86
# Each `OpImage...Dref...`, which compares depths, and its sparse form.
_COMPARING = (89, 90, 93, 94, 97, 307, 308, 311, 312, 315)
_SAME_RESOURCE = (Op.Load, Op.AccessChain, Op.InBoundsAccessChain, Op.CopyObject)


def samplings(entry: int, module: Module, resources: Mapping[int, Resource]) -> list[Sampling]:
    """Those of the function `entry`. `resources` are in order, by their variables' ids."""
    values: dict[int, Value] = {id: position for position, id in enumerate(resources)}
    combined: dict[int, tuple[Value, Value]] = {}
    bodies: dict[int, Body] = {}
    body, parameters, position = Body([], []), 0, module.code_start
    while position < len(module.words):
        opcode, operands = module.instruction(position)
        position += len(operands) + 1
        _, result, first, second, *_ = (*operands, 0, 0, 0, 0)
        if opcode == Op.Function:
            body, parameters = bodies.setdefault(result, Body([], [])), 0
        elif opcode == _FUNCTION_PARAMETER:
            values[result] = Parameter(parameters)
            parameters += 1
        elif opcode == Op.FunctionCall:
            body.calls.append((first, [values.get(id) for id in operands[3:]]))
        elif opcode == _SAMPLED_IMAGE:
            combined[result] = values.get(first), values.get(second)
            body.pairs.append((*combined[result], False))
        elif opcode in _COMPARING and first in combined:
            body.pairs.append((*combined[first], True))
        elif opcode in _SAME_RESOURCE and first in combined:
            combined[result] = combined[first]
        elif opcode in _SAME_RESOURCE and first in values:
            values[result] = values[first]
    return trace(entry, lambda function: [bodies[function]], list(resources.values()))
