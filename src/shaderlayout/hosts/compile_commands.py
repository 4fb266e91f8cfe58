"""Taking a file's flags from a build's `compile_commands.json`."""

from __future__ import annotations

import json
import os
import re
import shlex
from typing import Any, NamedTuple

from shaderlayout.diagnostics.errors import Error, InputError
from shaderlayout.diagnostics.source import Span
from shaderlayout.syntax.files import read_bytes

_NAME = "compile_commands.json"
_LAUNCHERS = ("ccache", "sccache", "distcc")
_CPP_SUFFIXES = (".cc", ".cpp", ".cxx", ".c++")
SOURCE_SUFFIXES = (".c", *_CPP_SUFFIXES)


class BuildCommand(NamedTuple):
    compiler: str
    flags: tuple[str, ...]
    folder: str
    source: str


def nearest_database(path: str) -> str | None:
    """In the file's folder or one above, or in a `build` there. Not above the project's root."""
    folder = os.path.dirname(os.path.abspath(path))
    while True:
        for candidate in (os.path.join(folder, _NAME), os.path.join(folder, "build", _NAME)):
            if os.path.isfile(candidate):
                return candidate
        is_root = folder == os.getcwd() or os.path.exists(os.path.join(folder, ".git"))
        if is_root or folder == os.path.dirname(folder):
            return None
        folder = os.path.dirname(folder)


def command_for(path: str, database: str, needs_cpp: bool) -> BuildCommand:
    """The file's own command. A header borrows that of a source that includes it."""
    database = os.path.join(database, _NAME) if os.path.isdir(database) else database
    try:
        home = os.path.dirname(os.path.abspath(database))
        entries = {
            _source(entry, home): entry for entry in reversed(json.loads(read_bytes(database)))
        }
        source = _best_source(os.path.realpath(path), list(entries), needs_cpp)
        entry = entries[source]
        folder = os.path.join(home, entry["directory"])
        words = [str(word) for word in entry.get("arguments") or shlex.split(entry["command"])]
        compiler, *flags = words[os.path.basename(words[0]) in _LAUNCHERS :]
    except Error:
        raise
    except (ValueError, TypeError, KeyError, IndexError, AttributeError) as error:
        message = f"this is not a list of compile commands ({type(error).__name__}: {error})"
        raise InputError("invalid-compile-commands", message, Span(database)) from None
    own = [word for word in flags if os.path.realpath(os.path.join(folder, word)) != source]
    compiler = os.path.join(folder, compiler) if os.path.dirname(compiler) else compiler
    return BuildCommand(compiler, tuple(word for word in own if word != "--"), folder, source)


def include_of(path: str) -> re.Pattern[bytes]:
    """Matches a line that includes a file of this name."""
    name = re.escape(os.fsencode(os.path.basename(path)))
    return re.compile(rb"#\s*include\s*[<\"](?:[^\n]*/)?" + name + rb"[>\"]")


def _source(entry: Any, home: str) -> str:
    return os.path.realpath(os.path.join(home, entry["directory"], entry["file"]))


def _best_source(path: str, sources: list[str], needs_cpp: bool) -> str:
    if path in sources:
        return path
    stem = os.path.splitext(os.path.basename(path))[0]

    def nearness(source: str) -> tuple[bool, int]:
        is_twin = os.path.splitext(os.path.basename(source))[0] == stem
        return is_twin, len(os.path.commonpath([path, source]))

    suffixes = _CPP_SUFFIXES if needs_cpp else SOURCE_SUFFIXES
    usable = [each for each in sources if each.lower().endswith(suffixes)] or sources
    ranked = sorted(usable, key=nearness, reverse=True)
    include = include_of(path)
    users = (each for each in ranked if os.path.isfile(each) and include.search(read_bytes(each)))
    return next(users, ranked[0])
