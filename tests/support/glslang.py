"""Compiling GLSL with glslang."""

from support.tools import run_tool


def compile_glsl(folder, name, text, *flags):
    """The path of the SPIR-V. `name` gives the stage by its extension."""
    source, binary = folder / name, folder / f"{name}.spv"
    source.write_text(text)
    run_tool("glslangValidator", "-V", *flags, "-o", binary, source)
    return binary
