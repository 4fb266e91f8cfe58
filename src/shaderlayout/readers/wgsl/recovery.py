"""What recovery from errors needs to know of WGSL."""

from shaderlayout.syntax.recovery.grammar import Grammar

GRAMMAR = Grammar(
    start=r"(?:fn|struct|alias) \w|@ (?:group|binding|vertex|fragment|compute|workgroup_size)\b",
    block=r"\bvar < (?:uniform|storage|push_constant|immediate)\b[^>;]{0,30}> (\w+)",
    binding=r"@ binding\b",
)
