"""wgpu's `VertexBufferLayout` literals in a crate, with their attributes worked out.

A layout belongs to the type whose `impl` returns it, or else to the type whose size is its stride
or whose fields give its offsets.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence, Set
from typing import TYPE_CHECKING

from shaderlayout.diagnostics import Error, Span
from shaderlayout.hosts.rust import syntax
from shaderlayout.hosts.rust.constants import Constants
from shaderlayout.hosts.rust.memory import Memory
from shaderlayout.hosts.rust.modules import Item, Scope
from shaderlayout.hosts.rust.refusals import unsettled
from shaderlayout.hosts.rust.resolved import Context, Named, Primitive, RustType, Unknown, Value
from shaderlayout.hosts.rust.syntax import File, child, identifier, parts
from shaderlayout.rules.engine import compute_layout
from shaderlayout.rules.rule_sets import C
from shaderlayout.shader.attribute_tables import AttributeTable, InputKey, NamedFiles, TableEntry
from shaderlayout.shader.vertex_formats import WEBGPU_FORMATS, VertexFormat

if TYPE_CHECKING:
    from tree_sitter import Node

_LAYOUT = "VertexBufferLayout"
_FORMATS = {format.wgpu: format for format in WEBGPU_FORMATS.values()}
_INTEGER = Primitive("u64")
_VEC_MACRO = re.compile(rb"\bvec!(?=\s*\[)")
_PATHS = ("identifier", *syntax.SCOPED_NAMES)
_STEPS_PER_INSTANCE = {"Vertex": False, "Instance": True}
_LIST = re.compile(r"&\[([^\[\];]*)\]")
_ASSOCIATED_ITEM = re.compile(r"(?:Some\()?(?:\w+::)*(\w+::\w+)(?:\(\))?\)?")
_CONVERSIONS = ("to_vec", "into", "as_slice", "as_ref", "clone", "to_owned")


def attribute_tables(memory: Memory, type: RustType | None, module: Scope) -> list[AttributeTable]:
    """The tables of a type in its crate, and those of its file that belong to no type.

    With no `type`, they are all those of the file.
    """
    files = {each.file.path: each for each in reversed([module, *module.crate.modules])}
    found = [
        (table, owner, scope.file is module.file)
        for scope in files.values()
        if _LAYOUT in scope.file.source.text
        for table, owner in _TableReader(memory).tables(scope)
    ]
    keys = [frozenset(entry.key for entry in table.entries) for table, _, _ in found]
    texts = [scope.file.source.text for scope in files.values()]
    known: dict[str, set[InputKey]] = {}
    for (table, owner, _), own_keys in zip(found, keys, strict=True):
        if not table.problem:
            known.setdefault(_item_name(table, owner), set()).update(own_keys)
    return [
        _with_listed_buffers(table, _item_name(table, owner), known, texts)._replace(
            is_own=owner is not None,
            other_keys=frozenset().union(*(each for each in keys if each.isdisjoint(own_keys))),
        )
        for (table, owner, is_in_file), own_keys in zip(found, keys, strict=True)
        if (is_in_file if None in (owner, type) else owner == type)
    ]


def _item_name(table: AttributeTable, owner: RustType | None) -> str:
    """How other code refers to a table in its type's `impl`, such as `Vertex::layout`."""
    return f"{owner.item.name}::{table.name}" if isinstance(owner, Named) else ""


def _with_listed_buffers(
    table: AttributeTable, name: str, known: Mapping[str, Set[InputKey]], texts: Sequence[str]
) -> AttributeTable:
    """A table with the shaders that its users name, if each use is in a list of `known` tables.

    Such a list, as in `&[Vertex::layout(), Instance::layout()]`, is all of a pipeline's buffers.
    """
    use = re.compile(rf"\b{re.escape(name)}\b")
    users = "\n".join(each for each in texts if name and use.search(each))
    lists = [each for each in _LIST.findall(users) if use.search(each)]
    items = [
        _ASSOCIATED_ITEM.fullmatch(it) for each in lists for it in re.findall(r"[^\s,]+", each)
    ]
    names = {each[1] for each in items if each}
    if len(lists) != len(use.findall(users)) or not all(items) or not names <= known.keys():
        return table
    keys = frozenset(key for each in names - {name} for key in known[each])
    return table._replace(whole_for=NamedFiles.of(users), listed_keys=keys)


def _last_name(node: Node) -> str:
    return syntax.text(node).partition("<")[0].strip(":").rpartition("::")[2].strip()


def _struct_literals(node: Node, name: str) -> Iterator[Node]:
    waiting = [node]
    while waiting:
        node = waiting.pop()
        if node.type == "struct_expression" and _last_name(child(node, "name")) == name:
            yield node
        elif name.encode() in (node.text or b""):
            waiting += reversed(node.named_children)


def _enclosing(node: Node, *types: str) -> Node | None:
    outer = node.parent
    while outer and outer.type not in types:
        outer = outer.parent
    return outer


class _TableReader(Constants):
    """Adds what tables use to constant expressions: wgpu's own types, `offset_of!` and locals.

    `_measured` collects the structs whose size or fields the current table asks for.
    """

    def __init__(self, memory: Memory) -> None:
        super().__init__(memory.evaluator)
        self._memory = memory
        self._measured: list[RustType] = []

    def tables(self, module: Scope) -> Iterator[tuple[AttributeTable, RustType | None]]:
        """Each table of a file that the configuration may have, with the type it belongs to."""
        own = module.file
        # Without `vec!`, what follows it parses as an array, and every position stays.
        data = _VEC_MACRO.sub(b"    ", own.source.text.encode(errors="replace"))
        file = File(own.path, own.source, data)
        for node in _struct_literals(file.root, _LAYOUT):
            place = own.root.descendant_for_byte_range(node.start_byte, node.start_byte + 1)
            scope = module.scope_at(place or own.root)
            if not self._evaluator.configuration.may_hold(scope.conditions):
                continue
            context = Context(scope, file, {})
            if impl := _enclosing(node, "impl_item"):
                context = context.binding(
                    {"Self": self._evaluator.type(child(impl, "type"), context)}
                )
            self._measured = []
            table = self._table(node, context)
            yield table, self._returning_type(node, context) or next(iter(self._measured), None)

    def _returning_type(self, node: Node, context: Context) -> RustType | None:
        """The plain struct whose `impl` has a function or a constant for just this layout."""
        item, type = _enclosing(node, "function_item", "const_item"), context.bindings.get("Self")
        result = item and (
            item.child_by_field_name("return_type") or item.child_by_field_name("type")
        )
        if not (result and isinstance(type, Named) and _last_name(result) == _LAYOUT):
            return None
        try:
            return type if len(self._memory.stored(type).declaration.members) else None
        except Error:
            return None

    def _table(self, node: Node, context: Context) -> AttributeTable:
        item = _enclosing(node, "const_item", "static_item", "function_item") or node
        name = identifier(child(item, "name"))
        table = AttributeTable("webgpu", name, self._span(child(node, "name"), context))
        try:
            stride = self._field(node, "array_stride", context)
            table = table._replace(
                stride=self._number(stride, context), stride_span=self._span(stride, context)
            )
            entries = self._entries(self._field(node, "attributes", context), context)
            step = self._steps_per_instance(node, context)
            return table._replace(entries=tuple(it._replace(per_instance=step) for it in entries))
        except Error as error:
            return table._replace(problem=error.diagnostic.message)

    def _steps_per_instance(self, layout: Node, context: Context) -> bool | None:
        try:
            return _STEPS_PER_INSTANCE.get(_last_name(self._field(layout, "step_mode", context)))
        except Error:
            return None

    def _span(self, node: Node, context: Context) -> Span:
        return context.file.span(node) or Span(context.file.source.path)

    def _field(self, literal: Node, name: str, context: Context) -> Node:
        if literal.has_error:
            raise unsettled("it has a syntax error", None)
        for each in parts(child(literal, "body")):
            if each.type == "shorthand_field_initializer" and syntax.text(each) == name:
                return parts(each)[0]
            if each.type == "field_initializer" and identifier(child(each, "field")) == name:
                return child(each, "value")
        raise unsettled(f"`{name}` is not written out", None)

    def _literal(self, node: Node, context: Context) -> tuple[Node, Context]:
        """What an expression stands for, behind references, conversions and names."""
        for _ in range(32):
            method = child(node, "function")
            if node.type == "reference_expression":
                node = child(node, "value")
            elif (
                node.type in ("parenthesized_expression", "const_block", "block")
                and len(parts(node)) == 1
            ):
                node = parts(node)[0]
            elif (
                node.type == "call_expression"
                and identifier(child(method, "field")) in _CONVERSIONS
            ):
                node = child(method, "value")
            elif node.type == "index_expression" and syntax.text(parts(node)[-1]) == "..":
                node = parts(node)[0]
            elif node.type not in _PATHS or _last_name(node) in _FORMATS:
                break
            elif local := _local_value(node):
                node = local
            else:
                item, context = self._item(node, context)
                node = child(item.node, "value")
        return node, context

    def _entries(self, node: Node, context: Context) -> Iterator[TableEntry]:
        node, context = self._literal(node, context)
        if (
            node.type == "macro_invocation"
            and _last_name(child(node, "macro")) == "vertex_attr_array"
        ):
            yield from self._macro_entries(parts(node)[-1], context)
        elif node.type == "array_expression" and not node.child_by_field_name("length"):
            for element in parts(node):
                if self._evaluator.exists(element, context):
                    yield self._entry(*self._literal(element, context))
        else:
            raise _not_literal(node)

    def _entry(self, node: Node, context: Context) -> TableEntry:
        if node.type != "struct_expression":
            raise _not_literal(node)
        return TableEntry(
            self._number(self._field(node, "shader_location", context), context),
            self._format(self._field(node, "format", context), context),
            self._number(self._field(node, "offset", context), context),
            self._span(child(node, "name"), context),
        )

    def _macro_entries(self, tree: Node, context: Context) -> Iterator[TableEntry]:
        """`vertex_attr_array![0 => Float32x3, ...]`, in which each attribute follows the last."""
        tokens = [each for each in tree.children[1:-1] if not each.is_extra]
        offset = start = 0
        for at, arrow in enumerate(tokens[:-1]):
            if arrow.type == "=>":
                location = self._parsed(" ".join(map(syntax.text, tokens[start:at])), context)
                format = self._format(tokens[at + 1], context)
                yield TableEntry(location, format, offset, self._span(tokens[start], context))
                offset, start = offset + format.size, at + 3

    def _parsed(self, expression: str, context: Context) -> int:
        """The value of an expression inside a macro call, which has no syntax tree of its own."""
        parsed = syntax.parse_type(f"[u8; {expression}]")
        if parsed is None:
            raise unsettled(f"cannot work out the value of `{expression}`", None)
        file, array = parsed
        return self._number(child(array, "length"), context._replace(file=file))

    def _format(self, node: Node, context: Context) -> VertexFormat:
        node, _ = self._literal(node, context)
        if format := _FORMATS.get(_last_name(node)):
            return format
        raise _not_literal(node)

    def _number(self, node: Node, context: Context) -> int:
        return self.typed(node, context, _INTEGER).number

    def typed(self, node: Node, context: Context, type: RustType) -> Value:
        """wgpu's source is not at hand, and every type of its that a number has is an integer."""
        return super().typed(node, context, _INTEGER if isinstance(type, Unknown) else type)

    def _result(
        self, item: Item, context: Context, body_field: str, type_field: str
    ) -> Value | None:
        """As the base class's, but not from its cache, so that each use notes what it measures."""
        body, type = map(item.node.child_by_field_name, (body_field, type_field))
        return body and type and self.typed(body, context, self._evaluator.type(type, context))

    def _unchecked(self, node: Node, context: Context, expected: str | None) -> Value | None:
        function = child(node, "function")
        if node.type == "type_cast_expression":
            return Value(self._value(child(node, "value"), context, None).number, expected)
        if node.type == "macro_invocation" and _last_name(child(node, "macro")) == "offset_of":
            return Value(self._offset_of(syntax.text(parts(node)[-1])[1:-1], context), expected)
        if node.type == "identifier" and (local := _local_value(node)):
            return self._value(local, context, expected)
        if node.type == "call_expression" and identifier(child(function, "field")) == "size":
            return Value(self._format(child(function, "value"), context).size, expected)
        if node.type == "call_expression" and _last_name(function) == "size_of":
            types = parts(function.child_by_field_name("type_arguments"))
            if len(types) == 1:
                type = self._evaluator.type(types[0], context)
                if isinstance(type, Named) and not type.item.scope.crate.is_stand_in:
                    self._measured.append(type)
                return Value(self._evaluator.measure(type)[0], expected)
        return super()._unchecked(node, context, expected)

    def _offset_of(self, arguments: str, context: Context) -> int:
        spelling, _, path = arguments.strip().rstrip(",").rpartition(",")
        parsed = syntax.parse_type(spelling)
        if parsed is None:
            raise unsettled(f"cannot work out `offset_of!({arguments})`", None)
        type = self._evaluator.type(parsed[1], context._replace(file=parsed[0]))
        self._measured.insert(0, type)
        return compute_layout(self._memory.stored(type).type, C).locate(path.strip()).offset


def _local_value(name: Node) -> Node | None:
    """The value of the `let` that a name refers to, unless that is mutable."""
    inner = name
    while name.type == "identifier" and (block := _enclosing(inner, "block")):
        for each in reversed(parts(block)):
            is_let = each.type == "let_declaration" and each.end_byte <= name.start_byte
            if is_let and syntax.text(child(each, "pattern")) == syntax.text(name):
                if any(part.type == "mutable_specifier" for part in each.children):
                    raise unsettled(f"`{syntax.text(name)}` is built at run time", None)
                return each.child_by_field_name("value")
        inner = block
    return None


def _not_literal(node: Node) -> Error:
    return unsettled(f"`{syntax.one_line(node)[:80]}` is not a literal", None)
