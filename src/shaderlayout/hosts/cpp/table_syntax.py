"""Finding the descriptions of vertex attributes and buffers in C or C++ text.

No SDK may be installed, and then clang drops these statements as errors. So they are read from the
tokens. A variable of one of the description types is followed through its initializer, assignments
to it or its elements' fields, and `push_back`. Values stay tokens.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from shaderlayout.diagnostics import Source, TextSpan, limits

_TOKEN = re.compile(
    r"""(//[^\n]*|/\*.*?\*/)|^[ \t]*(\#[ \t]*\w*)(?:\\\r?\n|[^\n])*"""
    r"""|R"(\w*)\(.*?\)\3"|"(?:\\.|[^"\\\n])*"|\d[\w'.]*|'(?:\\.|[^'\\\n])+'|\w+|::|->|[-+=!<>]=|\S""",
    re.DOTALL | re.MULTILINE,
)
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_CONTROL = frozenset("if else for while do switch".split())


class Kind(NamedTuple):
    """A struct that describes an attribute or a buffer, with its fields in their order."""

    api: str
    fields: tuple[str, ...]


_ELEMENT = Kind(
    "direct3d", ("SemanticName", "SemanticIndex", "Format", "InputSlot", "AlignedByteOffset")
)
_ATTRIBUTE = Kind("vulkan", ("location", "binding", "format", "offset"))
_BINDING = Kind("vulkan", ("binding", "stride"))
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


class Token(NamedTuple):
    """A word or a mark. An opening bracket stands for its whole group, which is `inside`."""

    text: str
    span: TextSpan
    inside: tuple[Token, ...] = ()


Tokens = Sequence[Token]


def tokenize(source: Source) -> Tokens:
    """A file's tokens. Of its directives, only `#if` and its like are kept, as one token `#`."""
    stack: list[tuple[Token | None, list[Token]]] = [(None, [])]

    def close() -> None:
        opener, inside = stack.pop()
        assert opener is not None
        stack[-1][1].append(opener._replace(inside=tuple(inside)))

    for found in _TOKEN.finditer(source.text):
        if found[1] or (found[2] and not re.search("if|else", found[2])):
            continue
        token = Token("#" if found[2] else found[0], TextSpan(source, *found.span()))
        if token.text in _CLOSERS:
            limits.NESTING.check(len(stack), token.span)
            stack.append((token, []))
        elif (opener := stack[-1][0]) and token.text == _CLOSERS[opener.text]:
            close()
        else:
            stack[-1][1].append(token)
    while len(stack) > 1:
        close()
    return stack[0][1]


def split(tokens: Tokens, separator: str = ",") -> list[Tokens]:
    pieces: list[list[Token]] = [[]]
    for token in tokens:
        if token.text == separator:
            pieces.append([])
        else:
            pieces[-1].append(token)
    return [piece for piece in pieces if piece]


def flattened(tokens: Tokens) -> Iterator[Token]:
    for token in tokens:
        yield token
        yield from flattened(token.inside)


def spelling(tokens: Tokens) -> str:
    text = " ".join(
        f"{each.text}{spelling(each.inside)}{_CLOSERS[each.text]}"
        if each.text in _CLOSERS
        else each.text
        for each in tokens
    )
    return re.sub(r" (?=[(\[,.]|::)|(?<=::) |(?<=\.) ", "", text)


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
    """

    kind: Kind
    name: str
    span: TextSpan
    blocks: tuple[Block, ...]
    is_single: bool
    items: dict[int, Description] = field(default_factory=dict)
    problem: str | None = None
    is_copied: bool = False


class Block(NamedTuple):
    """A pair of braces. `struct` is the name of the type that they define, if they do."""

    start: int
    is_conditional: bool
    struct: str | None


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

    def scan(
        self, tokens: Tokens, blocks: tuple[Block, ...] = (), returns: Listing | None = None
    ) -> None:
        """`returns` is an empty listing of the kind that the enclosing function returns."""
        at = start = 0
        while at < len(tokens):
            token, head = tokens[at], [each.text for each in tokens[max(start, at - 12) : at]]
            is_conditional = not _CONTROL.isdisjoint(head) or "case" in head
            following = at + 1
            if token.text in KINDS:
                following = self._declaration(tokens, at, blocks)
            elif token.text in self._variables:
                following = self._use(tokens, at, blocks, is_conditional)
            elif token.text == "return" and returns and _text(tokens, at + 1) == "{":
                self._initialize(self._begin(returns, token, blocks), tokens[at + 1 : at + 2])
                following = at + 2
            elif token.text == "{":
                names = [
                    name for word, name in itertools.pairwise(head) if word in ("struct", "class")
                ]
                block = Block(
                    token.span.start,
                    is_conditional,
                    names[-1] if names and "(" not in head else None,
                )
                self.scan(token.inside, (*blocks, block), returns)
            if _text(tokens, following - 1) in (";", "{"):
                start = following
            at = following

    def _begin(self, like: Listing, token: Token, blocks: tuple[Block, ...]) -> Listing:
        listing = Listing(like.kind, like.name, token.span, blocks, like.is_single)
        self.listings.append(listing)
        if like.name:
            self._variables[like.name] = listing
        return listing

    def _declaration(self, tokens: Tokens, at: int, blocks: tuple[Block, ...]) -> int:
        """Read from a type's name, and return the position after what was read."""
        type = tokens[at]
        before = [
            each.text
            for each in tokens[max(0, at - 4) : at]
            if each.text not in ("vk", "::", "const")
        ]
        is_container = before[-1:] == ["<"]
        while is_container and _text(tokens, at) not in (">", ";", ""):
            at += 1
        name = None
        while re.fullmatch(r"\w+|::|[&*]", _text(tokens, at := at + 1)):
            name = tokens[at]
        is_array = _text(tokens, at) == "["
        at += is_array
        like = Listing(
            KINDS[type.text],
            name.text if name else "",
            type.span,
            blocks,
            not (is_container or is_array),
        )
        body = at + 1
        while _text(tokens, body) in ("const", "noexcept", "override"):
            body += 1
        if name and _text(tokens, at) == "(" and _text(tokens, body) == "{":
            self._function(like, tokens[at], tokens[body], blocks)
            return body + 1
        listing = self._begin(like, name or type, blocks)
        if _text(tokens, at) == "=":
            value = _expression(tokens, at + 1)
            self._initialize(listing, value)
            return at + 1 + len(value)
        if _text(tokens, at) == "{" or (
            _text(tokens, at) == "("
            and listing.is_single
            and "," in spelling([tokens[at]])
            and "vk" in spelling(tokens[max(0, at - 4) : at])
        ):
            self._initialize(listing, [tokens[at]._replace(text="{")])
            return at + 1
        return at

    def _function(
        self, like: Listing, parameters: Token, body: Token, blocks: tuple[Block, ...]
    ) -> None:
        first = len(self.listings)
        inner = (*blocks, Block(body.span.start, False, None))
        self.scan(body.inside, inner, replace(like, name=""))
        names = tuple(split(each, "=")[0][-1].text for each in split(parameters.inside))
        if like.is_single and set(names) - {"void"}:
            own, self.listings[first:] = self.listings[first:], []
            is_plain = (
                len(own) == 1 and own[0].blocks == inner and not own[0].problem and own[0].items
            )
            is_first = like.name not in self.helpers
            self.helpers[like.name] = (
                Helper(names, own[0].items[0].fields) if is_plain and is_first else None
            )

    def _use(self, tokens: Tokens, at: int, blocks: tuple[Block, ...], is_conditional: bool) -> int:
        """Read a statement that starts with a variable, and return the position after it."""
        listing, index = self._variables[tokens[at].text], None
        after = at + 1
        if _text(tokens, after) == "[":
            index, after = spelling(tokens[after].inside), after + 1
        member = _text(tokens, after + 1) if _text(tokens, after) in (".", "->") else None
        after += 2 if member else 0
        is_added = member in ("push_back", "emplace_back")
        if member in ("insert", "erase", "pop_back") or _text(tokens, after) in ("+=", "-="):
            listing.problem = "it is changed at run time"
        if not is_added and (
            _text(tokens, after) != "=" or member not in (None, *listing.kind.fields)
        ):
            return at + 1
        value = tokens[after].inside if is_added else _expression(tokens, after + 1)
        is_whole = index is None and member is None
        if (
            is_whole
            and _text(tokens, at - 1) == "."
            and not re.fullmatch(r"\w+", _text(tokens, at - 2))
        ):
            return at + 1  # It is another struct's designated field.
        if is_whole or not listing.items:
            listing = self._begin(listing, tokens[at], blocks)
        if is_whole:
            self._initialize(listing, value)
        elif is_conditional or _conditions(blocks) != _conditions(listing.blocks):
            listing.problem = "which attributes it has is decided at run time"
        elif index is not None and not index.isdecimal():
            listing.problem = f"the index `{index}` is not a literal"
        elif is_added:
            if member == "emplace_back" and len(split(value)) > 1:
                value = [tokens[after]._replace(text="{")]
            listing.items[len(listing.items)] = self._description(listing, value or [tokens[after]])
        elif member:
            item = listing.items.setdefault(int(index or 0), Description(tokens[at].span))
            if member in item.fields and not listing.is_copied:
                listing.problem = f"`{member}` is set more than once"
            item.fields[member] = value
        else:
            listing.items[int(index or 0)] = self._description(listing, value or [tokens[after]])
        if not is_whole and any(
            each.text == "#"
            for each in tokens[:at]
            if each.span.start > listing.span.start and each.span.source is listing.span.source
        ):
            listing.problem = "it depends on `#if`"
        return after + 1 if is_added else after + 1 + len(value)

    def _initialize(self, listing: Listing, value: Tokens) -> None:
        if any(each.text == "#" for each in flattened(value)):
            listing.problem = "it depends on `#if`"
        if not value:
            return
        if listing.is_single:
            listing.items[0] = self._description(listing, value)
        elif value[-1].text == "{":
            inside = value[-1].inside
            if (
                len(inside) == 1
                and inside[0].text == "{"
                and split(inside[0].inside)[:1]
                and split(inside[0].inside)[0][-1].text in "{("
            ):
                inside = inside[0].inside  # `std::array` may have two pairs of braces.
            listing.items = dict(
                enumerate(self._description(listing, each) for each in split(inside))
            )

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
        if items and items[0][0].text == ".":
            return Description(span, {each[1].text: each[3:] for each in items if len(each) > 3})
        return Description(span, dict(zip(listing.kind.fields, items, strict=False)))


def _text(tokens: Tokens, at: int) -> str:
    return tokens[at].text if 0 <= at < len(tokens) else ""


def _expression(tokens: Tokens, start: int) -> Tokens:
    """The tokens from a position to the end of their statement."""
    end = start
    while _text(tokens, end) not in (";", ""):
        end += 1
    return tokens[start:end]


def _conditions(blocks: Sequence[Block]) -> list[Block]:
    return [each for each in blocks if each.is_conditional]
