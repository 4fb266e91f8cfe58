"""A struct of a shader as a block of its own, which can be shown, generated, checked and packed.

A struct has no layout until something decides one. That is the blocks that hold it, if there are
any. Otherwise it is the rule set that the user chose, or the language's only one.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from shaderlayout.diagnostics import NotFoundError, Span, codes
from shaderlayout.diagnostics.wording import choices_hint, listed
from shaderlayout.rules.rule_sets import Rules
from shaderlayout.shader.block import Block
from shaderlayout.shader.languages import LANGUAGES
from shaderlayout.shader.members import MemberInfo
from shaderlayout.shader.shader import Blocks, Shader
from shaderlayout.types.declared import peel_arrays
from shaderlayout.types.interning import replace_fields
from shaderlayout.types.layouts import StructLayout
from shaderlayout.types.walk import placement_key


class StructUse(NamedTuple):
    """A place where a block holds a struct. `path` names it, as in `Scene.lights`."""

    path: str
    block: Block
    node: MemberInfo

    @property
    def stride(self) -> int | None:
        """The distance between the structs here, if this is an array of more than one."""
        levels = self.node.levels
        if self.block.reached_by and not (levels or self.node.parent):
            return self.block.pointer_stride
        return levels[-1].stride if any(level.length != 1 for level in levels) else None


def struct_block(shader: Shader, name: str, rules: Rules | None = None) -> Block:
    """The struct with this name or path. `rules` lay it out if no block holds it."""
    if use := find_use(shader, name):
        return _used_struct(shader, use)
    if name in shader.structs:
        return _unused_struct(shader, name, rules or rules_for_structs(shader))
    shader.require("struct", name)
    used = (
        use.node.declaration.type_name for use in struct_uses(shader.blocks) if _is_named(use.node)
    )
    hint = choices_hint(name, dict.fromkeys([*shader.blocks, *shader.structs, *used]))
    message, notes = f"there is no block or struct `{name}`", shader.blocks.naming_notes()
    raise NotFoundError(codes.UNKNOWN_BLOCK, message, Span(shader.path), notes=notes, help=hint)


def with_structs_as_blocks(shader: Shader) -> Shader:
    """A header with a block for each of its structs, provided that a rule set is known."""
    rules = rules_for_structs(shader)
    if rules is None:
        return shader
    blocks = Blocks(_unused_struct(shader, name, rules) for name in shader.structs)
    return replace(shader, blocks=blocks)


def rules_for_structs(shader: Shader) -> Rules | None:
    """The rule set for the structs that no block holds, if the user or the language gives one."""
    return shader.chosen_rules or LANGUAGES[shader.language].only_rules


def find_use(shader: Shader, name: str) -> StructUse | None:
    """The use that decides the layout of the struct with this name or path, if a block holds it.

    Raises an `Error` if its uses differ in where they put its data, or in their strides.
    """
    distinct: dict[object, StructUse] = {}
    for use in shader.blocks.struct_uses.get(name, ()):
        node = use.node
        if name in (use.path, f"{use.block.instance}.{node.path}"):
            return use
        is_member = name == node.path and name not in shader.structs
        if is_member or name in (node.declaration.type_name, str(node.element.bare)):
            key = placement_key(node.element)
            earlier = distinct.setdefault(key, use)
            if use.stride and earlier.stride not in (None, use.stride):
                distinct[key, use.stride] = use
            elif use.stride:
                distinct[key] = use
    if len(distinct) > 1:
        raise NotFoundError(
            codes.AMBIGUOUS_STRUCT,
            f"`{name}` has {len(distinct)} layouts in this shader",
            Span(shader.path),
            help=f"name one use of it: {listed((use.path for use in distinct.values()), 'or')}",
        )
    return next(iter(distinct.values()), None)


def uses_by_name(blocks: Blocks) -> dict[str, list[StructUse]]:
    """Every use of a struct, under its paths and its type's names."""
    found: dict[str, list[StructUse]] = {}
    for use in struct_uses(blocks):
        node = use.node
        paths = (use.path, f"{use.block.instance}.{node.path}", node.path)
        for name in {*paths, node.declaration.type_name, str(node.element.bare)}:
            found.setdefault(name, []).append(use)
    return found


def struct_uses(blocks: Blocks) -> Iterator[StructUse]:
    """Every place where a block with a known layout is, or holds, a struct."""
    for key, block in blocks.items():
        for node in block.root.struct_uses() if block.known_layout else ():
            yield StructUse(f"{key}.{node.path}" if node.parent else key, block, node)


def _is_named(node: MemberInfo) -> bool:
    return isinstance(node.element, StructLayout) and bool(node.element.name)


def _used_struct(shader: Shader, use: StructUse) -> Block:
    """A struct as a block. From an array it takes a whole stride, so that copies of it line up."""
    node, derivation = use.node, use.node.derivation
    layout = node.element
    if use.stride and use.stride > layout.size:
        layout = replace_fields(layout, size=use.stride)
    definition = shader.structs.get(node.declaration.type_name)
    return Block(
        name=node.declaration.type_name,
        kind="struct",
        language=shader.language,
        api=shader.api,
        rules=use.block.rules,
        declared=definition.type if definition else layout.bare,
        major=derivation.major if derivation else use.block.major,
        declaration=node.declaration._replace(
            span=(definition or node).declaration.span,
            specialized=False,
            depends_on=(definition or use.block).declaration.depends_on,
        ),
        derivation=derivation and derivation._replace(type=peel_arrays(derivation.type)[0]),
        known_layout=layout,
    )


def _unused_struct(shader: Shader, name: str, rules: Rules | None) -> Block:
    """A struct that no block holds, as a block that is laid out under `rules`."""
    type, declaration, _ = shader.structs[name]
    if rules is None:
        raise NotFoundError(
            codes.UNUSED_STRUCT,
            f"no block with a known layout holds `{name}`, so nothing decides its layout",
            declaration.span,
            help="choose a rule set with `--rules`, such as `std430`",
        )
    declared = Block(
        name=name,
        kind="struct",
        language=shader.language,
        api=shader.api,
        rules=None,
        declared=type,
        declaration=declaration,
        derivation=None,
        known_layout=None,
    )
    return declared.with_rules(rules)
