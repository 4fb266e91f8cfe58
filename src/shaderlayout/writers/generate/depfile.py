"""A dependency file, in the form that gcc writes and Make, Ninja and CMake read."""

from __future__ import annotations

import re
from collections.abc import Iterable

from shaderlayout.diagnostics.errors import UsageError


def depfile(target: str, sources: Iterable[str]) -> str:
    """Each source is also a target of no rule, so that Make goes on when one is removed."""
    names = [_escaped(path) for path in dict.fromkeys(sources)]
    rule = " \\\n  ".join([f"{_escaped(target)}:", *names])
    return "".join(f"{line}\n" for line in (rule, *(f"{name}:" for name in names)))


def _escaped(path: str) -> str:
    if not path.isprintable():
        raise UsageError("invalid-argument", f"a dependency file cannot hold the path `{path}`")
    spaces_kept = re.sub(r"(\\*) ", lambda found: f"{found[1] * 2}\\ ", path)
    return re.sub(r"#|(?<!^[A-Za-z]):", r"\\\g<0>", spaces_kept).replace("$", "$$")
