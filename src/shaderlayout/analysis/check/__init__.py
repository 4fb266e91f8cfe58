"""Do two layouts put the same data at the same bytes?

Spelling must not matter, so both sides are first reduced to `shapes`. `pairing` decides which
members belong together, `values` compares a pair that holds no struct, and `matching` walks the
structs and tells causes from consequences. `repairs` plans the edits that `dialects` spells.
"""
