"""Modules from their files, each parsed once for a batch of shaders."""

import os
from functools import lru_cache
from typing import NamedTuple

from shaderlayout.diagnostics import Error, Source, Span
from shaderlayout.readers.options import Options
from shaderlayout.readers.wgsl import dialects
from shaderlayout.readers.wgsl.expressions import is_path
from shaderlayout.readers.wgsl.imports import conditions
from shaderlayout.readers.wgsl.imports.directives import Preprocessor
from shaderlayout.readers.wgsl.lexicon import WGSL_LEXICON
from shaderlayout.readers.wgsl.module import Module
from shaderlayout.readers.wgsl.parser import parse_module
from shaderlayout.syntax.includes import Headers
from shaderlayout.syntax.lexer import LexedFile
from shaderlayout.syntax.tokens import Tokens
from shaderlayout.system.text_files import Files

_MODULES_KEPT = 1024


class Origin(NamedTuple):
    """Where a module's text is: an absolute path, or a name with the text that the caller gave."""

    path: str
    text: str | None = None


class _Shared:
    """What the shaders of a batch share: locators by `-I` folders, and modules or their errors."""

    def __init__(self, files: Files) -> None:
        from shaderlayout.readers.wgsl.imports.locator import Locator

        self.locator = lru_cache(maxsize=None)(lambda folders: Locator(files, folders))
        self.modules: dict[object, Module | Error] = {}


class Library:
    """Finds and parses modules for one shader. `values` are its conditions and constants."""

    def __init__(self, path: str, options: Options, headers: Headers) -> None:
        self.values = _given_values(options)
        self._headers = headers
        self._options = options
        self._folders = tuple(options.values("-I"))
        self._is_relative = not os.path.isabs(path)

    def find(self, path: tuple[str, ...], importer: str, by_search: bool) -> Origin | None:
        """A module's text. `by_search` prefers naga_oil's way to find it to WESL's."""
        name = "::".join(path).strip('"')
        if (text := self._options.include_finder(self._headers).supplied(name)) is not None:
            return Origin(name, text)
        locator = self._headers.shared(_Shared).locator(self._folders)
        folder = os.path.dirname(os.path.abspath(importer))
        file = locator.by_search(path, folder) if by_search else locator.by_folders(path, folder)
        return Origin(file) if file else None

    def load(self, origin: Origin) -> Module:
        """An imported module. It is shared, so it must not be changed."""
        if self._options.includes is not None:  # What it pastes in may differ in the next call.
            return self.parse(self._source(origin))
        modules = self._headers.shared(_Shared).modules
        key = (origin, self._is_relative, self._folders, frozenset(self.values.items()))
        if key not in modules:
            if len(modules) == _MODULES_KEPT:
                del modules[next(iter(modules))]
            try:
                modules[key] = self._headers.module(
                    (key, self._options.recover), lambda: self.parse(self._source(origin))
                )
            except Error as error:
                modules[key] = error.at(Span(origin.path))
        if isinstance(module := modules[key], Error):
            raise module.with_traceback(None)
        return module

    def _source(self, origin: Origin) -> Source:
        if origin.text is not None:
            return Source(origin.path, origin.text)
        name = origin.path
        if self._is_relative and os.path.splitdrive(name)[0] == os.path.splitdrive(os.getcwd())[0]:
            name = os.path.relpath(name)
        return self._headers.files.source(origin.path, name)

    def _text_to_paste(self, name: str, importer: str) -> LexedFile | None:
        origin = self.find(tuple(name.split("::")), importer, by_search=True)
        return LexedFile(self._source(origin), WGSL_LEXICON) if origin else None

    def parse(self, source: Source) -> Module:
        """A module under the conditions of `values`."""
        preprocessor = Preprocessor(self.values, self._text_to_paste)
        preprocessor.add(LexedFile(source, WGSL_LEXICON))
        output, map = preprocessor.output, preprocessor.map
        tokens, guards = Tokens(output.texts, output.origins, map, source.path), output.guards
        tokens.check_nesting()
        if self._headers.screen:
            self._headers.screen(tokens, [range(each.start, each.stop) for each in guards])
        dialects.refuse_template(tokens, source.text)
        if conditions.may_be_in(source.text) or preprocessor.pasted:
            removed, guards = conditions.Translation(tokens, preprocessor.values).run(guards)
            texts = conditions.without(tokens.texts[:-1], removed)
            tokens = Tokens(texts, conditions.without(output.origins, removed), map, source.path)
        module = Module(source.path, tokens, self._options.recover)
        module.guards, module.pasted = guards, preprocessor.pasted
        module.has_directives = preprocessor.has_directives
        module.defines = {
            name: (preprocessor.values[name], map.span(origin))
            for name, origin in preprocessor.defined.items()
        }
        if "::" in source.text or module.has_directives:
            module.paths = frozenset(filter(is_path, (t for t in set(tokens.texts) if "::" in t)))
        parse_module(module)
        return module


def _given_values(options: Options) -> dict[str, str]:
    """The value of each name that `-D` gives and no later `-U` takes away."""
    values = {}
    for flag, written in options.definitions:
        name, _, value = written.partition("=")
        values[name] = value.strip() or "true"
        if flag == "-U":
            del values[name]
    return values
