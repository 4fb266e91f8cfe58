"""The functions that have a stage attribute."""

from collections.abc import Container, Mapping, Sequence

from shaderlayout.diagnostics import Diagnostic, codes
from shaderlayout.readers.wgsl.imports.linker import Symbol
from shaderlayout.readers.wgsl.interface import Interface
from shaderlayout.readers.wgsl.module import Function, Module, Variable
from shaderlayout.readers.wgsl.predeclared import STAGES
from shaderlayout.readers.wgsl.resolver import Resolver
from shaderlayout.shader.block import Block
from shaderlayout.shader.entry_point import EntryPoint
from shaderlayout.shader.resource import Resource
from shaderlayout.shader.stages import Stage
from shaderlayout.types.declared import Type

_HAVE_WORKGROUPS = ("compute", "task", "mesh")


def is_entry_point(function: Function) -> bool:
    return not function.attributes.keys().isdisjoint(STAGES)


def entry_point(
    function: Function,
    resolver: Resolver,
    bound: Mapping[Symbol, Block | Resource],
    reached: Container[Symbol] | None,
) -> EntryPoint:
    """A function that has a stage attribute. `reached` is all that it uses, if that is known."""
    module = resolver.module
    stage = _stage(function, module)
    interface = Interface(function, stage, resolver)
    if reached is not None:
        used = [each for symbol, each in bound.items() if symbol in reached]
        _warn_of_shared_bindings(used, function.name, module)
    return EntryPoint(
        name=function.name,
        stage=stage,
        inputs=interface.inputs(),
        outputs=interface.outputs(),
        workgroup_size=_workgroup_size(function, stage, resolver),
        payload=_payload(function, resolver),
        used_blocks=_positions(bound, Block, reached),
        used_resources=_positions(bound, Resource, reached),
        span=module.span(function.at),
    )


def _stage(function: Function, module: Module) -> Stage:
    stages = [stage for stage in STAGES if stage in function.attributes]
    if len(stages) > 1:
        message = f"`{function.name}` cannot be both `@{stages[0]}` and `@{stages[1]}`"
        raise module.error(codes.INVALID_ATTRIBUTE, message, function.at)
    return stages[0]


def _payload(function: Function, resolver: Resolver) -> Type | None:
    """The type of the variable that `@payload` names."""
    attribute = function.attributes.get("payload")
    symbol = resolver.lookup(attribute.arguments[0]) if attribute else None
    if symbol and isinstance(variable := symbol.definition, Variable) and variable.type:
        return resolver.program.resolver(symbol.module).type_of(variable.type)
    return None


def _positions(
    bound: Mapping[Symbol, Block | Resource], kind: type, reached: Container[Symbol] | None
) -> frozenset[int] | None:
    """The positions of the reached ones among the blocks, or among the resources."""
    if reached is None:
        return None
    symbols = (symbol for symbol, each in bound.items() if isinstance(each, kind))
    return frozenset(position for position, symbol in enumerate(symbols) if symbol in reached)


def _warn_of_shared_bindings(used: Sequence[Block | Resource], entry: str, module: Module) -> None:
    """Warn where one entry point uses two variables that have the same binding."""
    owners: dict[tuple[int | None, int | None], str] = {}
    for bound in used:
        if bound.binding is None and bound.kind != "push_constant":
            continue
        owner = owners.setdefault((bound.set, bound.binding), bound.name)
        if owner != bound.name:
            place = f"binding {bound.binding} of group {bound.set}"
            shared = "the immediate data" if bound.binding is None else place
            message = f"`{entry}` uses both `{owner}` and `{bound.name}`, which are each {shared}"
            module.diagnostics.warn(codes.BINDING_CONFLICT, message, bound.span)


def _workgroup_size(
    function: Function, stage: Stage, resolver: Resolver
) -> tuple[int, int, int] | None:
    module, attribute = resolver.module, function.attributes.get("workgroup_size")
    if (attribute is not None) != (stage in _HAVE_WORKGROUPS):
        problem = "cannot have" if attribute else "needs"
        message = f"`{function.name}` is a {stage} shader, so it {problem} a `@workgroup_size`"
        raise module.error(codes.INVALID_ATTRIBUTE, message, function.at)
    if attribute is None:
        return None
    sizes = [
        resolver.constants.count(node, "a workgroup's size", 1, codes.INVALID_ATTRIBUTE).data
        for node in attribute.arguments
    ]
    if None in sizes:
        message = f"the workgroup size of `{function.name}` needs a value for an `override`"
        span = module.span(attribute.arguments[sizes.index(None)].at)
        fix = "give it one with `--constant NAME=VALUE`"
        module.diagnostics.add(Diagnostic("note", codes.UNSET_OVERRIDE, message, span, help=fix))
        return None
    x, y, z = (*sizes, 1, 1)[:3]
    return x, y, z
