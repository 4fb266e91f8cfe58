"""What recovery from errors needs to know of GLSL."""

from shaderlayout.syntax.recovery.grammar import Grammar

_PACKING = r"\b(?:std140|std430|scalar|packed|shared)\b"
_ORDER = r"\b(?:row|column)_major\b"
_IN_HEAD = r"[^;{}]{0,400}?"
_OF_ONE_VARIABLE = (
    r"\b(?:binding|set|location|offset|push_constant|constant_id|local_size_\w+|in|out)\b"
)
_BLOCK = r"\b(?:uniform|buffer) (?:(?:readonly|writeonly|restrict|coherent|volatile) )*(\w+) \{"

GRAMMAR = Grammar(
    start=rf"(?:layout \([^;{{}}]*\) )?(?:\w+ ){{0,3}}{_BLOCK}"
    r"|layout [^;{}]*\b(?:uniform|in|out)\b",
    block=_BLOCK,
    binding=r"\bbinding =",
    needs_semicolon=r"[^)\]]\Z",
    # A statement that ends in its storage, or has a layout but is plainly no variable or block.
    sets_default=r"\b(?:uniform|buffer)(?: [;{}]|\Z)"
    rf"|(?:\A|[;{{}}] )(?!{_IN_HEAD}(?:{_OF_ONE_VARIABLE}|{_BLOCK}))"
    rf"{_IN_HEAD}(?:\blayout\b|{_PACKING}|{_ORDER})",
    needs_packing=rf"(?!{_IN_HEAD}(?:{_PACKING}|push_constant)){_IN_HEAD}{_BLOCK}",
    matrix=r"\b(?:d|f\d\d)?mat\d",
    own_order=_IN_HEAD + _ORDER,
    needs_code=rf"\[ \] ; \w[^}}]{{0,9999}}\}}|\A{_IN_HEAD}\buniform \w+ \{{[^}}]*\[ \]",
    no_input=r"(?!.*(?:(?<![(,] )\b(?:in|attribute)\b|gl_Vertex))"  # A parameter may be `in` too.
    r"(?:(?:layout \([^;{}]*\) )?(?:\w+ ){0,3}(?:uniform|buffer|out|varying|const|struct)\b"
    r"|(?!layout)(?:\w+ ){2,3}\([^;{}]*\{)",
)
