"""The names that an entry point's code mentions, through every function that it may call."""

from __future__ import annotations

from itertools import pairwise

from shaderlayout.readers.hlsl.model import Function
from shaderlayout.readers.hlsl.parser import Parser


def names_reached(entry: Function, parser: Parser) -> set[str]:
    """A global that is not among them is certainly unused. Members after a dot are left out."""
    pending = [entry.result.name, "operator"]
    if attribute := entry.result.attributes.get("patchconstantfunc"):
        pending.append(parser.string(attribute))
    called, names = set(pending), set[str]()
    for name in pending:
        for code in parser.code.get(name, ()):
            texts = parser.texts[code.start - 1 : code.stop]
            names.update(text for before, text in pairwise(texts) if before != ".")
            more = parser.code.keys() & set(texts) - called
            called |= more
            pending += more
    return names
