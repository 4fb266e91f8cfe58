"""The constants that Rust code gives to WGSL, where they have one value throughout the project.

    ShaderDefVal::UInt("MAX_LIGHTS".into(), MAX_LIGHTS as u32)          Bevy
    ("MAX_LIGHTS".to_string(), ShaderDefValue::UInt(8))                 naga_oil

Only a name that some shader uses as a value counts. One that a condition tests is a switch, which
the code may set for some pipelines and not for others.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from shaderlayout.diagnostics import Error
from shaderlayout.project.workspace import Workspace

_SETS = re.compile(
    r'(?:ShaderDefVal::U?Int\(\s*(?:String::from\()?|\(\s*(?=[^()]*\(\),\s*ShaderDefValue))"(\w+)"'
    r"(?:\)|\.\w+\(\))\s*,\s*(?:ShaderDefValue::U?Int\()?((?:[^(),;]|\([^()]*\))*)"
)
_USED_AS_VALUE = re.compile(r"(?:constants::|#\{?)([A-Z]\w*)")
_CONDITION = re.compile(r"(?:#\s*(?:el(?:se)?\s*)?if(?:n?def)?\b|@(?:el)?if\s*\()([^\n)]*)")
_VARIABLE = re.compile(r"\b(?!as\b|[ui](?:\d+|size)\b)[a-z_]\w*\b(?!::)")


class ShaderDef(NamedTuple):
    """A constant's value, and the first place that sets it."""

    name: str
    value: int
    path: str
    line: int


def certain_shader_defs(
    workspace: Workspace, hosts: Iterable[str], shaders: Iterable[str], read: Callable[[str], str]
) -> Iterator[ShaderDef]:
    """The constants that every call in the Rust files among `hosts` sets to the same value."""
    texts = [read(path) for path in shaders if path.endswith((".wgsl", ".wesl"))]
    wanted = {name for text in texts for name in _USED_AS_VALUE.findall(text)}
    for condition in (each for text in texts for each in _CONDITION.findall(text)):
        wanted.difference_update(re.findall(r"\w+", condition))
    calls = _calls({path: read(path) for path in hosts if wanted and path.endswith(".rs")})
    for name in sorted(wanted.intersection(calls)):
        if not any(_VARIABLE.search(expression) for _, _, expression in calls[name]):
            values = {_value(workspace, path, expression) for path, _, expression in calls[name]}
            if len(values) == 1 and (value := values.pop()) is not None:
                yield ShaderDef(name, value, *calls[name][0][:2])


def _calls(texts: Mapping[str, str]) -> dict[str, list[tuple[str, int, str]]]:
    """For each name, the file, the line and the expression of each call that sets it."""
    calls = defaultdict(list)
    for path, text in texts.items():
        for call in _SETS.finditer(text) if "ShaderDefVal" in text else ():
            calls[call[1]].append((path, text.count("\n", 0, call.start()) + 1, call[2].strip()))
    return calls


def _value(workspace: Workspace, path: str, expression: str) -> int | None:
    """Have the Rust reader evaluate an expression as an array's length, under every `cfg`."""
    if expression.isdecimal():
        return int(expression)
    array = f"[u8; ({expression}) as usize]"
    try:
        hosts = workspace.hosts.read(path, array, workspace.toolchain_for(path))
    except Error:
        return None
    return hosts[0].layout.size if len(hosts) == 1 else None
