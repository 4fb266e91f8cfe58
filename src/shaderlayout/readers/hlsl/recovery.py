"""What recovery from errors needs to know of HLSL."""

from shaderlayout.syntax.recovery.grammar import Grammar

GRAMMAR = Grammar(
    start=r"(?:\[ \[ [^;{}]*\] \] )?[ct]buffer \w+ [:{]",
    block=r"\b[ct]buffer (\w+)|(?:(?:Constant|Texture|Structured)Buffer|ParameterBlock) "
    r"<[^;{}]{0,200}> (\w+)",
    binding=r"\bvk :: binding\b|\A[^,]*\bregister \( [a-zA-Z]\d[^)]*\) [;{]",
    register=r"\b(\w+) (?:\[ [^\[\]]*\] )*: register \( [a-zA-Z]\d",
    needs_semicolon=r"\b(?:struct|class|enum|interface)\b[^()]*\Z|=\Z",
    sets_default=r"pack_matrix|\( (?:row|column)_major\b(?! \w)|_major \)",
    matrix=r"(?<!_major )\b(?:\w+\dx\d|matrix)\b",
    no_loose_data=r"(?:\[ [^;{}]*\] )?"
    r"(?:static|groupshared|typedef|\w*(?:Buffer|Texture|Sampler)\w*)\b",
)
