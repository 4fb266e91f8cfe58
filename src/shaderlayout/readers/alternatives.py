"""Reading a shader again, under the alternatives to what its reader assumed."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import TypeVar

from shaderlayout.diagnostics import Error, codes
from shaderlayout.readers.flags.splitting import split_flags
from shaderlayout.readers.options import Options
from shaderlayout.shader.assumptions import Assumption, Choice
from shaderlayout.shader.block import Block
from shaderlayout.shader.block_readings import block_with_alternatives
from shaderlayout.shader.readings import Reading, attach_alternatives, open_readings, reading_key
from shaderlayout.shader.shader import Blocks, Shader
from shaderlayout.types.walk import declared_structs_in

_T = TypeVar("_T")
Read = Callable[[Options], Shader]

# Errors that compilers give as well, so that no build uses a reading that has one. After any other
# error, such as a header that is not found, the reading may be the real one and is unknown.
_COMPILE_ERRORS = frozenset(
    (
        codes.DUPLICATE_PUSH_CONSTANT,
        codes.ERROR_DIRECTIVE,
        codes.INVALID_ARRAY_LENGTH,
        codes.LOCATION_OVERLAP,
        codes.MISSING_EXTENSION,
        codes.OFFSET_MISALIGNED,
        codes.OFFSET_ORDER,
        codes.OFFSET_OVERLAP,
        codes.PARTIAL_LOCATIONS,
    )
)


def chosen_options(options: Options, choices: Sequence[Choice]) -> Options:
    """The options that read a shader once, under these choices."""
    options = replace(options, first_reading_only=True, choices=tuple(choices))
    labels = [choice.label for choice in choices]
    chosen = tuple(build for build in options.builds if build.label in labels)
    options = replace(options, builds=chosen[:1] or options.builds[:1])
    for choice in choices:
        options = replace(
            options,
            flags=(*options.flags, *split_flags(choice.flags)[0]),
            opengl=options.opengl or choice.opengl,
            compiler=choice.compiler or options.compiler,
            constants={**options.constants, **dict(choice.constants)},
        )
    return options.tolerating(options.constants)


def read_under(choices: Sequence[Choice], read: Read, options: Options) -> Shader:
    """The shader under some choices. If it does not compile under them, it is empty and refuted."""
    try:
        shader = read(chosen_options(options, choices))
    except Error as error:
        if error.code not in _COMPILE_ERRORS:
            raise
        successors = next((each.successors for each in reversed(choices) if each.successors), ())
        refuted = Assumption(error.diagnostic, successors, is_refuted=True)
        return Shader(
            path="", language="glsl", api="vulkan", blocks=Blocks(), assumptions=(refuted,)
        )
    offered = {choice.label for each in shader.assumptions for choice in each.choices}
    unknown = {name for each in choices if each.label in offered for name in each.unknown_layouts}
    if not unknown:
        return shader
    blocks = Blocks(
        replace(block, known_layout=None, derivation=None)
        if block.name in unknown and options.rules is None
        else block
        for block in shader.blocks.values()
    )
    return replace(shader, blocks=blocks, assumptions=())


def with_alternatives(shader: Shader, read: Read, options: Options) -> Shader:
    """The first reading of a shader, with all the others. `read` reads it again."""
    alternatives: dict[str, Shader] = {}
    options = replace(options, language=shader.language)  # A choice's flags must not change it.

    def compute(reading: Reading) -> Shader:
        found = shader
        if reading.choices:
            found = read_under(reading.choices, read, options)
            if options.layouts_only:
                found = _with_dropped_blocks(found, shader)
            alternatives[reading_key(reading.choices)] = found
        reading.assumptions += found.assumptions
        return found

    readings = open_readings(compute)
    includes = (path for each in (shader, *alternatives.values()) for path in each.includes)
    shader = replace(shader, alternatives=alternatives, includes=tuple(dict.fromkeys(includes)))
    return _with_versions_of_parts(shader, readings)


def _with_dropped_blocks(other: Shader, first: Shader) -> Shader:
    """A reading with the blocks of the first that it lacks, so that their verdicts stand.

    Such a reading has nothing for a host to fill. A block stays absent if a new one has a member
    of the same name, since that may be the same buffer with another layout.
    """
    dropped = [block for block in first.blocks.values() if not other.blocks.has_name(block.name)]
    if not dropped or other.unreadable:
        return other
    new = (block for key, block in other.blocks.items() if key not in first.blocks)
    names = set[str]().union(*map(_member_names, new))
    kept = (block for block in dropped if names.isdisjoint(_member_names(block)))
    return replace(other, blocks=Blocks((*other.blocks.values(), *kept)))


def _member_names(block: Block) -> set[str]:
    return {each.name for struct in declared_structs_in(block.declared) for each in struct.fields}


def _with_versions_of_parts(
    shader: Shader, readings: Sequence[tuple[Reading, Shader | Error]]
) -> Shader:
    """Give each block and entry point its own alternatives, since they are used on their own."""

    def versions(pick: Callable[..., _T], *names: str) -> Iterator[tuple[Reading, _T | Error]]:
        for reading, other in readings:
            try:
                yield reading, other if isinstance(other, Error) else pick(other, *names)
            except Error as error:
                yield reading, error

    blocks = Blocks(
        block_with_alternatives(block, versions(lambda other, key: other.blocks[key], key))
        for key, block in shader.blocks.items()
    )
    inputs = attrgetter("inputs")
    entry_points = tuple(
        attach_alternatives(entry, versions(Shader.entry_point, entry.name, entry.stage), inputs)
        for entry in shader.entry_points
    )
    return replace(shader, blocks=blocks, entry_points=entry_points)
