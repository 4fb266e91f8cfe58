"""The notes of a finding: why the shader's side is as it is."""

from __future__ import annotations

from shaderlayout.analysis.check.values import Difference
from shaderlayout.shader.outline import Node


def placement_reason(node: Node) -> str:
    """If the shader's member merely follows its neighbour, the host has put something between."""
    reason = node.reason
    if node.derivation and reason.startswith(("byte ", "it comes first")):
        return f"{node.derivation.rules.name} puts no padding before it: {reason}"
    return reason


def difference_reasons(difference: Difference, node: Node) -> list[str]:
    if difference.code == "bool-size":
        return ["the shader reads the whole word, and whatever lies in the bytes after the first"]
    if difference.code == "sign-mismatch":
        return ["the two agree only on numbers that both can hold"]
    return node.inner_reasons if difference.code in ("stride-mismatch", "shape-mismatch") else []


def stride_reasons(node: Node, stride: int) -> list[str]:
    if node.derivation is None:
        return ["the input states this stride"]
    element, rules = node.element, node.derivation.rules.name
    if element.extent == stride:
        return [f"in {rules} the elements follow one another with no padding"]
    return [
        f"in {rules} a struct's size is rounded up to its alignment, here {element.align}, "
        f"so {element.extent} bytes take {element.size}"
    ]
