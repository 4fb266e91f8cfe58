"""Whole shaders from one language to another.

    glsl/     reads function bodies and checks their types, which gives a
    tree/     typed program that belongs to no language;
    passes/   bring it to a form in which order of evaluation cannot matter;
    hlsl/     prints that.

`translation.py` joins them.
"""
