"""What recovery needs to know of a language."""

from typing import NamedTuple

NEVER = r"(?!)"


class Grammar(NamedTuple):
    """Patterns for the text of a declaration, whose tokens are joined by single spaces.

    start            matches a start that no member or statement has.
    block            finds the name of each block, as its last group that matched.
    binding          finds a binding that the declaration states itself, other than for Direct3D.
    register         finds the name of each variable that states its register in Direct3D.
    needs_semicolon  finds, in the text before a `{`, a sign that `;` must follow the `}`.
    sets_default     finds what is, or may have been, a default for the blocks after it.
    needs_packing    matches a block that takes its packing from such a default.
    matrix           finds a matrix type that takes its order from such a default.
    own_order        matches a declaration that states the order of all its matrices.
    needs_code       finds a length that the shader's code decides.
    no_loose_data    matches a declaration that adds nothing to the block of loose uniforms.
    no_input         matches a declaration that surely has no input of global scope.
    """

    start: str
    block: str
    binding: str
    register: str = NEVER
    needs_semicolon: str = NEVER
    sets_default: str = NEVER
    needs_packing: str = NEVER
    matrix: str = NEVER
    own_order: str = NEVER
    needs_code: str = NEVER
    no_loose_data: str = NEVER
    no_input: str = ""
