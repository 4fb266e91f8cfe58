"""Finding a shader's modules, reading each file once, and joining their tokens."""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from shaderlayout.diagnostics import Diagnostic, Error, Source, Span, codes, limits
from shaderlayout.readers.hlsl.preprocessing import LEXICON
from shaderlayout.readers.options import Options
from shaderlayout.readers.slang.finder import ProjectFinder
from shaderlayout.readers.slang.outline import Import, Outline
from shaderlayout.syntax.includes import Found, Headers
from shaderlayout.syntax.macro_trace import MacroTrace, Switches
from shaderlayout.syntax.preprocessor import Preprocessor, object_macros
from shaderlayout.syntax.tokens import Tokens
from shaderlayout.system import disk
from shaderlayout.system.text_files import Files

_PREDEFINED = object_macros(
    {"__SLANG__": 1, "__SLANG_COMPILER__": 1, "__HLSL__": 0, "__HLSL_VERSION": 2018}
)
_BUILT_IN_MODULES = ("glsl.slang",)


class _SlangPreprocessor(Preprocessor):
    def directive(self, name: str, words: list[str], span: Span) -> None:
        if name not in ("language", "lang", "version", "extension"):
            super().directive(name, words, span)


class ParsedFile(NamedTuple):
    """A file as every shader sees it, since no macro enters a module or leaves it."""

    outline: Outline
    includes: tuple[str, ...]
    diagnostics: tuple[Diagnostic, ...]
    imported: dict[Import, Found | None]


def _new_cache(files: Files) -> dict[object, ParsedFile | Error]:
    return {}


@dataclass(eq=False)
class File:
    """A file in one program. `base` is the position of its first token there."""

    outline: Outline
    base: int
    module: Module


@dataclass(eq=False)
class Module:
    """A file with those that it `__include`s. `failures` say why some are missing."""

    files: list[File] = field(default_factory=list)
    imports: list[Module] = field(default_factory=list)
    exports: list[Module] = field(default_factory=list)
    failures: list[Error] = field(default_factory=list)

    @cached_property
    def visible(self) -> list[Module]:
        """This module, those that it imports, and what they export in turn."""
        found = list(dict.fromkeys((self, *self.imports)))
        seen = set(found)
        for module in found:
            found += [each for each in module.exports if each not in seen]
            seen.update(module.exports)
        return found


class _JoinedTrace(MacroTrace):
    """The macros behind the tokens of several files."""

    def __init__(self) -> None:
        super().__init__()
        self._files: list[tuple[range, MacroTrace]] = []

    def __bool__(self) -> bool:
        return any(trace for _, trace in self._files)

    def append(self, positions: range, trace: MacroTrace) -> None:
        self._files.append((positions, trace))
        self.deciding.update(trace.deciding)

    def between(self, start: int, stop: int) -> Switches:
        return frozenset().union(
            *(
                trace.between(max(0, start - file.start), stop - file.start)
                for file, trace in self._files
                if start < file.stop and file.start < stop
            )
        )


class JoinedTokens(Tokens):
    """The tokens of several files, each with its own end."""

    def __init__(self) -> None:
        self.texts = []
        self._bases: list[int] = []
        self._parts: list[Tokens] = []
        self.trace = self._trace = _JoinedTrace()

    def append(self, tokens: Tokens) -> int:
        """Add a file's tokens, and return the position of the first."""
        self._bases.append(len(self.texts))
        self._parts.append(tokens)
        self._trace.append(
            range(self._bases[-1], len(self.texts) + len(tokens.texts)), tokens.trace
        )
        self.texts += tokens.texts
        limits.TOKENS.check(len(self.texts))
        return self._bases[-1]

    def span(self, index: int) -> Span:
        part = bisect_right(self._bases, index) - 1
        return self._parts[part].span(index - self._bases[part])


class Program:
    """A shader with all that it imports. `root` is its own module."""

    def __init__(self, source: Source, options: Options, headers: Headers) -> None:
        self.tokens = JoinedTokens()
        self.includes: dict[str, None] = {}
        self.diagnostics: list[Diagnostic] = []
        self._options = options
        self._finder = ProjectFinder(options, headers)
        # Text that the caller supplies may differ from one call to the next.
        self._cache = headers.shared(_new_cache) if options.includes is None else {}
        self._modules: dict[object, Module] = {}
        self._open: list[Module] = []
        self._file_count = 0
        parsed = self._with_imports(self._outline(source), source.path)
        self.root = self._load(parsed, self._finder.key_of(source.path))

    @cached_property
    def modules(self) -> list[Module]:
        """All modules in the order in which their parameters are bound: the nearest first."""
        found = [self.root]
        seen = {self.root}
        for module in found:
            found += [each for each in dict.fromkeys(module.imports) if each not in seen]
            seen.update(module.imports)
        return found

    def _outline(self, source: Source) -> ParsedFile:
        """A file whose imports have not been looked for."""
        preprocessor = _SlangPreprocessor(LEXICON, self._finder)
        preprocessor.macros.update(_PREDEFINED)
        preprocessor.apply(self._options.definitions)
        outline = Outline(preprocessor.run(source))
        includes, diagnostics = tuple(preprocessor.includes), tuple(preprocessor.diagnostics)
        return ParsedFile(outline, includes, diagnostics, {})

    def _with_imports(self, parsed: ParsedFile, path: str) -> ParsedFile:
        imported = {each: self._find(each, parsed.outline, path) for each in parsed.outline.imports}
        return parsed._replace(imported=imported)

    def _find(self, line: Import, outline: Outline, importer: str) -> Found | None:
        beside = [outline.tokens.span(line.at).path, importer]
        results = (self._finder.find(path, beside, LEXICON, quoted=True) for path in line.paths)
        return next(filter(None, results), None)

    def _parse_once(self, source: Source) -> ParsedFile:
        key = (source.path, *self._options.definitions, *self._options.values("-I"))

        def outline() -> ParsedFile:
            disk.note_read(source.path)
            return self._outline(source)

        if key not in self._cache:
            try:
                parsed = self._finder.headers.module(key, outline)
                self._cache[key] = self._with_imports(parsed, source.path)
            except Error as error:
                self._cache[key] = error
        outcome = self._cache[key]
        if isinstance(outcome, Error):
            raise outcome.with_traceback(None)
        return outcome

    def _load(self, primary: ParsedFile, key: object) -> Module:
        module = self._modules[key] = Module()
        self._open.append(module)
        parts, keys = [primary], {key}
        for parsed in parts:
            file = File(parsed.outline, self.tokens.append(parsed.outline.tokens), module)
            module.files.append(file)
            self.includes.update(dict.fromkeys(parsed.includes))
            self.diagnostics += parsed.diagnostics
            for line, found in parsed.imported.items():
                try:
                    if found is None:
                        self._require_built_in(line, file)
                    elif line.keyword in ("import", "__import"):
                        self._import(line, found, file)
                    elif found.key not in keys:
                        keys.add(found.key)
                        parts.append(self._read(line, found, file))
                except Error as error:
                    if error.code.group == "limit" or error.code == codes.CIRCULAR_DEFINITION:
                        raise
                    module.failures.append(error)
        return self._open.pop()

    def _import(self, line: Import, found: Found, file: File) -> None:
        at = file.base + line.at
        module = self._modules.get(found.key)
        if module in self._open:
            message = f"`{found.file.source.path}` imports itself, through this import"
            hint = "modules cannot form a cycle; make them one module with `__include`"
            raise self.tokens.error(codes.CIRCULAR_DEFINITION, message, at, hint)
        if module is None:
            limits.IMPORT_DEPTH.check(len(self._open), self.tokens.span(at))
            module = self._load(self._read(line, found, file), found.key)
        file.module.imports.append(module)
        if line.is_exported:
            file.module.exports.append(module)

    def _read(self, line: Import, found: Found, file: File) -> ParsedFile:
        self._file_count += 1
        limits.IMPORTS.check(self._file_count, self.tokens.span(file.base + line.at))
        if found.on_disk:
            self.includes[found.file.source.path] = None
        return self._parse_once(found.file.source)

    def _require_built_in(self, line: Import, file: File) -> None:
        """Raise the error for a file that is not found, unless nothing can depend on it."""
        is_satisfied = line.keyword == "implementing" and file is not file.module.files[0]
        if line.paths[0] not in _BUILT_IN_MODULES and not is_satisfied:
            message, hint = f"cannot find `{line.paths[0]}`", "name its folder with `-I`"
            raise self.tokens.error(codes.INCLUDE_NOT_FOUND, message, file.base + line.at, hint)
