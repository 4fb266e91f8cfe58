"""The WGSL files that Rust code joins into one module, since WGSL has no `#include`.

concat!(include_str!("common.wgsl"), include_str!("sky.wgsl"))
const COMMON: &str = include_str!("common.wgsl");  ...  format!("{COMMON}{SKY}")
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable

from shaderlayout.project.discovery.host_index import COMMENT_OR_LITERAL

_INCLUDED = r'include_str!\(\s*"([^"]+\.wgsl)"'
_NAMED = re.compile(rf"\b(?:const|static|let)\s+(\w+)[^=;]*=\s*{_INCLUDED}\s*\)\s*;")
_JOINS = re.compile(r"\+|\b(?:concat|format|join)\b")


def concatenated_files(hosts: Iterable[str], read: Callable[[str], str]) -> dict[str, list[str]]:
    """For each WGSL file, the others in the first statement that joins it with any."""
    found: dict[str, list[str]] = {}
    for host in (path for path in hosts if path.endswith(".rs") and '.wgsl"' in read(path)):
        code = COMMENT_OR_LITERAL.sub(lambda it: it[0] if it[0][0] == '"' else " ", read(host))
        variables = dict(_NAMED.findall(code))
        for statement in filter(_JOINS.search, code.split(";")):
            mentions = re.findall(rf"{_INCLUDED}|(\w+)", statement)
            names = filter(None, (name or variables.get(word) for name, word in mentions))
            folder = os.path.dirname(host)
            paths = dict.fromkeys(os.path.normpath(os.path.join(folder, each)) for each in names)
            for path in paths if len(paths) > 1 else ():
                found.setdefault(path, [each for each in paths if each != path])
    return found
