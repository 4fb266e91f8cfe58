"""A crate's modules and blocks, and the items in them. Each is indexed when it is first needed."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from shaderlayout.diagnostics import Span
from shaderlayout.hosts.rust import syntax
from shaderlayout.hosts.rust.cargo import Package
from shaderlayout.hosts.rust.configurations import Condition, Conditions
from shaderlayout.hosts.rust.expansion import bitflags_as_structs, included_path
from shaderlayout.hosts.rust.paths import stated_path
from shaderlayout.hosts.rust.syntax import Attribute, File, Meta, child, identifier, parts

if TYPE_CHECKING:
    from tree_sitter import Node

DATA_TYPES = ("struct_item", "union_item", "enum_item")
TYPE_NAMESPACE = (*DATA_TYPES, "type_item", "trait_item", "mod_item", "extern_crate_declaration")
VALUE_NAMESPACE = ("const_item", "static_item", "function_item")


class Crate:
    """`load` parses a file. A crate that stands in for a known one has no path and no package.

    `is_detached` marks a file of a package that none of the package's crates is seen to use.
    """

    def __init__(
        self,
        name: str,
        file: File,
        load: Callable[[str], File | None],
        package: Package | None = None,
        edition: str = "2021",
        is_detached: bool = False,
    ) -> None:
        self.name = name
        self.load = load
        self.package = package
        self.edition = edition
        self.is_detached = is_detached
        self.is_stand_in = not file.path
        self.package_name = package.name if package else name if self.is_stand_in else ""
        folder = os.path.dirname(file.path)
        self.root = Scope(self, None, (), file, file.root, Folders(folder, folder))

    @cached_property
    def modules(self) -> list[Scope]:
        return list(self.root.descendants())

    def conditions(self, predicates: Iterable[Meta], span: Span | None) -> Conditions:
        return tuple(Condition(each, self.package_name, span) for each in predicates)

    def cfg_conditions(self, attributes: Iterable[Attribute], file: File) -> Conditions:
        """The conditions that the `cfg` attributes among these set."""
        found: Conditions = ()
        for meta, predicates, node in attributes:
            if meta.path == "cfg":
                unless = (Meta("not", (each,)) for each in predicates)
                tests = [Meta("any", (*unless, *meta.arguments))] if predicates else meta.arguments
                found += self.conditions(tests, file.span(node))
        return found


class Folders(NamedTuple):
    """Where the files of a module's children are: by their names, and by a `#[path]`."""

    by_name: str
    by_path: str


class Item:
    """A declaration. For one name of a `use`, `imported` is its path; a glob's name is `*`."""

    def __init__(
        self, scope: Scope, file: File, node: Node, name: str, imported: tuple[str, ...] = ()
    ) -> None:
        self.scope = scope
        self.file = file
        self.node = node
        self.kind = node.type
        self.name = name
        self.imported = imported
        self.expanded_from: Item | None = None

    @property
    def span(self) -> Span | None:
        return self.file.span(child(self.node, "name"))

    @property
    def path(self) -> tuple[str, ...]:
        """Its name from the crate's root, through modules and functions."""
        return (*self.scope.path, self.name)

    @cached_property
    def attributes(self) -> list[Attribute]:
        parent = self.node.parent
        is_statement = parent is not None and parent.type == "expression_statement"
        return syntax.outer_attributes(parent if parent and is_statement else self.node)

    @cached_property
    def conditions(self) -> Conditions:
        inherited = self.expanded_from.conditions if self.expanded_from else ()
        return inherited + self.scope.crate.cfg_conditions(self.attributes, self.file)

    def is_visible_from(self, viewer: Scope | None) -> bool:
        """Whether code in a scope may use it. `None` stands for another crate."""
        modifier = next((n for n in self.node.children if n.type == "visibility_modifier"), None)
        limit = self.scope.module
        if modifier is not None:
            if not parts(modifier):
                return True
            path = syntax.path_of(parts(modifier)[0]) or ()
            if path[:1] in (("self",), ("super",)):
                for _ in range(path.count("super")):
                    limit = limit.parent.module if limit.parent else limit
            else:
                depth = len(path) - path.count("crate")
                modules = [each for each in limit.ancestors if each.is_module][::-1]
                limit = modules[min(depth, len(modules) - 1)]
        return viewer is not None and limit in viewer.ancestors

    @cached_property
    def bodies(self) -> list[tuple[Scope | None, Conditions]]:
        """A `mod`'s body for each `path` that it may have. It is `None` if the file is missing."""
        crate, found = self.scope.crate, []
        otherwise: Conditions = ()
        for meta, predicates, node in self.attributes:
            if meta.path == "path" and meta.value is not None:
                span = self.file.span(node)
                found.append(self._body(meta.value, otherwise + crate.conditions(predicates, span)))
                if not predicates:
                    return found
                otherwise += crate.conditions([Meta("not", (Meta("all", predicates),))], span)
        return [*found, self._body(None, otherwise)]

    def _body(self, path: str | None, conditions: Conditions) -> tuple[Scope | None, Conditions]:
        scope, folders = self.scope, self.scope.folders
        folder = os.path.join(folders.by_name, self.name)
        stated = None if path is None else stated_path(folders.by_path, path)
        if body := self.node.child_by_field_name("body"):
            file, folders = self.file, Folders(stated or folder, stated or folder)
        else:
            paths = [stated] if stated else [f"{folder}.rs", os.path.join(folder, "mod.rs")]
            loaded = next(filter(None, map(scope.crate.load, paths)), None)
            if loaded is None or any(each.file is loaded for each in scope.ancestors):
                return None, conditions
            home = os.path.dirname(loaded.path)
            file, body, folders = loaded, loaded.root, Folders(home if stated else folder, home)
        conditions += scope.crate.cfg_conditions(syntax.inner_attributes(body), file)
        module = Scope(scope.crate, scope, (self.name,), file, body, folders, self)
        module.conditions += self.conditions + conditions
        return module, conditions


class Index:
    """The items of one scope. `unexpanded` has macro calls and text that does not parse."""

    def __init__(self) -> None:
        self.named: defaultdict[str, list[Item]] = defaultdict(list)
        self.modules: list[Item] = []
        self.impls: list[Item] = []
        self.macros: list[Item] = []
        self.unexpanded: list[Item] = []
        self.expanded_types: list[Item] = []


class Scope:
    """A module or a block. `conditions` are all those under which it exists."""

    def __init__(
        self,
        crate: Crate,
        parent: Scope | None,
        names: tuple[str, ...],
        file: File,
        node: Node,
        folders: Folders,
        declaration: Item | None = None,
    ) -> None:
        self.crate = crate
        self.parent = parent
        self.path: tuple[str, ...] = (*parent.path, *names) if parent else names
        self.file = file
        self.node = node
        self.folders = folders
        self.declaration = declaration
        self.is_module = parent is None or declaration is not None
        self.module: Scope = parent.module if parent and not self.is_module else self
        self.ancestors: tuple[Scope, ...] = (self, *parent.ancestors) if parent else (self,)
        self.conditions: Conditions = parent.conditions if parent else ()
        self._blocks: dict[int, Scope] = {}

    @cached_property
    def index(self) -> Index:
        index = Index()
        self._add_all(index, self.file, self.node, ())
        return index

    def _add_all(self, index: Index, file: File, body: Node, calls: tuple[Item, ...]) -> None:
        for node in body.named_children:
            if node.type == "expression_statement" and node.named_child_count:
                node = node.named_children[0]
            for item in self._items(file, node):
                item.expanded_from = calls[-1] if calls else None
                self._add(index, item, calls)
            if node.has_error and node.type not in ("mod_item", "macro_invocation"):
                index.unexpanded.append(Item(self, file, node, ""))

    def _items(self, file: File, node: Node) -> Iterator[Item]:
        if node.type == "use_declaration":
            for name, path in _imports(child(node, "argument"), ()):
                yield Item(self, file, node, name, path)
        elif node.type in (*TYPE_NAMESPACE, *VALUE_NAMESPACE, "macro_definition"):
            name_node = node.child_by_field_name("alias") or child(node, "name")
            yield Item(self, file, node, identifier(name_node))
        elif node.type == "macro_invocation":
            yield Item(self, file, node, syntax.text(child(node, "macro")).rpartition("::")[2])
        elif node.type == "impl_item":
            yield Item(self, file, node, "")

    def _add(self, index: Index, item: Item, calls: tuple[Item, ...]) -> None:
        if item.kind == "impl_item":
            index.impls.append(item)
        elif item.kind == "macro_definition":
            index.macros.append(item)
        elif item.kind != "macro_invocation":
            index.named[item.name].append(item)
            if item.kind == "mod_item":
                index.modules.append(item)
            elif calls and item.kind in (*DATA_TYPES, "type_item"):
                index.expanded_types.append(item)
        elif (file := self._expansion(item)) and all(call.file is not file for call in calls):
            self._add_all(index, file, file.root, (*calls, item))
        else:
            index.unexpanded.append(item)

    def _expansion(self, call: Item) -> File | None:
        if call.name == "bitflags":
            return bitflags_as_structs(call.file, call.node)
        path = included_path(call.file, call.node) if call.name == "include" else None
        return self.crate.load(path) if path else None

    def descendants(self, follows: Callable[[Item], bool] = lambda _: True) -> Iterator[Scope]:
        """This module and those inside it, through the `mod` items that `follows` accepts."""
        pending, seen = [self], set()
        while pending:
            module = pending.pop()
            yield module
            for item in filter(follows, reversed(module.index.modules)):
                for body, _ in item.bodies:
                    if body and (item.node.id, body.node.id) not in seen:
                        seen.add((item.node.id, body.node.id))
                        pending.append(body)

    @cached_property
    def types_in_file(self) -> list[Item]:
        """The types that the file of this module declares, in inline modules and functions too."""
        found = [item for node in self.file.type_declarations() for item in self._items_at(node)]
        inline = self.descendants(lambda item: item.node.child_by_field_name("body") is not None)
        return found + [item for module in inline for item in module.index.expanded_types]

    def _items_at(self, node: Node) -> list[Item]:
        return self.scope_at(node)._declared_at(node)

    def scope_at(self, node: Node) -> Scope:
        """The innermost module or block around a node of this module's file."""
        chain = []
        outer = node.parent
        while outer is not None and outer.parent is not None:
            chain.append(outer)
            outer = outer.parent
        scope = self
        owners: list[Node] = []
        for outer in reversed(chain):
            if outer.type == "mod_item" and (declared := scope._declared_at(outer)):
                scope, owners = declared[0].bodies[0][0] or scope, []
            elif outer.type == "block":
                scope, owners = scope._block(outer, owners), []
            else:
                owners.append(outer)
        return scope

    def _declared_at(self, node: Node) -> list[Item]:
        namesakes = self.index.named.get(identifier(child(node, "name")), ())
        return [item for item in namesakes if item.node == node]

    def _block(self, node: Node, owners: list[Node]) -> Scope:
        """`owners` are the nodes between this scope and the block, such as a function."""
        if node.id not in self._blocks:
            names = tuple(filter(None, map(_owner_name, owners)))
            block = Scope(self.crate, self, names, self.file, node, self.folders)
            for owner in (*owners, node):
                attributes = syntax.outer_attributes(owner)
                block.conditions += self.crate.cfg_conditions(attributes, self.file)
            self._blocks[node.id] = block
        return self._blocks[node.id]


def _owner_name(node: Node) -> str:
    if node.type == "impl_item":
        return syntax.text(child(node, "type")).partition("<")[0].rpartition("::")[2]
    return identifier(child(node, "name")) if node.type in (*VALUE_NAMESPACE, "trait_item") else ""


def _imports(tree: Node, prefix: tuple[str, ...]) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each name that a `use` tree brings in, with its path."""

    def extended(node: Node | None) -> tuple[str, ...]:
        path = (syntax.path_of(node) or ("?",)) if node else ()
        return prefix if prefix and path == ("self",) else prefix + path

    if tree.type == "use_list":
        for each in parts(tree):
            yield from _imports(each, prefix)
    elif tree.type == "scoped_use_list":
        start = extended(tree.child_by_field_name("path")) or ("::",)
        yield from _imports(child(tree, "list"), start)
    elif tree.type == "use_wildcard":
        yield "*", extended(next(iter(parts(tree)), None)) or ("crate",)
    elif tree.type == "use_as_clause":
        yield identifier(child(tree, "alias")), extended(child(tree, "path"))
    else:
        yield extended(tree)[-1], extended(tree)
