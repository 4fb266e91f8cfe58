"""Reading on after an error, by reading the shader again without the declaration that has it.

    struct Light { vec3 color float range; };      // an error: the struct is broken
    uniform Lights { Light lights[4]; };           // it names `Light`, so it is affected
    uniform Fog { float density; };                // it is read as usual

No parser knows of this. Each stops at its first error, and `readers/recovering.py` runs it again
with that error as a *fault*. Before the parser sees the tokens, `segments` cuts them into top-level
declarations, by their brackets and, where those do not match, by their indentation. `losses` finds
the segments that a fault breaks and those that it may affect, and overwrites their tokens with `;`,
which every language allows between declarations. So no position moves.

A fault in a directive or a comment stops the preprocessor, so `masks` blanks it in the text. If the
lost text may have held anything, as a missing include may, it is a *gap*. After a gap, a segment
is affected if a condition decides it or if it relies on a default such as the matrix order.

Each imported module is a stream of tokens of its own. A name that one loses is lost in all.

All that differs between languages is a `Grammar`, in each reader's `recovery.py`.
"""
