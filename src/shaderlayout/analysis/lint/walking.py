"""The members of a block, for checks that look at each."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from shaderlayout.shader.block import Block
from shaderlayout.shader.outline import Node, outline


@lru_cache(maxsize=1)  # One check after another asks.
def distinct_nodes(block: Block) -> Sequence[Node]:
    """The block and its members at every depth. A struct's members come once for each layout."""
    found, seen = [], set()
    waiting = [outline(block)]
    while waiting:
        node = waiting.pop()
        found.append(node)
        if node.element not in seen:
            seen.add(node.element)
            waiting += reversed(node.children)
    return found


def qualified_name(node: Node) -> str:
    """`Light.color`, by the struct that declares it, so that every use reads the same."""
    if node.parent is None:
        return node.member.name
    return f"{node.parent.declaration.type_name}.{node.member.name}"
