"""A tree of shaders as a module for each folder, in which names need only differ from its own.

Each module is planned as a file of its own would be. A struct that several folders take from one
header stays one type: the first module declares it, and the others have an alias. Structs that
merely happen to be alike stay apart, so that a change in one folder renames nothing in another.
"""

import os
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import NamedTuple

from shaderlayout.codegen.inputs import Input, distinct_uses
from shaderlayout.codegen.names import UniqueNames
from shaderlayout.codegen.plan.dialect import Dialect
from shaderlayout.codegen.plan.document import Document, Planners, wrapper_member
from shaderlayout.codegen.plan.types import TargetStruct, peel
from shaderlayout.codegen.text import spaced
from shaderlayout.types.declared import Type

Path = tuple[str, ...]
# How the module at the first path spells a name from the module at the second.
Qualifier = Callable[[Path, Path, str], str]


class Module(NamedTuple):
    """One folder's declarations. `path` has the names of the modules that lead to it."""

    path: Path
    inputs: Sequence[Input]
    document: Document


def plan_modules(
    inputs: Sequence[Input],
    dialect: Dialect,
    *,
    prefix: str | None = None,
    case: Callable[[str], str] = str,
    qualify: Qualifier | None = None,
) -> list[Module]:
    """The root module, and then those of the inputs' folders, each before those inside it.

    prefix   for a language with no namespaces: every name starts with it and the module's path.
    case     spells a folder's name as the language would.
    qualify  refers to another module's struct. Without it, each module has a copy.
    """
    by_folder: defaultdict[Path, list[Input]] = defaultdict(list)
    for each in inputs:
        by_folder[each.folder].append(each)
    children: defaultdict[Path, set[str]] = defaultdict(set)
    for folder in by_folder:
        for depth, name in enumerate(folder):
            children[folder[:depth]].add(name)
    naming, planners = dialect.naming, Planners()
    only_scope = UniqueNames(naming.top_level)

    def visit(folder: Path, path: Path) -> Iterator[Module]:
        scope, inner = UniqueNames(naming.top_level), sorted(children[folder])
        names = scope.claim_all(map(case, inner))
        buffers = [
            next(planners.buffers(use, [dialect], wrapper_member(use.block)))
            for use in distinct_uses(by_folder[folder])
        ]
        if prefix is None:
            document = Document(buffers, naming, scope=scope)
        else:
            start = prefix + "".join(f"{name.rstrip('_')}_" for name in path)
            document = Document(buffers, naming, prefix=start, scope=only_scope)
        yield Module(path, by_folder[folder], document)
        for child, name in zip(inner, names, strict=True):
            yield from visit((*folder, child), (*path, name))

    modules = list(visit((), ()))
    if qualify and len(modules) > 1:
        _share_structs(modules, qualify)
    return modules


def _share_structs(modules: Sequence[Module], qualify: Qualifier) -> None:
    """Give each struct that an earlier module has from the same header its origin."""
    declared: dict[Hashable, tuple[Path, str]] = {}
    for path, _, document in modules:
        files = dict(_declaring_files(document))
        origins: dict[TargetStruct, tuple[Path, str]] = {}
        for struct in document.structs:
            file = files.get(struct.declared, path) if struct.role == "struct" else None
            elements = (peel(field.shape)[0] for field in struct.fields)
            inner = (origins[each] for each in elements if isinstance(each, TargetStruct))
            own = path, document.name(struct)
            origins[struct] = declared.setdefault((struct, file, *inner), own)
            if origins[struct] != own:
                document.origins[struct] = qualify(path, *origins[struct])


def _declaring_files(document: Document) -> Iterator[tuple[Type | None, object]]:
    for buffer in document.buffers:
        for info in buffer.block.root.distinct_members:
            if (members := info.declaration.members) and (span := members[0].span):
                yield info.element.bare, os.path.realpath(span.path)


def nested(
    modules: Sequence[Module],
    contents: Callable[[Module], list[str]],
    enclose: Callable[[Path, list[str]], list[str]],
) -> list[str]:
    """The lines of a language whose modules stand inside each other. Empty ones are left out."""
    children: defaultdict[Path, list[Module]] = defaultdict(list)
    for module in modules[1:]:
        children[module.path[:-1]].append(module)

    def lines(module: Module) -> list[str]:
        body = spaced([contents(module), *map(lines, children[module.path])])
        return enclose(module.path, body) if module.path and body else body

    return lines(modules[0])
