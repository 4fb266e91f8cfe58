"""`check` and `assert_matches`."""

from __future__ import annotations

import os
import shlex
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from shaderlayout.analysis.check.result import CheckResult
from shaderlayout.api.configuration import Pair, configured_pairs
from shaderlayout.api.pairs import check_pairs
from shaderlayout.diagnostics.errors import Error, UsageError, issue_warnings
from shaderlayout.readers.options import make_options
from shaderlayout.shader.block import Block
from shaderlayout.shader.shader import Shader
from shaderlayout.types.layouts import Layout

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from shaderlayout.api.loading import ReadingOptions

ShaderTarget = str | os.PathLike[str] | Shader | Block | Layout


def check(
    shader: ShaderTarget,
    host: object,
    *,
    host_flags: str | Sequence[str] = (),
    compile_commands: str | os.PathLike[str] | None = None,
    ignore: Iterable[str] = (),
    **options: Unpack[ReadingOptions],
) -> CheckResult:
    """Find out whether a host's type puts the same data at the same bytes as a shader's.

    shader            `"FILE:NAME"`, a block, a shader with one block, or a layout.
    host              `"FILE:TYPE"`, a NumPy dtype, a ctypes class, or another shader.
    host_flags        for the host's compiler.
    compile_commands  a `compile_commands.json` to take that compiler and its flags from.
    ignore            codes to leave out.

    The other arguments are those of `load`. Raises an `Error` if a side cannot be read.
    """
    flags = tuple(shlex.split(host_flags) if isinstance(host_flags, str) else map(str, host_flags))
    pair = Pair(
        shader=shader,
        host=host,
        options=make_options(**options),
        flags=flags,
        rust_flags=flags,
        second_flags=flags,
        compile_commands=None if compile_commands is None else os.fspath(compile_commands),
        ignore=frozenset([ignore] if isinstance(ignore, str) else ignore),
    )
    return _raising(check_pairs([pair]))[0]


def assert_matches(
    shader: ShaderTarget | None = None,
    host: object = None,
    *,
    config: str | os.PathLike[str] | None = None,
    host_flags: str | Sequence[str] = (),
    compile_commands: str | os.PathLike[str] | None = None,
    ignore: Iterable[str] = (),
    **options: Unpack[ReadingOptions],
) -> None:
    """Like `check`, but raises `AssertionError` with the report, and warns of the rest.

    With no pair, it checks those in `config`, or in the nearest configuration.
    """
    __tracebackhide__ = True
    if shader is None and host is None:
        results = _raising(check_pairs(configured_pairs(os.fspath(config) if config else None)))
    elif shader is None or host is None:
        raise UsageError("invalid-argument", "give both a shader and a host, or neither")
    else:
        results = [
            check(
                shader,
                host,
                host_flags=host_flags,
                compile_commands=compile_commands,
                ignore=ignore,
                **options,
            )
        ]
    if failed := [result for result in results if not result.ok]:
        from shaderlayout.pictures.result_text import check_lines
        from shaderlayout.pictures.styled import plain

        raise AssertionError(plain(line for result in failed for line in check_lines(result)))
    for result in results:
        issue_warnings(result.diagnostics)


def _raising(outcomes: list[CheckResult | Error]) -> list[CheckResult]:
    for outcome in outcomes:
        if isinstance(outcome, Error):
            raise outcome
    return [outcome for outcome in outcomes if isinstance(outcome, CheckResult)]
