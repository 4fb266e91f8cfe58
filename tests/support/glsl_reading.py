"""Short ways to read a piece of GLSL."""

import shaderlayout
from support.reading import codes, refusal_by


def read(text, version="450", **options):
    return shaderlayout.parse(f"#version {version}\n{text}", language="glsl", **options)


def offsets(text, **options):
    """Of the members of the last block."""
    *_, block = read(text, **options).blocks.values()
    return [member.offset for member in block.members]


def warnings(text, **options):
    return codes(read(text, **options))


refusal = refusal_by(read)
