"""Compiler flags, spelled as the compilers spell them so that a build's can be pasted."""
