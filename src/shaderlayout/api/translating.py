"""`translate_file` and `translate_text`."""

from __future__ import annotations

import os
import warnings
from typing import TYPE_CHECKING

from shaderlayout.diagnostics.errors import ShaderWarning
from shaderlayout.readers.options import make_options
from shaderlayout.syntax.files import read_bytes
from shaderlayout.translate.translation import Translation, translate

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from shaderlayout.api.loading import ReadingOptions


def translate_file(path: str | os.PathLike[str], to: str, **options: Unpack[ReadingOptions]) -> str:
    """A GLSL compute shader in another language. `to` is `hlsl`; the options are `load`'s.

    Raises an `Error` if the shader is wrong or cannot be translated, and issues a `ShaderWarning`
    for each doubt, such as a binding that had to move.
    """
    name = os.fspath(path)
    return _warned(translate(name, read_bytes(name), to, make_options(**options)))


def translate_text(
    source: str,
    to: str,
    *,
    path: str | os.PathLike[str] = "<text>",
    **options: Unpack[ReadingOptions],
) -> str:
    """Like `translate_file`, for text. `path` is its name in messages."""
    return _warned(translate(os.fspath(path), source, to, make_options(**options)))


def _warned(translation: Translation) -> str:
    for diagnostic in translation.warnings:
        warnings.warn(str(diagnostic), ShaderWarning, stacklevel=3)
    return translation.text
