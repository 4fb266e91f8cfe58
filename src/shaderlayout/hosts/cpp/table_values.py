"""The values in a C or C++ attribute table: integers, formats and semantics."""

import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from shaderlayout.diagnostics import Error, InputError, Source, codes
from shaderlayout.hosts.cpp.token_trees import Tokens, spelling, split, tokenize
from shaderlayout.shader.vertex_formats import ALL_FORMATS, VertexFormat

APPEND_ALIGNED = 0xFFFFFFFF

_INTEGER = re.compile(r"(?:(0[xX][\da-fA-F]{1,16}|[1-9]\d{0,19})|(0[0-7]{0,22}))[uUlL]*")
_CAST = re.compile(
    r"(?:std::)?(?:u?int\d*(?:_t)?|size_t|unsigned(?: int)?|U?INT\d*|DWORD|VkDeviceSize)"
)
_MOST_CONSTANTS = 64


def _letters(name: str) -> str:
    """What is equal for `VK_FORMAT_R32_SFLOAT` and `vk::Format::eR32Sfloat`."""
    return re.sub(r"^VK_FORMAT_|^vk::Format::e|^(?:VkFormat|DXGI_FORMAT)::|_", "", name).lower()


_FORMATS = {
    _letters(name): format
    for format in ALL_FORMATS.values()
    for name in (
        format.vulkan,
        format.dxgi,
        format.vulkan.replace("R8G8B8A8", "A8B8G8R8") + "_PACK32",
    )
    if name
}


def unreadable(problem: str) -> Error:
    return InputError(codes.UNREAD_ATTRIBUTE_TABLE, problem)


def _not_constant(tokens: Tokens) -> Error:
    return unreadable(f"`{spelling(tokens)[:80]}` is not a constant that is known")


def measured_types(tokens: Tokens, operator: str) -> Iterator[str]:
    """The types that `sizeof` or `offsetof` is applied to in an expression."""
    for token, following in itertools.pairwise(tokens):
        if token.text == operator and following.inside:
            yield spelling(split(following.inside)[0]).removeprefix("struct ")
    for token in tokens:
        yield from measured_types(token.inside, operator)


def steps_per_instance(tokens: Tokens) -> bool | None:
    """Whether an input rate or an input slot class is per instance. `None` if it is no literal."""
    step = re.search(r"(?:_PER_|_RATE_|Rate::e)(?i:(vertex|instance))(?:_DATA)?$", spelling(tokens))
    return step[1].lower() == "instance" if step else None


class Values:
    """Evaluates tokens. `sources` may define constants, and the two functions measure types."""

    def __init__(
        self,
        sources: Sequence[Source],
        size_of: Callable[[str], int],
        offset_of: Callable[[str, str], int],
    ) -> None:
        self._sources, self._size_of, self._offset_of = sources, size_of, offset_of
        self._depth = 0

    def format(self, tokens: Tokens) -> VertexFormat:
        format = _FORMATS.get(_letters(spelling(tokens)))
        with suppress(Error):
            format = format or _FORMATS.get(_letters(spelling(self._constant(tokens))))
        if format is None:
            raise unreadable(f"`{spelling(tokens)[:80]}` is not a vertex format that is known")
        return format

    def string(self, tokens: Tokens) -> str:
        text = spelling(tokens)
        if not text.startswith('"'):
            text = spelling(self._constant(tokens))
        if not re.fullmatch(r'"\w+"', text):
            raise _not_constant(tokens)
        return text[1:-1]

    def integer(self, tokens: Tokens) -> int:
        """An expression of `+`, `-` and `*`."""
        if spelling(tokens).endswith("_APPEND_ALIGNED_ELEMENT"):
            return APPEND_ALIGNED
        for operators in ("+-", "*"):
            at = max((at for at, each in enumerate(tokens) if each.text in operators), default=0)
            if at:
                left, right = self.integer(tokens[:at]), self.integer(tokens[at + 1 :])
                return {"+": left + right, "-": left - right, "*": left * right}[tokens[at].text]
        return self._operand(tokens)

    def _operand(self, tokens: Tokens) -> int:
        if not tokens:
            raise _not_constant(tokens)
        head, group = spelling(tokens[:-1]), tokens[-1].inside
        if len(tokens) > 1 and _CAST.fullmatch(spelling(tokens[0].inside)):
            return self.integer(tokens[1:])
        if literal := _INTEGER.fullmatch(spelling(tokens)):
            return int(literal[2], 8) if literal[2] else int(literal[1], 0)
        if group and head == "sizeof":
            return self._size_of(spelling(group).removeprefix("struct "))
        if head == "offsetof" and len(arguments := split(group)) == 2:
            type, member = map(spelling, arguments)
            return self._offset_of(type.removeprefix("struct "), member)
        if group and (not head or head.startswith("static_cast") or _CAST.fullmatch(head)):
            return self.integer(group)
        self._depth += 1
        try:
            return self.integer(self._constant(tokens))
        finally:
            self._depth -= 1

    def _constant(self, tokens: Tokens) -> Tokens:
        """The definition of a macro or a constant, if the sources have just one."""
        name = spelling(tokens).rpartition("::")[2]
        if not name.isidentifier() or self._depth > _MOST_CONSTANTS:
            raise _not_constant(tokens)
        pattern = (
            rf"#[ \t]*define[ \t]+{name}[ \t]+(.+)|\bconst(?:expr)?\b[\w \t:*]*\b{name}\s*=([^;]+);"
        )
        found = {a or b for each in self._sources for a, b in re.findall(pattern, each.text)}
        if len(found) != 1:
            raise _not_constant(tokens)
        return tokenize(Source("", found.pop()))
