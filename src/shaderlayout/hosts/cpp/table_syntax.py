"""Finding the descriptions of vertex attributes and buffers in C or C++ text.

No SDK may be installed, and then clang drops these statements as errors. So they are read from the
tokens. A variable of one of the description types is followed through its initializer, assignments
to it or its elements' fields, and `push_back`. Values stay tokens.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

from shaderlayout.diagnostics import TextSpan
from shaderlayout.hosts.cpp.token_trees import (
    Token,
    Tokens,
    flattened,
    rest_of_statement,
    spelling,
    split,
    text_at,
)

_CONTROL = frozenset("if else for while do switch case".split())
_LONGEST_HEAD = 12  # A bracket with all that it holds is one token.
_DEPENDS_ON_DIRECTIVE = "it depends on `#if`"


class Kind(NamedTuple):
    """A struct that describes an attribute or a buffer, with its fields in their order."""

    api: str
    fields: tuple[str, ...]


_ELEMENT = Kind(
    "direct3d",
    ("SemanticName", "SemanticIndex", "Format", "InputSlot", "AlignedByteOffset", "InputSlotClass"),
)
_ATTRIBUTE = Kind("vulkan", ("location", "binding", "format", "offset"))
_BINDING = Kind("vulkan", ("binding", "stride", "inputRate"))
_EXTENSIBLE = ("sType", "pNext")
KINDS = {
    **{f"D3D{version}_INPUT_ELEMENT_DESC": _ELEMENT for version in (10, 11, 12)},
    "VkVertexInputAttributeDescription": _ATTRIBUTE,
    "VertexInputAttributeDescription": _ATTRIBUTE,
    "VkVertexInputAttributeDescription2EXT": Kind("vulkan", _EXTENSIBLE + _ATTRIBUTE.fields),
    "VkVertexInputBindingDescription": _BINDING,
    "VertexInputBindingDescription": _BINDING,
    "VkVertexInputBindingDescription2EXT": Kind("vulkan", _EXTENSIBLE + _BINDING.fields),
}
MENTIONS_TABLE = re.compile("INPUT_ELEMENT_DESC|VertexInput(?:Attribute|Binding)Description")


@dataclass
class Description:
    """One attribute or buffer. If it has a `call`, that expression gives its other fields."""

    span: TextSpan
    fields: dict[str, Tokens] = field(default_factory=dict)
    call: Tokens = ()


@dataclass(eq=False)
class Listing:
    """The descriptions that one variable gets. `blocks` are the braces around them.

    `is_copied` marks a single description that was added to a list, and so is no table itself.
    `is_opaque` marks one that gets descriptions in a way that is not followed, as from a call.
    """

    kind: Kind
    name: str
    span: TextSpan
    blocks: Blocks
    is_single: bool
    items: dict[int, Description] = field(default_factory=dict)
    problem: str | None = None
    is_copied: bool = False
    is_opaque: bool = False


class Block(NamedTuple):
    """A pair of braces. `struct` is the name of the type that they define, if they do."""

    start: int
    is_conditional: bool
    struct: str | None


Blocks = tuple[Block, ...]


class Helper(NamedTuple):
    """A function that only makes one description from its parameters."""

    parameters: tuple[str, ...]
    fields: dict[str, Tokens]


class Scanner:
    """Collects the listings of some files. Give it a header before the files that use it."""

    def __init__(self) -> None:
        self.listings: list[Listing] = []
        self.helpers: dict[str, Helper | None] = {}
        self._variables: dict[str, Listing] = {}

    def scan(self, tokens: Tokens, blocks: Blocks = (), returns: Listing | None = None) -> None:
        """`returns` is an empty listing of the kind that the enclosing function returns."""
        at = start = 0
        while at < len(tokens):
            token, following = tokens[at], at + 1
            head = tokens[max(start, at - _LONGEST_HEAD) : at]
            is_before_braces = text_at(tokens, following) == "{"
            if token.text in KINDS:
                following = self._declaration(tokens, at, blocks)
            elif token.text in self._variables:
                following = self._use(tokens, at, (*blocks, _block(head, token)))
            elif token.text == "return" and returns and is_before_braces:
                self._initialize(self._begin(returns, token, blocks), [tokens[following]])
                following += 1
            elif token.text == "(" and is_before_braces and (kind := _array_cast(token)):
                literal = Listing(kind, "", token.span, blocks, is_single=False)
                self._initialize(self._begin(literal, token, blocks), [tokens[following]])
                following += 1
            elif token.text == "{":
                self.scan(token.inside, (*blocks, _block(head, token)), returns)
            elif token.text == "(" and any(each.text == "{" for each in flattened(token.inside)):
                self.scan(token.inside, blocks)
            if text_at(tokens, following - 1) in (";", "{"):
                start = following
            at = following

    def _begin(self, like: Listing, token: Token, blocks: Blocks) -> Listing:
        listing = Listing(like.kind, like.name, token.span, blocks, like.is_single)
        self.listings.append(listing)
        if like.name:
            self._variables[like.name] = listing
        return listing

    def _declaration(self, tokens: Tokens, at: int, blocks: Blocks) -> int:
        """Read from a type's name, and return the position after what was read."""
        type, before = tokens[at], spelling(tokens[max(0, at - 4) : at])
        is_container = re.search(r"< ?(?:const ?)?(?:vk::)?$", before) is not None
        while is_container and text_at(tokens, at) not in (">", ";", ""):
            at += 1
        name = None
        while re.fullmatch(r"\w+|::|[&*]", text_at(tokens, at := at + 1)):
            name = tokens[at]
        is_single = not is_container and text_at(tokens, at) != "["
        if text_at(tokens, at) == "[":
            at += 1
        like = Listing(KINDS[type.text], name.text if name else "", type.span, blocks, is_single)
        mark, body = text_at(tokens, at), at + 1
        while text_at(tokens, body) in ("const", "noexcept", "override"):
            body += 1
        if name and mark == "(" and text_at(tokens, body) == "{":
            self._function(like, tokens[at], tokens[body])
            return body + 1
        listing = self._begin(like, name or type, blocks)
        if mark == "=":
            value = rest_of_statement(tokens, at + 1)
            self._initialize(listing, value)
            return at + 1 + len(value)
        has_constructor = is_single and before.endswith("vk::")
        if mark == "{" or (mark == "(" and has_constructor and len(split(tokens[at].inside)) > 1):
            self._initialize(listing, [_as_braces(tokens[at])])
            return at + 1
        return at

    def _function(self, result: Listing, parameters: Token, body: Token) -> None:
        """One that makes a single description from parameters is a helper, and no table."""
        first, inner = len(self.listings), (*result.blocks, Block(body.span.start, False, None))
        self.scan(body.inside, inner, replace(result, name=""))
        names = tuple(split(each, "=")[0][-1].text for each in split(parameters.inside))
        if result.is_single and set(names) - {"void"}:
            own, self.listings[first:] = self.listings[first:], []
            is_plain = len(own) == 1 and own[0].blocks == inner and not own[0].problem
            if is_plain and own[0].items and result.name not in self.helpers:
                self.helpers[result.name] = Helper(names, own[0].items[0].fields)
            else:
                self.helpers[result.name] = None

    def _use(self, tokens: Tokens, at: int, statement: Blocks) -> int:
        """Read what follows a variable, and return the position after it.

        `statement` are the blocks around it, and then one for its own statement.
        """
        variable, listing = tokens[at], self._variables[tokens[at].text]
        index, member, after = _target(tokens, at + 1)
        mark, is_added = text_at(tokens, after), member in ("push_back", "emplace_back")
        is_aliased = (text_at(tokens, at - 3), text_at(tokens, at - 1)) == ("&", "=")
        if is_aliased or member in ("insert", "erase", "pop_back") or mark in ("+=", "-="):
            listing.problem = "it is changed at run time"
        if member and member.startswith("set"):  # A setter of `vulkan.hpp`.
            listing.is_opaque = True
        is_designator = text_at(tokens, at - 1) == "." and text_at(tokens, at - 2) in ("", ",")
        is_assigned = mark == "=" and member in (None, *listing.kind.fields) and not is_designator
        value = tokens[after].inside if is_added and mark else rest_of_statement(tokens, after + 1)
        if not value or not (is_added or is_assigned):
            return at + 1
        if index is None and member is None:
            self._initialize(self._begin(listing, variable, statement[:-1]), value)
            return after + 1 + len(value)
        if listing.is_opaque:
            listing.problem = "only a part of it is written out"
        if not listing.items and not listing.problem:
            listing = self._begin(listing, variable, statement[:-1])
        since = (each for each in tokens[:at] if each.span.start > listing.span.start)
        if _conditions(statement) != _conditions(listing.blocks):
            listing.problem = "which attributes it has is decided at run time"
        elif any(each.text == "#" for each in since):
            listing.problem = _DEPENDS_ON_DIRECTIVE
        elif index is not None and not index.isdecimal():
            listing.problem = f"the index `{index}` is not a literal"
        elif is_added:
            arguments = [_as_braces(tokens[after])] if len(split(value)) > 1 else value
            listing.items[len(listing.items)] = self._description(listing, arguments)
        elif member:
            item = listing.items.setdefault(int(index or 0), Description(variable.span))
            if member in item.fields and not listing.is_copied:
                listing.problem = f"`{member}` is set more than once"
            item.fields[member] = value
        else:
            listing.items[int(index or 0)] = self._description(listing, value)
        return after + 1 if is_added else after + 1 + len(value)

    def _initialize(self, listing: Listing, value: Tokens) -> None:
        if any(each.text == "#" for each in flattened(value)):
            listing.problem = _DEPENDS_ON_DIRECTIVE
        if value and listing.is_single:
            listing.items[0] = self._description(listing, value)
        elif value and value[-1].text == "{":
            elements = split(value[-1].inside)
            inner = split(elements[0][0].inside) if len(elements) == 1 else []
            if inner and elements[0][0].text == "{" and inner[0][-1].text in ("{", "("):
                elements = inner  # `std::array` may have two pairs of braces.
            listing.items = dict(enumerate(self._description(listing, each) for each in elements))
        elif value:
            listing.is_opaque = True

    def _description(self, listing: Listing, value: Tokens) -> Description:
        span, last = value[0].span, value[-1]
        if len(value) == 1 and (single := self._variables.get(last.text)) and single.is_single:
            single.is_copied = True
            listing.problem = listing.problem or single.problem
            if item := single.items.get(0):
                return replace(item, fields=dict(item.fields))
        is_constructed = last.text == "(" and len(value) > 1 and value[-2].text in KINDS
        if is_constructed and len(last.inside) == 1:
            last = last.inside[0]
        if last.text != "{" and not is_constructed:
            return Description(span, call=value)
        items = split(last.inside)
        if len(items) == 1 and text_at(items[0], len(items[0]) - 2) in self.helpers:
            return Description(span, call=items[0])  # The braces only copy what a helper returns.
        if items and items[0][0].text == ".":
            return Description(span, {each[1].text: each[3:] for each in items if len(each) > 3})
        return Description(span, dict(zip(listing.kind.fields, items, strict=False)))


def _target(tokens: Tokens, at: int) -> tuple[str | None, str | None, int]:
    """The index and the member that may follow a variable, and the position after them."""
    index = member = None
    if text_at(tokens, at) == "[":
        index, at = spelling(tokens[at].inside), at + 1
    if text_at(tokens, at) in (".", "->"):
        member, at = text_at(tokens, at + 1), at + 2
    return index, member, at


def _array_cast(group: Token) -> Kind | None:
    """The kind of the elements, if these parentheses start a compound literal of C."""
    return KINDS.get(text_at(group.inside, len(group.inside) - 2))


def _as_braces(arguments: Token) -> Token:
    return arguments._replace(text="{")


def _block(head: Tokens, opener: Token) -> Block:
    """The block that follows the first tokens of a statement."""
    words = [each.text for each in head]
    names = [name for word, name in pairwise(words) if word in ("struct", "class")]
    struct = names[-1] if names and "(" not in words else None
    return Block(opener.span.start, not _CONTROL.isdisjoint(words), struct)


def _conditions(blocks: Blocks) -> list[Block]:
    return [each for each in blocks if each.is_conditional]
