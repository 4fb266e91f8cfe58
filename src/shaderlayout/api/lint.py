"""`lint`."""

from collections.abc import Iterable, Sequence
from typing import cast

from shaderlayout.analysis.lint.linting import lint_shader
from shaderlayout.analysis.lint.result import LintResult
from shaderlayout.analysis.lint.settings import Settings
from shaderlayout.analysis.lint.shared_structs import lint_placements, placements
from shaderlayout.diagnostics import Diagnostic, require_loaded
from shaderlayout.diagnostics.ignoring import known_codes
from shaderlayout.shader.shader import Shader


def lint(
    shader: Shader | Sequence[Shader], *, ignore: Iterable[str] = (), apis: Iterable[str] = ()
) -> list[Diagnostic]:
    """Find a shader's layout hazards, which are errors, and its wasted bytes.

    Given a list of shaders, it also finds a struct that they share and read in two ways.
    `ignore` lists codes to leave out. With `apis`, a layout that differs among them is an error.
    """
    is_list = isinstance(shader, list | tuple) and shader
    shaders = cast(Sequence[Shader], shader if is_list else [shader])
    for each in shaders:
        require_loaded(each, (Shader,), "`lint` takes a shader")
    names = tuple(apis.split(",") if isinstance(apis, str) else apis)
    settings = Settings(known_codes(ignore), names)
    found = [finding for each in shaders for finding in lint_shader(each, settings)]
    found += lint_placements((placed for each in shaders for placed in placements(each)), settings)
    distinct = {(each.code, each.message, str(each.span)): each for each in found}
    return LintResult(distinct.values(), len(shaders))
