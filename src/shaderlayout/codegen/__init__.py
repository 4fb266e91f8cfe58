"""Declarations in other languages that hold the same data at the same bytes.

A layout may put any member anywhere, but a language places members by its own rules. So `plan/`
first finds types that the language will put at the wanted bytes, and the language's module in
`targets/` only spells them. No layout is recomputed: a type is made to fit, or it is refused.

Take the std140 block `{ vec3 tint; float weights[2]; }`, for C. `tint` has the 16 bytes up to the
next member, and C's own type fits with a gap after it. `weights` has a stride of 16, and C gives
floats a stride of 4, so each element goes into a struct of 16 bytes:

    typedef struct PaddedFloat { float value; uint8_t _pad0[12]; } PaddedFloat;
    typedef struct Block { float tint[3]; uint8_t _pad0[4]; PaddedFloat weights[2]; } Block;

`registry.write` is the way in. A new language is a module in `targets/` and a name in `TARGETS`.
HLSL and SPIR-V reach bytes in ways of their own, which are in `hlsl/` and `spirv/`.
`pipelines/` adds the tables of a graphics API to a host language's structs.
"""
