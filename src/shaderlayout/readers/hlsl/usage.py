"""The names that an entry point's code mentions. A name that is not mentioned is surely unused."""

from collections.abc import Iterable, Mapping, Sequence

from shaderlayout.readers.hlsl.bindables import BUFFERS, Bindable
from shaderlayout.readers.hlsl.model import Function, Variable
from shaderlayout.readers.hlsl.parser import Parser
from shaderlayout.readers.hlsl.unit import Unit
from shaderlayout.shader.block import Block
from shaderlayout.shader.entry_point import Access, Deferred, Sampling, deferred_samplings
from shaderlayout.shader.resource import Resource
from shaderlayout.syntax.expressions import ASSIGNMENTS

_SEPARATOR = "\0"
_MAY_WRITE = ASSIGNMENTS | {"++", "--", "("}


def names_reached(entry: Function, wanted: set[str], parser: Unit) -> set[str]:
    """The names in `wanted` that an entry point mentions, itself or through any call."""
    return _reached([*stage_functions(entry, parser), "operator"], wanted, parser)


def stage_functions(entry: Function, parser: Unit) -> list[str]:
    """The names of an entry point and of its patch constant function, if it has one."""
    attribute = entry.result.attributes.get("patchconstantfunc")
    return [entry.result.name, *([parser.constants.string(attribute)] if attribute else [])]


class KeptCode:
    """A shader's code, for the facts that are found on first use.

    It outlives the parser in every `Shader`, so it holds only the tokens' text, as one string.
    """

    def __init__(self, parser: Unit) -> None:
        self._text = _SEPARATOR.join(parser.texts)
        self._ranges = parser.code
        self._free_ends = [each.body.stop for each in parser.functions]

    def samplings(self, entry: str, resources: Sequence[Resource]) -> Iterable[Sampling]:
        """The textures and samplers that an entry point uses together."""

        def find() -> list[Sampling]:
            from shaderlayout.readers.samplings import samplings_in_c_syntax

            texts = self._text.split(_SEPARATOR)
            # Every overload of a function is followed, and only some take a comparison sampler.
            return [
                each
                for each in samplings_in_c_syntax(entry, texts, self._ranges, resources)
                if each.sampler is None or resources[each.sampler].comparison or not each.compares
            ]

        return deferred_samplings(resources, find)

    def accesses(
        self,
        entries: Sequence[str],
        blocks: Mapping[Bindable, Block],
        resources: Sequence[Resource],
    ) -> Iterable[Access]:
        """What some functions really use of the blocks and the resources, for a root signature."""
        buffers = [(block, each.keyword in BUFFERS) for each, block in blocks.items()]

        def find() -> list[Access]:
            from shaderlayout.readers.hlsl.accesses import Code, find_accesses, global_parts
            from shaderlayout.readers.hlsl.declared_names import DeclaredNames

            texts = self._text.split(_SEPARATOR)
            parts = global_parts(buffers, resources)
            code = Code(texts, self._ranges, set(self._free_ends), DeclaredNames(texts), parts)
            return find_accesses(code, entries)

        return Deferred(find)


def names_kept_by_statics(wanted: set[str], writable: set[str], parser: Parser) -> set[str]:
    """The names in `wanted` that static initializers use, if one may write to a resource.

    An unused static's initializer still runs, but is optimized away unless it writes.
    """
    if not writable:
        return set()
    texts, code = parser.texts, parser.code
    active = [
        name
        for name in set(parser.statics)
        if any(not _MAY_WRITE.isdisjoint(texts[each.start : each.stop]) for each in code[name])
    ]
    found = _reached(active, wanted, parser)
    return set() if found.isdisjoint(writable) else found


def _reached(pending: list[str], wanted: set[str], parser: Unit) -> set[str]:
    called, found = set(pending), set[str]()
    for function in pending:
        for code in parser.code.get(function, ()):
            texts = parser.texts[code.start - 1 : code.stop]
            named = set(texts)
            found.update([name for name in (named & wanted) - found if _uses(texts, name, 1)])
            more = [name for name in (named & parser.code.keys()) if name not in called]
            called.update(more)
            pending += more
    return found


def members_named(parameter: str, body: list[str]) -> set[str] | None:
    """The members in `p.member` and `p[i].member`, or `None` if the parameter is used whole."""
    found = set()
    for at in _uses(body, parameter, len(body)):
        at, depth = at + 1, 0
        while at < len(body) and (depth or body[at] == "["):
            depth += (body[at] == "[") - (body[at] == "]")
            at += 1
        if body[at : at + 1] != ["."] or body[at + 2 : at + 3] == ["("]:
            return None
        found.update(body[at + 1 : at + 2])
    return found


def named_whole(variables: Sequence[Variable], texts: Sequence[str]) -> set[str]:
    """The names of the variables that appear with no subscript or member, as arguments do."""
    declared = {each.name: each.at for each in variables}
    return {
        text
        for at, text in enumerate(texts)
        if at > declared.get(text, at) and texts[at - 1] != "." and texts[at + 1] not in (".", "[")
    }


def _uses(texts: Sequence[str], name: str, most: int) -> list[int]:
    """The first `most` positions at which a name is not a member's."""
    found: list[int] = []
    at = -1
    while len(found) < most:
        try:
            at = texts.index(name, at + 1)
        except ValueError:
            break
        if at == 0 or texts[at - 1] != ".":
            found.append(at)
    return found
