"""Reading each program of a file, and joining the results into one `Shader`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

from shaderlayout.diagnostics import Diagnostic, Diagnostics, Error, Related, Span, codes, limits
from shaderlayout.readers.containers.program import Program
from shaderlayout.readers.options import Options
from shaderlayout.shader.binding import Bound
from shaderlayout.shader.block import Block
from shaderlayout.shader.block_readings import block_difference, storage_key
from shaderlayout.shader.declaration import NamedStruct
from shaderlayout.shader.entry_point import EntryPoint
from shaderlayout.shader.languages import LANGUAGES
from shaderlayout.shader.resource import Resource
from shaderlayout.shader.shader import Blocks, Shader
from shaderlayout.shader.unreadable import Unreadable
from shaderlayout.syntax.includes import Headers

_Bound = TypeVar("_Bound", bound=Bound)
_MATERIAL_BUFFER = "UnityPerMaterial"


def read_programs(
    path: str, programs: Sequence[Program], options: Options, headers: Headers
) -> Shader:
    """The shader of a container. `--entry` and `--stage` keep only the programs that have one."""
    limits.PROGRAMS.check(len(programs))
    limits.TEXT_SIZE.check(sum(len(each.source.text) for each in programs))
    shaders: list[Shader] = []
    failures: list[Error] = []
    for program in programs:
        try:
            shaders.append(program.read(options, headers))
        except Error as error:
            if error.code.group == "limit":
                raise
            failures.append(error.at(Span(path)))
            later = _later_errors(program, options, headers) if len(programs) > 1 else []
            shaders.append(_failed(path, program, [error.diagnostic, *later]))
    if failures and len(failures) == len(programs):
        raise failures[0]
    if not programs:  # A ShaderLab file of fixed-function passes.
        return Shader(path=path, language="hlsl", api="direct3d", blocks=Blocks())
    shaders = _with_distinct_entry_names(shaders)
    chosen = [each for each in shaders if _is_chosen(each, options)]
    shader = merged(chosen or shaders)
    conflicts = _material_conflicts(programs, shaders)
    return replace(shader, diagnostics=(*shader.diagnostics, *conflicts))


def _later_errors(program: Program, options: Options, headers: Headers) -> list[Diagnostic]:
    with suppress(Error):
        found = program.read(replace(options, recover=True), headers).diagnostics
        return [each for each in found if each.severity == "error"][1:]
    return []


def _failed(path: str, program: Program, errors: Iterable[Diagnostic]) -> Shader:
    """What stands for a program that cannot be read. Any block might have been in it."""
    return Shader(
        path=path,
        language=program.language,
        api=LANGUAGES[program.language].default_api,
        blocks=Blocks(),
        unreadable=tuple(Unreadable("block", program.name, each) for each in errors),
    )


def _is_chosen(shader: Shader, options: Options) -> bool:
    if not options.entry and not options.stage:
        return True
    return any(
        options.entry in (None, entry.name) and options.stage in (None, entry.stage)
        for entry in shader.entry_points
    )


def _with_distinct_entry_names(shaders: Sequence[Shader]) -> list[Shader]:
    """Rename to `NAME#N` the entry points that several programs have. `N` counts from 0."""
    counts = Counter((e.name, e.stage) for shader in shaders for e in shader.entry_points)
    seen = Counter[tuple[str, str]]()

    def renamed(entry: EntryPoint) -> EntryPoint:
        key = entry.name, entry.stage
        seen[key] += 1
        return replace(entry, name=f"{entry.name}#{seen[key] - 1}") if counts[key] > 1 else entry

    return [replace(each, entry_points=tuple(map(renamed, each.entry_points))) for each in shaders]


def block_identity(block: Block) -> Hashable:
    """A key that is equal for the blocks that programs declare alike, wherever they bind them."""
    stored = storage_key(block) if block.known_layout else None
    return block.name, block.kind, block.language, block.dimensions, block.declared, stored


def _resource_identity(resource: Resource) -> Hashable:
    return resource.name, resource.type_name, resource.dimensions, resource.set, resource.binding


def merged(shaders: Sequence[Shader]) -> Shader:
    """One shader with the declarations of all. What they declare alike comes once."""
    if len(shaders) == 1:
        return shaders[0]
    structs, ambiguous = _merged_structs(shaders)
    unreadable = {(u.kind, u.name, str(u.error)): u for each in shaders for u in each.unreadable}
    lost = {each.name for each in unreadable.values() if each.kind == "block"}
    blocks: dict[Hashable, Block] = {}
    for block in (block for each in shaders for block in each.blocks.values()):
        if block.name not in lost:
            key = block_identity(block)
            blocks[key] = _joined(blocks[key], block) if key in blocks else block
    resources = {_resource_identity(r): r for each in shaders for r in each.resources}
    block_positions = {key: at for at, key in enumerate(blocks)}
    resource_positions = {key: at for at, key in enumerate(resources)}
    entry_points = (
        replace(
            entry,
            used_blocks=_moved(
                entry.used_blocks, each.blocks.values(), block_identity, block_positions
            ),
            used_resources=_moved(
                entry.used_resources, each.resources, _resource_identity, resource_positions
            ),
            samplings=None,
            accesses=None,
        )
        for each in shaders
        for entry in each.entry_points
    )
    diagnostics = Diagnostics()
    for found in (found for each in shaders for found in each.diagnostics):
        diagnostics.add(found)
    assumptions = {(a.warning.code, a.choices): a for each in shaders for a in each.assumptions}
    return replace(
        next((each for each in shaders if each.blocks), shaders[0]),
        blocks=Blocks(blocks.values()),
        resources=tuple(resources.values()),
        entry_points=tuple(entry_points),
        constants=tuple({(c.name, c.id): c for each in shaders for c in each.constants}.values()),
        structs=structs,
        includes=tuple(dict.fromkeys(path for each in shaders for path in each.includes)),
        diagnostics=tuple(diagnostics),
        assumptions=tuple(assumptions.values()),
        unreadable=(*unreadable.values(), *ambiguous),
    )


def _joined(first: Block, other: Block) -> Block:
    """One block for two that are declared alike. It has no binding unless they agree on one."""
    if (first.set, first.binding, first.register) != (other.set, other.binding, other.register):
        first = replace(first, set=None, binding=None, is_binding_assumed=False)
    used = None
    if first.used_members is not None and other.used_members is not None:
        used = first.used_members | other.used_members
    access = first.access if first.access == other.access else "read_write"
    return replace(first, used_members=used, access=access)


def _moved(
    used: frozenset[int] | None,
    own: Iterable[_Bound],
    identity: Callable[[_Bound], Hashable],
    positions: dict[Hashable, int],
) -> frozenset[int] | None:
    """Positions among one program's blocks or resources, as positions among the file's."""
    keys = (identity(each) for at, each in enumerate(own) if used is None or at in used)
    return frozenset(positions[key] for key in keys if key in positions)


def _merged_structs(shaders: Sequence[Shader]) -> tuple[dict[str, NamedStruct], list[Unreadable]]:
    """The structs that have one definition, and an error for each that has several."""
    structs: dict[str, NamedStruct] = {}
    ambiguous: dict[str, Unreadable] = {}
    for name, struct in (item for each in shaders for item in each.structs.items()):
        if structs.setdefault(name, struct).type != struct.type:
            message = f"the programs in this file define `{name}` in different ways"
            span, hint = struct.declaration.span, "choose one program with `--entry`"
            error = Diagnostic("error", codes.AMBIGUOUS_STRUCT, message, span, help=hint)
            ambiguous[name] = Unreadable("struct", name, error)
    settled = {name: each for name, each in structs.items() if name not in ambiguous}
    return settled, list(ambiguous.values())


def _material_conflicts(
    programs: Sequence[Program], shaders: Sequence[Shader]
) -> Iterator[Diagnostic]:
    """A warning for each pass whose material buffer is not that of its subshader's first."""
    firsts: dict[int, Block] = {}
    for program, shader in zip(programs, shaders, strict=True):
        block = next((b for b in shader.blocks.values() if b.name == _MATERIAL_BUFFER), None)
        if program.subshader is None or block is None:
            continue
        first = firsts.setdefault(program.subshader, block)
        if block_identity(first) != block_identity(block) and first.span:
            related = Related("the earlier pass declares it at", first.span)
            yield Diagnostic(
                "warning",
                codes.MATERIAL_BUFFER_DIFFERS,
                f"`{_MATERIAL_BUFFER}` differs between passes: in {program.name}, "
                + block_difference(first, block),
                block.span,
                (str(related), "Unity's SRP Batcher fills one material buffer for all passes"),
                "declare it once, in `HLSLINCLUDE` or in a file that each pass includes",
                related=(related,),
            )
