"""The textures and samplers that a WGSL entry point passes to a built-in function together."""

from collections.abc import Iterator, Mapping

from shaderlayout.readers.samplings import Body, body_in_source, trace
from shaderlayout.readers.wgsl.imports.linker import Symbol
from shaderlayout.readers.wgsl.module import Function
from shaderlayout.readers.wgsl.usage import Uses
from shaderlayout.shader.block import Block
from shaderlayout.shader.entry_point import Sampling
from shaderlayout.shader.resource import Resource


def samplings(
    entry: Symbol, uses: Uses, bound: Mapping[Symbol, Block | Resource]
) -> list[Sampling]:
    resources = {symbol: each for symbol, each in bound.items() if isinstance(each, Resource)}
    positions = {symbol: position for position, symbol in enumerate(resources)}

    def bodies_of(symbol: Symbol) -> Iterator[Body]:
        if isinstance(function := symbol.definition, Function):
            named = uses.spelled_by(symbol).items()
            yield body_in_source(
                symbol.module.tokens.texts,
                function.body,
                [parameter.name for parameter in function.parameters],
                {name: positions[used] for name, used in named if used in positions},
                {name: used for name, used in named if isinstance(used.definition, Function)},
            )

    return trace(entry, bodies_of, list(resources.values()))
