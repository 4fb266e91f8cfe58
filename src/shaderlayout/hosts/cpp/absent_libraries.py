"""What an absent library leaves open: its version, or how a missing header has set it up.

A stand-in gives the library's types. The type is read under each of the choices here, and has a
verdict only if they agree.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from shaderlayout.hosts.cpp import missing_headers, stand_ins
from shaderlayout.hosts.cpp.flags import Flags
from shaderlayout.hosts.cpp.project import Project
from shaderlayout.hosts.cpp.source_text import Conditional

if TYPE_CHECKING:
    from shaderlayout.hosts.cpp.conditions import Conditions
    from shaderlayout.hosts.cpp.unit import Unit

_GLM_SETUPS = (
    ("GLM_FORCE_DEFAULT_ALIGNED_GENTYPES", "GLM_FORCE_INTRINSICS"),
    ("GLM_FORCE_QUAT_DATA_WXYZ",),
)
_USES_GLM = re.compile(r"glm(?:::|;)")
# The stand-in comes before the project's files, so it would not see these macros.
_SETS_UP_GLM = re.compile(
    r"namespace\s+glm\s*\{|GLM_FORCE_\w*(?:ALIGNED|INTRINSICS|PURE|ARCH|SSE|AVX|NEON|XYZ)"
)


def has_glm_from_missing_header(project: Project, paths: Sequence[str], flags: Flags) -> bool:
    """Whether files use GLM without including it, and lack a header that may, as a submodule's."""
    includes = [each for path in paths for each in project.includes(path, flags)]
    if any(stand_ins.for_header(include.name) is stand_ins.GLM for include, _ in includes):
        return False
    missing = (include.name for include, header in includes if header is None)
    if all(stand_ins.for_header(name) or missing_headers.is_well_known(name) for name in missing):
        return False
    texts = [project.text(path).text for path in paths]
    return any(map(_USES_GLM.search, texts)) and not any(map(_SETS_UP_GLM.search, texts))


def telling_versions(macro: str, conditionals: Iterable[Conditional]) -> list[int]:
    """Values of a version macro that reach every branch of the `#if`s that test it.

    The list is empty unless those only compare it with numbers.
    """
    operand = rf"(?:^|[(;]|&&|\|\|)\s*{macro}\s*"
    comparison = rf"{operand}(?:[<>]=?|[=!]=)\s*([1-9]\d*)\b(?!\s*(?:[-+*/%^<>]|[&|][^&|]))"
    tests = " ; ".join(branch.argument for each in conditionals for branch in each.branches)
    rest = re.sub(rf"{comparison}|\bdefined[\s(]*{macro}\b", "", tests)
    if re.search(rf"\b{macro}\b", rest):
        return []
    bounds = map(int, re.findall(comparison, tests))
    return sorted({bound + step for bound in bounds for step in (-1, 0, 1)})


def open_choices(unit: Unit, conditions: Conditions) -> list[Flags]:
    """The flags for each other way in which the absent libraries may be."""
    undefined = {test.macro for test in conditions.undefined}
    choices = [
        Flags(macros=((macro, str(version)),))
        for macro in sorted(undefined)
        if any(re.fullmatch(each.macros, macro) for each in unit.stand_ins_used)
        for version in telling_versions(macro, conditions.conditionals)
    ]
    if (glm := unit.stand_ins_used.get(stand_ins.GLM)) and unit.in_project(glm) == glm:
        setups = (macros for macros in _GLM_SETUPS if macros[0] in undefined)
        choices += (Flags(macros=tuple((name, "1") for name in each)) for each in setups)
    return choices
