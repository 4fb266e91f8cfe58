"""Short ways to read a piece of a shader, and to look at what comes back."""

import pytest

import shaderlayout


def hlsl(text, flags="", **options):
    return shaderlayout.parse(text, language="hlsl", flags=flags, **options)


def wgsl(text, **options):
    return shaderlayout.parse(text, language="wgsl", **options)


def offsets(block):
    return [member.offset for member in block.members]


def codes(result):
    return [diagnostic.code for diagnostic in result.diagnostics]


def refusal_by(call):
    """A function that takes the arguments of `call`, which must fail, and gives the diagnostic."""

    def refusal(*arguments, **options):
        with pytest.raises(shaderlayout.Error) as caught:
            call(*arguments, **options)
        return caught.value.diagnostic

    return refusal
