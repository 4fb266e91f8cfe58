"""What recovery from errors needs to know of Slang."""

from shaderlayout.readers.hlsl import recovery
from shaderlayout.syntax.recovery.grammar import NEVER

# For SPIR-V, `register` need not decide the binding. No pragma sets the order of matrices.
GRAMMAR = recovery.GRAMMAR._replace(
    binding=r"\bvk :: binding\b", needs_semicolon=r"=\Z", sets_default=NEVER, matrix=NEVER
)
