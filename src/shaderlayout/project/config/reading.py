"""From a configuration's TOML table to its model, with every key checked."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from shaderlayout.diagnostics import Error, InputError, Source, Span, codes
from shaderlayout.diagnostics.ignoring import known_codes
from shaderlayout.diagnostics.wording import choices_hint
from shaderlayout.project.config.model import (
    BuildSettings,
    Configuration,
    Expectations,
    Forbidden,
    ListedPipeline,
    PathPattern,
    ScopedSettings,
    Selector,
)
from shaderlayout.project.layout_choices import VALUE_TYPES, layout_choices
from shaderlayout.project.pairs import (
    FileTarget,
    Pair,
    PairSettings,
)
from shaderlayout.project.workspace import Workspace
from shaderlayout.readers.flags import Flag
from shaderlayout.readers.options import Options, make_options
from shaderlayout.shader.host_languages import HOST_LANGUAGES
from shaderlayout.system.command_lines import split_flag_string
from shaderlayout.system.paths import is_pattern

_READING_KEYS: dict[str, type] = {
    **dict.fromkeys(("language", "stage", "entry", "rules", "compiler"), str),
    "opengl": bool,
    "direct3d": bool,
    "constants": dict,
    "shader-flags": list,
}
_SHADER_KEYS = {**_READING_KEYS, "permutations": list}
_FLAG_SETTINGS: list[str] = [
    each.flags_setting for each in HOST_LANGUAGES.values() if each.flags_setting
]
_BUILD_KEYS = {**_SHADER_KEYS, **dict.fromkeys(_FLAG_SETTINGS, list), "compile-commands": str}
_SIDE_KEYS: dict[str, type] = {"shader": str, "host": str}
_PAIR_KEYS = {
    **_SIDE_KEYS,
    **_SHADER_KEYS,
    "host-flags": list,
    "compile-commands": str,
    "ignore": list,
}
_TOP_KEYS = {
    **dict.fromkeys(("check", "settings", "forbid", "link"), list),
    "expect": dict,
    "lint": dict,
    **_BUILD_KEYS,
    "ignore": list,
}
_SETTINGS_KEYS = {"files": list, **_BUILD_KEYS}
_CHOICE_KEYS: dict[str, type] = {key: dict if type else list for key, type in VALUE_TYPES.items()}
_LINK_KEYS = {"stages": list, **_READING_KEYS, "ignore": list, "name": str, **_CHOICE_KEYS}
_EXPECT_KEYS: dict[str, type] = {"pairs": list, "no-host": list}
_LINT_KEYS: dict[str, type] = dict.fromkeys(("files", "ignore", "apis"), list)
_LISTS_OF_TABLES = ("check", "settings", "forbid", "link", "pairs")
_TYPE_NAMES = {str: "a string", bool: "true or false", dict: "a table", list: "a list"}


def read_configuration(workspace: Workspace, source: Source, table: Any) -> Configuration:
    """The configuration in a table that was parsed from `source`."""
    return _Reader(workspace, source).read(table)


def _numbered(top: Mapping[str, Any], key: str) -> Iterator[tuple[Any, str]]:
    """Each table of an array, with the words for it in an error."""
    for number, entry in enumerate(top.get(key, ()), 1):
        yield entry, f"`[[{key}]]` number {number}"


class _Reader:
    """Validates a TOML table, and makes a `Configuration` of it."""

    def __init__(self, workspace: Workspace, source: Source) -> None:
        self._workspace, self._source, self._path = workspace, source, source.path

    def read(self, table: Any) -> Configuration:
        top = self._checked(table, _TOP_KEYS, "the configuration")
        lint = self._checked(top.get("lint", {}), _LINT_KEYS, "`[lint]`")
        ignore = frozenset(top.get("ignore", ()))
        defaults = Configuration(
            path=self._path,
            top_level=self._build_settings(top),
            scoped=tuple(self._scoped(*each) for each in _numbered(top, "settings")),
            ignore=ignore,
            forbidden=tuple(self._forbidden(*each) for each in _numbered(top, "forbid")),
            expectations=self._expectations(top["expect"]) if "expect" in top else None,
            pipelines=tuple(self._pipeline(*each) for each in _numbered(top, "link")),
            lint_files=tuple(map(self._located, lint.get("files", ()))),
            lint_ignore=ignore.union(lint.get("ignore", ())),
            lint_apis=tuple(lint.get("apis", ())),
        )
        pairs = (self._pair(*each, defaults) for each in _numbered(top, "check"))
        return replace(defaults, pairs=tuple(pairs))

    def _build_settings(self, table: Mapping[str, Any]) -> BuildSettings:
        options = self._options(table)
        return BuildSettings(
            options=options.tolerating(options.constants),  # A run may read only some shaders.
            host_flags={key: tuple(table.get(key, ())) for key in _FLAG_SETTINGS},
            compile_commands=self._compile_commands(table),
        )

    def _scoped(self, entry: Any, where: str) -> ScopedSettings:
        own = self._checked(entry, _SETTINGS_KEYS, where, required=["files"])
        paths = [self._located(each) for each in own["files"]]
        for path in paths:
            # A misspelt folder would silently leave its shaders with the wrong flags.
            if not (is_pattern(path) or os.path.exists(path or os.curdir)):
                raise self._error(f"{where} names `{path}`, which does not exist", "files")
        return ScopedSettings(tuple(map(PathPattern.of, paths)), self._build_settings(own))

    def _forbidden(self, entry: Any, where: str) -> Forbidden:
        own = self._checked(entry, _SIDE_KEYS, where)
        if not any(own.values()):
            raise self._error(f"{where} has neither `shader` nor `host`")
        return Forbidden(self._selector(own.get("shader")), self._selector(own.get("host")))

    def _selector(self, text: str | None) -> Selector | None:
        if not text:
            return None
        path, name = self._target(text)
        return Selector(PathPattern.of(path), name)

    def _expectations(self, table: Any) -> Expectations:
        own = self._checked(table, _EXPECT_KEYS, "`[expect]`")
        pairs = []
        for number, entry in enumerate(own.get("pairs", ()), 1):
            where = f"pair number {number} in `[expect]`"
            sides = self._checked(entry, _SIDE_KEYS, where, required=_SIDE_KEYS)
            pairs.append((self._declaration(sides["shader"]), self._declaration(sides["host"])))
        return Expectations(tuple(pairs), tuple(map(self._declaration, own.get("no-host", ()))))

    def _declaration(self, text: str) -> FileTarget:
        """`FILE:NAME`, with the path spelled as a search spells it."""
        path, name = self._target(text)
        if not name:
            raise self._error(f"in `[expect]`, `{text}` must have the form `FILE:NAME`")
        return FileTarget(os.path.relpath(path or os.curdir), name)

    def _pipeline(self, entry: Any, where: str) -> ListedPipeline:
        own = self._checked(entry, _LINK_KEYS, where, required=["stages"])
        stages = tuple(map(self._located, own["stages"]))
        try:
            choices = [c for key in VALUE_TYPES for c in layout_choices(key, own.get(key, ()))]
        except Error as error:
            raise error.at(Span(self._path)) from None
        ignore = frozenset(own.get("ignore", ()))
        return ListedPipeline(stages, self._options(own), ignore, own.get("name"), tuple(choices))

    def _pair(self, entry: Any, where: str, defaults: Configuration) -> Pair:
        own = self._checked(entry, _PAIR_KEYS, where, required=_SIDE_KEYS)
        pair = defaults.pair(self._target(own["shader"]), self._target(own["host"]))
        settings = PairSettings(
            self._options(own),
            tuple(own.get("host-flags", ())),
            self._compile_commands(own),
            frozenset(own.get("ignore", ())),
        )
        return pair.with_settings(settings)

    def _target(self, text: str) -> FileTarget:
        return FileTarget(*self._workspace.split_target(self._located(text)))

    def _compile_commands(self, table: Mapping[str, Any]) -> str | None:
        return self._located(path) if (path := table.get("compile-commands")) else None

    def _options(self, table: Mapping[str, Any]) -> Options:
        for name, value in table.get("constants", {}).items():
            if not isinstance(value, int | float):
                raise self._error(f"the constant `{name}` must be a number", name)
        given = {key: table[key] for key in _SHADER_KEYS if key in table}
        try:
            options = make_options(flags=given.pop("shader-flags", ()), **given)
        except Error as error:
            raise error.at(Span(self._path)) from None
        flags = tuple(
            Flag("-I", (self._located(flag.values[0]),)) if flag.name == "-I" else flag
            for flag in options.flags
        )
        return replace(options, flags=flags)

    def _located(self, path: str) -> str:
        return os.path.join(os.path.dirname(self._path), path)

    def _checked(
        self, table: Any, keys: Mapping[str, type], where: str, required: Iterable[str] = ()
    ) -> dict[str, Any]:
        if not isinstance(table, dict):
            raise self._error(f"{where} must be a table")
        checked = {}
        for key, value in table.items():
            if key not in keys:
                raise self._error(f"{where} has no setting `{key}`", key, choices_hint(key, keys))
            if key.endswith("-flags") and isinstance(value, str):
                try:
                    value = split_flag_string(value)
                except Error as error:
                    raise self._error(f"in `{key}`, {error.diagnostic.message}", key) from None
            if not isinstance(value, keys[key]):
                raise self._error(f"`{key}` must be {_TYPE_NAMES[keys[key]]}", key)
            words = value if isinstance(value, list) and key not in _LISTS_OF_TABLES else []
            if not all(isinstance(word, str) for word in words):
                raise self._error(f"`{key}` must be a list of strings", key)
            checked[key] = self._codes(words) if key == "ignore" else value
        for key in required:
            if not checked.get(key):
                raise self._error(f"{where} has no `{key}`")
        return checked

    def _codes(self, words: list[str]) -> frozenset[str]:
        try:
            return known_codes(words)
        except Error as error:
            raise self._error(error.diagnostic.message, "ignore", error.diagnostic.help) from None

    def _error(self, message: str, key: str | None = None, hint: str | None = None) -> InputError:
        """An error at a key's line, if the key is written once. `tomllib` keeps no positions."""
        lines = self._source.text.split("\n")
        pattern = re.compile(rf"(^|[\s{{,]){re.escape(key or '')}\s*=")
        found = [number for number, line in enumerate(lines, 1) if key and pattern.search(line)]
        span = Span(self._path, found[0] if len(found) == 1 else None)
        return InputError(codes.INVALID_CONFIGURATION, message, span, help=hint)
