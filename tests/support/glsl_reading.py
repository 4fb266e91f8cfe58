"""Short ways to read a piece of GLSL."""

import pytest

import shaderlayout


def read(text, version="450", **options):
    return shaderlayout.parse(f"#version {version}\n{text}", language="glsl", **options)


def offsets(text, **options):
    """Of the members of the last block."""
    *_, block = read(text, **options).blocks.values()
    return [member.offset for member in block.members]


def warnings(text, **options):
    return [diagnostic.code for diagnostic in read(text, **options).diagnostics]


def refusal(text, **options):
    with pytest.raises(shaderlayout.Error) as caught:
        read(text, **options)
    return caught.value.diagnostic
