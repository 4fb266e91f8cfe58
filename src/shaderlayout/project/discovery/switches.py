"""The blocks that a shader declares only if a macro is defined, such as one under `#ifdef FOG`.

The program that defines the macro does so at run time, where discovery cannot see it. So the shader
is read again with each such set of macros, and the blocks that are new there are added.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from shaderlayout.diagnostics import Error
from shaderlayout.diagnostics.wording import listed
from shaderlayout.project.discovery.files import text_of
from shaderlayout.project.discovery.subjects import ShaderSummary, summarize
from shaderlayout.project.discovery.unread_builds import LACKS_INPUT
from shaderlayout.project.workspace import Workspace
from shaderlayout.readers.flags import Flag
from shaderlayout.readers.options import Options

_MOST_SETS = 24
_WGSL_BUFFER = r"var\s*<\s*(?:uniform|storage|immediate|push_constant)\b"
_DIRECTIVE_OR_BUFFER = re.compile(
    rf"^[ \t]*#[ \t]*(if|el|endif)(.*)|{_WGSL_BUFFER}"
    r"|\b(?:uniform|buffer|cbuffer)\s+\w+\s*[{:]|(?:Constant|Structured)Buffer\s*<",
    re.MULTILINE,
)
_WESL_CONDITION = re.compile(rf"@if\s*\(([^()]*)\)\s*(?:\{{[^{{}}]*?|[^;{{}}]*?){_WGSL_BUFFER}")
# A name that starts with `_` or `GL_` is the compiler's to define.
_REQUIRED_NAME = re.compile(r"(?<![!\w])(?!GL_)[A-Z]\w*(?!\w|\s*[=<>!(])")


def with_switched_blocks(
    summary: ShaderSummary, workspace: Workspace, path: str, options: Options
) -> ShaderSummary:
    """Add to a shader's summary the blocks that need a macro, or why they cannot be read."""
    for switches in _switch_sets(text_of(path, workspace.files)):
        try:
            switched = summarize(workspace.read(path, switched_on(options, switches)))
        except Error as error:  # Other errors may only mean that the macros do not go together.
            if error.code in LACKS_INPUT:
                note = f"the shader was read with {listed(switches)} defined, as a block needs that"
                lack = replace(error.diagnostic, notes=(*error.diagnostic.notes, note))
                summary = summary._replace(errors=(*summary.errors, lack))
        else:
            summary = _with_new_blocks(summary, switched, switches)
    return summary


def _switch_sets(text: str) -> list[tuple[str, ...]]:
    """For each buffer under conditions, the macros that those conditions need."""
    conditions = [*_conditions_of_buffers(text), *_WESL_CONDITION.findall(text)]
    plain = (re.sub(r"defined\s*\(?\s*", "", each) for each in conditions)
    sets = (tuple(dict.fromkeys(_REQUIRED_NAME.findall(each))) for each in plain)
    return list(filter(None, dict.fromkeys(sets)))[:_MOST_SETS]


def _conditions_of_buffers(text: str) -> Iterator[str]:
    """The open `#if`s at each buffer. A later branch, or an `#ifndef`, needs no macro."""
    conditions: list[str] = []
    for found in _DIRECTIVE_OR_BUFFER.finditer(text) if "#if" in text else ():
        keyword, rest = found[1], re.split("/[/*]", found[2] or "")[0]
        if not keyword:
            yield " ".join(conditions)
        elif keyword == "if":
            conditions.append("" if rest.startswith("ndef") else rest)
        elif conditions:
            conditions[-1:] = [""] if keyword == "el" else []


def switched_on(options: Options, switches: Sequence[str]) -> Options:
    """The options with some macros defined, unless a flag of theirs says otherwise."""
    return replace(options, flags=(*(Flag("-D", (each,)) for each in switches), *options.flags))


def _with_new_blocks(
    summary: ShaderSummary, switched: ShaderSummary, switches: tuple[str, ...]
) -> ShaderSummary:
    """Add the blocks of a second reading that are new, or that now hold a struct of a new name."""
    known = {each.block for each in summary.sightings}
    types = {each.place.name for each in summary.sightings}
    new = (
        each._replace(switches=switches)
        for each in switched.sightings
        if each.block not in known or (each.uses and each.place.name not in types)
    )
    return summary._replace(sightings=(*summary.sightings, *new))
