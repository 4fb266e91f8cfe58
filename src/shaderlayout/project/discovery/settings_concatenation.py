"""The WGSL files that a program joins into one module, since WGSL has no `#include`.

Rust often shows that in one statement:

    concat!(include_str!("common.wgsl"), include_str!("sky.wgsl"))
    const COMMON: &str = include_str!("common.wgsl");  ...  format!("{COMMON}{SKY}")

Otherwise a name that a shader uses and does not declare shows which other file it needs.
"""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable

from shaderlayout.project.discovery.evidence_folders import nearest
from shaderlayout.project.discovery.host_index import (
    blank_comments_and_literals,
    without_comments,
)

_INCLUDED = r'include_str!\(\s*"([^"]+\.wgsl)"'
_NAMED = re.compile(rf"\b(?:const|static|let)\s+(\w+)[^=;]*=\s*{_INCLUDED}\s*\)\s*;")
_JOINS = re.compile(r"\+|\b(?:concat|format|join)\b")
_DECLARED = re.compile(r"\b(struct|alias|const|override|let|var|fn)\b(?:\s*<[^>]*>)?\s*(\w+)")
_IN_A_TYPE = re.compile(r"[:<,]\s*([^\W\d]\w*)\b(?!\s*[:(.])")
_ENTRY_POINT = re.compile(r"@(?:vertex|fragment|compute)\b")
_IMPORT = re.compile(r"(?m)^[ \t]*(?:#[ \t]*(?:import|include|define_import_path)|import)\b")


def concatenated_files(hosts: Iterable[str], read: Callable[[str], str]) -> dict[str, list[str]]:
    """For each WGSL file, the others in the first statement that joins it with any."""
    found: dict[str, list[str]] = {}
    for host in (path for path in hosts if path.endswith(".rs") and '.wgsl"' in read(path)):
        code = without_comments(read(host))
        variables = dict(_NAMED.findall(code))
        for statement in filter(_JOINS.search, code.split(";")):
            mentions = re.findall(rf"{_INCLUDED}|(\w+)", statement)
            names = filter(None, (name or variables.get(word) for name, word in mentions))
            folder = os.path.dirname(host)
            paths = dict.fromkeys(os.path.normpath(os.path.join(folder, each)) for each in names)
            for path in paths if len(paths) > 1 else ():
                found.setdefault(path, [each for each in paths if each != path])
    return found


class Libraries:
    """The WGSL files that have neither an entry point nor an import, by what they declare."""

    def __init__(self, shaders: Iterable[str], read: Callable[[str], str]) -> None:
        texts = {path: read(path) for path in shaders if path.endswith(".wgsl")}
        self._code = {
            path: blank_comments_and_literals(text)
            for path, text in texts.items()
            if not _IMPORT.search(text)
        }
        self._declaring: dict[str, list[str]] = defaultdict(list)
        for path, code in self._code.items():
            for keyword, name in () if _ENTRY_POINT.search(code) else _DECLARED.findall(code):
                if keyword in ("struct", "alias", "const"):
                    self._declaring[name].append(path)

    def needed_by(self, shader: str) -> list[str]:
        """Those that alone, or nearest, declare a type or a length that a shader lacks."""
        files = [shader]
        declared: set[str] = set()
        for path in files if self._declaring else ():
            code = self._code.get(path, "")
            declared.update(name for _, name in _DECLARED.findall(code))
            for name in sorted(set(_IN_A_TYPE.findall(code)) - declared):
                found = nearest(self._declaring.get(name, ()), shader)
                if len(set(found)) == 1 and found[0] not in files:
                    files.append(found[0])
        return files[1:]
