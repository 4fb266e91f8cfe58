"""The inputs of `generate`, which must give the same code under every open reading."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from itertools import takewhile
from pathlib import PurePath

from shaderlayout.codegen.inputs import Input
from shaderlayout.diagnostics.wording import listed
from shaderlayout.shader.binding import without_assumed_binding
from shaderlayout.shader.block import Block
from shaderlayout.shader.block_readings import binding_key, block_difference, storage_key
from shaderlayout.shader.readings import Reading, agreed
from shaderlayout.shader.shader import Shader


def shader_input(shader: Shader, name: str | None = None) -> Input:
    """A shader, or its block or struct of that name, if each open reading generates the same."""

    def read(reading: Reading) -> Input:
        version = reading.of(shader)
        return Input(shader.path, (version.block(name),)) if name else Input.of(version)

    return agreed_input(read)


def block_input(block: Block) -> Input:
    """One block, if each open reading generates the same."""
    path = block.span.path if block.span else block.name
    return agreed_input(lambda reading: Input(path, (reading.of(block),)))


def with_folders(inputs: Sequence[Input], named_folders: Iterable[str] = ()) -> list[Input]:
    """The inputs with the way to their modules, from the folder that holds all that was named."""
    folders = [PurePath(os.path.abspath(each.path)).parent.parts for each in inputs]
    roots = [PurePath(os.path.abspath(each)).parts for each in named_folders]
    levels = zip(*folders, *roots, strict=False)
    depth = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    return [each._replace(folder=its[depth:]) for each, its in zip(inputs, folders, strict=True)]


def agreed_input(read: Callable[[Reading], Input]) -> Input:
    """The input that `read` gives, if each open reading generates the same."""

    def certain(reading: Reading) -> Input:
        """The input without the registers that only DXC's optimizer would settle."""
        input = read(reading)
        for block in input.blocks if reading.choices else ():
            _ = block.layout  # Raises if this reading leaves it unknown.
        return input._replace(blocks=tuple(map(without_assumed_binding, input.blocks)))

    return agreed(certain, key=_declared, subject="the generated code", contrast=_contrast)


def _declared(input: Input) -> object:
    """What generated code states. The name of a rule set that gives the same bytes is left out."""
    return [_block_key(each) for each in input.blocks], input.workgroups


def _block_key(block: Block) -> object:
    return block.name, block.known_layout and storage_key(block), binding_key(block)


def _contrast(first: Input, other: Input) -> str:
    if [each.name for each in first.blocks] != [each.name for each in other.blocks]:
        return f"the blocks are {listed(each.name for each in other.blocks) or 'none'}"
    for block, twin in zip(first.blocks, other.blocks, strict=True):
        if block.known_layout and _block_key(block) != _block_key(twin):
            return block_difference(block, twin)
    return "a workgroup size or a layout differs"
