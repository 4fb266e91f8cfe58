"""GLSL files that hold each stage after a heading, such as `#[vertex]` or `#type vertex`."""

from shaderlayout.diagnostics import Source
from shaderlayout.readers.containers.program import Program
from shaderlayout.readers.glsl.preprocessing import headed_stages
from shaderlayout.system.text_files import Files


def programs(source: Source, files: Files) -> list[Program] | None:
    """One for each stage. GLSL's reader takes that stage's part of the text."""
    return [
        Program(name=stage, source=source, language="glsl", stage=stage)
        for stage in headed_stages(source)
    ] or None
