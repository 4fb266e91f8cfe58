"""The page of `show --html` for a document."""

from collections.abc import Sequence

from shaderlayout.analysis.lint.settings import Settings
from shaderlayout.analysis.survey import survey
from shaderlayout.diagnostics import Error, InputError, Span, codes
from shaderlayout.report.html.show_page import failure_section, shader_section, show_page
from shaderlayout.shader.shader import Shader
from shaderlayout.shader.structs import with_structs_as_blocks


def byte_map_page(path: str, readings: Sequence[Shader | Error], settings: Settings) -> str:
    """A header that has no layouts of its own is shown through a shader that includes it."""
    shaders = [
        with_structs_as_blocks(each) if each.is_file_of_structs else each
        for each in readings
        if isinstance(each, Shader)
    ]
    if shaders:
        best = max(shaders, key=lambda each: (bool(each.blocks), each.path == path))
        section = shader_section(survey(best, settings))
    else:
        no_shader = InputError(codes.NO_SHADERS, "this document holds no shader", Span(path))
        error = next((each for each in readings if isinstance(each, Error)), no_shader)
        section = failure_section(path, error.diagnostics)
    return show_page([section]).decode()
