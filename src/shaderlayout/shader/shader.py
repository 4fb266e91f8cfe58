"""A whole shader, in whatever language it came."""

from __future__ import annotations

from collections import Counter
from collections.abc import ItemsView, Iterable, Iterator, Mapping, Sequence, ValuesView
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

from shaderlayout.diagnostics import Diagnostic, NotFoundError, Span, codes
from shaderlayout.diagnostics.wording import choices_hint, listed
from shaderlayout.rules.rule_sets import Rules, find_rules
from shaderlayout.shader.assumptions import Assumption
from shaderlayout.shader.block import Block
from shaderlayout.shader.declaration import NamedStruct
from shaderlayout.shader.languages import Api
from shaderlayout.shader.specialization import Constant
from shaderlayout.shader.stages import STAGE_NAMES
from shaderlayout.shader.unreadable import Kind, Unreadable, explained, refuse
from shaderlayout.types.notebook_display import NotebookDisplay

if TYPE_CHECKING:
    from shaderlayout.shader.entry_point import EntryPoint
    from shaderlayout.shader.glsl_unit import GlslUnit
    from shaderlayout.shader.resource import Resource
    from shaderlayout.shader.root_signature import RootSignature
    from shaderlayout.shader.structs import StructUse


def block_keys(blocks: Sequence[tuple[str, str | None]]) -> list[str]:
    """The keys that `Blocks` gives to blocks with these names and instance names."""
    keys = dict.fromkeys(name for name, _ in blocks)
    if len(keys) == len(blocks) and "" not in keys:
        return list(keys)
    names = Counter(name for name, _ in blocks)
    instances = Counter(instance for _, instance in blocks)
    keys = {}
    for position, (key, instance) in enumerate(blocks):
        if not key or names[key] > 1:
            unique = instances[instance] == 1 and instance not in names
            key = instance if instance and unique else f"{key}#{position}"
        while key in keys:
            key += "#"
        keys[key] = None
    return list(keys)


def _holds(block: Block, struct: str) -> bool:
    uses = block.root.struct_uses() if block.known_layout else ()
    return any(use.declaration.type_name == struct for use in uses)


class Blocks(Mapping[str, Block]):
    """A shader's blocks by name, in their order. An instance name finds a block as well.

    Names can repeat, or be stripped. Such a block's key is its instance name if that is unique,
    and else `name#N` with its position; the bare name is refused, never answered with a guess.
    """

    def __init__(self, blocks: Iterable[Block] = (), unreadable: Iterable[Unreadable] = ()) -> None:
        blocks = list(blocks)
        keys = block_keys([(block.name, block.instance) for block in blocks])
        self._by_key = dict(zip(keys, blocks, strict=True))
        self._unreadable = {each.name: each for each in unreadable}

    def __getitem__(self, name: str) -> Block:
        if name in self._unreadable:
            refuse([self._unreadable[name]])
        if name in self._by_key:
            return self._by_key[name]
        keys = self._keys_by_name.get(name, [])
        if len(keys) == 1:
            return self._by_key[keys[0]]
        if keys:
            message = f"{len(keys)} blocks are named `{name}`"
            raise NotFoundError(codes.AMBIGUOUS_BLOCK, message, help=f"choose {listed(keys, 'or')}")
        message, notes = f"there is no block `{name}`", self.naming_notes()
        hint = choices_hint(str(name), self._by_key)
        if holders := [key for key, block in self._by_key.items() if _holds(block, name)]:
            hint = f"`{name}` is a struct; name a block that holds it: {listed(holders, 'or')}"
        raise NotFoundError(codes.UNKNOWN_BLOCK, message, notes=notes, help=hint)

    def __contains__(self, name: object) -> bool:
        return name in self._by_key or len(self._keys_by_name.get(name, ())) == 1

    def has_name(self, name: str) -> bool:
        """Whether one block, or several, has this key, name or instance name."""
        return name in self._by_key or name in self._keys_by_name or name in self._unreadable

    @cached_property
    def _keys_by_name(self) -> dict[object, list[str]]:
        keys: dict[object, list[str]] = {}
        for key, block in self._by_key.items():
            for name in {block.name, block.instance}:
                keys.setdefault(name, []).append(key)
        return keys

    @cached_property
    def struct_uses(self) -> Mapping[str, Sequence[StructUse]]:
        """The places that hold a struct, under each name that may pick them."""
        from shaderlayout.shader.structs import uses_by_name

        return uses_by_name(self)

    def naming_notes(self) -> tuple[str, ...]:
        """Notes for an error that say why a name from the source may be missing."""
        is_stripped = any(not block.name for block in self._by_key.values())
        return ("its names were stripped, as `glslc -O` does without `-g`",) if is_stripped else ()

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_key)

    def items(self) -> ItemsView[str, Block]:
        return self._by_key.items()

    def values(self) -> ValuesView[Block]:
        return self._by_key.values()

    def __len__(self) -> int:
        return len(self._by_key)

    def __repr__(self) -> str:
        return f"<Blocks {', '.join(self)}>"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Shader(NotebookDisplay):
    """A shader file as one reader read it, for the API that `api` names.

    `includes` are the other files that were read.
    `compiled_from` is the language that a binary says it came from, if it says.
    `glsl` is what OpenGL's linker needs to know of GLSL source.
    `chosen_rules` is the rule set that the user asked for in place of the input's own.
    `unreadable` are the declarations that are missing from the other fields, each with its error.

    `assumptions` are the guesses that its reader made, and `alternatives` are the shader as it is
    read without them. `shader/readings.py` explains both.
    """

    path: str
    language: str
    api: Api
    blocks: Blocks
    resources: tuple[Resource, ...] = ()
    entry_points: tuple[EntryPoint, ...] = ()
    constants: tuple[Constant, ...] = ()
    structs: Mapping[str, NamedStruct] = field(default_factory=dict)
    root_signatures: tuple[RootSignature, ...] = ()
    includes: tuple[str, ...] = ()
    compiled_from: str | None = None
    glsl: GlslUnit | None = None
    diagnostics: tuple[Diagnostic, ...] = ()
    chosen_rules: Rules | None = None
    assumptions: tuple[Assumption, ...] = ()
    alternatives: Mapping[str, Shader] = field(default_factory=dict)
    unreadable: tuple[Unreadable, ...] = ()

    def __post_init__(self) -> None:
        if blocks := self._unreadable("block"):
            object.__setattr__(self, "blocks", Blocks(self.blocks.values(), blocks))

    def _unreadable(self, kind: Kind, name: str | None = None) -> list[Unreadable]:
        return [each for each in self.unreadable if each.kind == kind and name in (None, each.name)]

    def require(self, kind: Kind, name: str | None = None) -> None:
        """Raise the error of a declaration of this kind, and this name, that could not be read."""
        refuse(self._unreadable(kind, name))

    def require_layouts(self) -> None:
        """Raise an `Error` unless every block was read, or every struct of a file of structs."""
        self.require(self._layout_kind)

    @property
    def unreadable_diagnostics(self) -> tuple[Diagnostic, ...]:
        """An error for each layout that is missing, and a warning for the rest of the interface.

        A struct that no block holds is left out, since only asking for it needs it.
        """
        others = (each for each in self.unreadable if each.kind not in ("block", "struct"))
        warnings = (replace(each, severity="warning") for each in explained(others))
        return (*explained(self._unreadable(self._layout_kind)), *warnings)

    @property
    def _layout_kind(self) -> Kind:
        return "struct" if self.is_file_of_structs else "block"

    def block(self, name: str | None = None) -> Block:
        """The block of that name, or else the struct. With no name, the only one of either."""
        from shaderlayout.shader.resource import raw_buffer_error, raw_buffers

        raw = [each for each in raw_buffers(self.resources) if name in (None, each.name)]
        if raw and (name or not self.blocks):
            raise raw_buffer_error(raw[0])
        if name is not None:
            try:
                return self.blocks[name]
            except NotFoundError as error:
                if error.code != codes.UNKNOWN_BLOCK:
                    raise error.at(Span(self.path)) from None
            return self.struct(name)
        self.require_layouts()
        if self.is_file_of_structs and len(self.structs) == 1:
            return self.struct(next(iter(self.structs)))
        if not self.blocks:
            hint = f"name a struct: {listed(self.structs, 'or')}" if self.structs else None
            message = "the shader has no blocks"
            raise NotFoundError(codes.UNKNOWN_BLOCK, message, Span(self.path), help=hint)
        if len(declared := [each for each in self.blocks.values() if not each.reached_by]) == 1:
            return declared[0]
        if len(self.blocks) > 1:
            message = f"the shader has {len(self.blocks)} blocks"
            hint = f"name one: {listed(self.blocks, 'or')}"
            raise NotFoundError(codes.AMBIGUOUS_BLOCK, message, Span(self.path), help=hint)
        return next(iter(self.blocks.values()))

    def resource(self, name: str) -> Resource:
        """The texture, sampler or other resource of that name."""
        self.require("resource", name)
        if found := [each for each in self.resources if each.name == name]:
            return found[0]
        hint = choices_hint(str(name), (each.name for each in self.resources))
        if self.blocks.has_name(name):
            hint = f"it is a block: ask for `block({name!r})`"
        message = f"there is no resource `{name}`"
        raise NotFoundError(codes.UNKNOWN_RESOURCE, message, Span(self.path), help=hint)

    def struct(self, name: str, rules: str | Rules | None = None) -> Block:
        """A struct as a block of its own, by its name or by a path such as `Scene.lights`.

        The blocks that hold it decide its layout. If none does, `rules` decide, or else the rule
        set that the shader was read with. WGSL needs neither, as it has only one layout.
        """
        from shaderlayout.shader.block_readings import block_with_alternatives
        from shaderlayout.shader.readings import open_readings
        from shaderlayout.shader.structs import struct_block

        chosen = None if rules is None else find_rules(rules)
        block = struct_block(self, name, chosen)
        if not self.assumptions:
            return block
        versions = open_readings(lambda reading: struct_block(reading.of(self), name, chosen))
        return block_with_alternatives(block, versions)

    @property
    def is_file_of_structs(self) -> bool:
        """Whether it declares structs but no blocks or entry points, as a shared header does."""
        if self.blocks or self._unreadable("block"):
            return False
        has_structs = bool(self.structs or self._unreadable("struct"))
        return has_structs and not (self.entry_points or self._unreadable("entry point"))

    def entry_point(self, name: str | None = None, stage: str | None = None) -> EntryPoint:
        """The one entry point that has this name and this stage, where they are given."""
        stage = STAGE_NAMES.get(stage or "", stage)
        found = [
            entry
            for entry in self.entry_points
            if name in (None, entry.name) and stage in (None, entry.stage)
        ]
        if name or not (stage and found):
            self.require("entry point", name)
        if len(found) == 1:
            return found[0]
        what = " ".join(filter(None, (stage, "entry point", name and f"`{name}`")))
        present = listed(f"{entry.name} ({entry.stage})" for entry in found or self.entry_points)
        hint = f"the shader has {present}" if present else None
        if found:
            message = f"there is more than one {what}"
            raise NotFoundError(codes.AMBIGUOUS_ENTRY_POINT, message, Span(self.path), help=hint)
        raise NotFoundError(
            codes.UNKNOWN_ENTRY_POINT, f"there is no {what}", Span(self.path), help=hint
        )

    def __repr__(self) -> str:
        return f"<Shader {self.path}>"
