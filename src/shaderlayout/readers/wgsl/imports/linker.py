"""From a name in one module to the declaration that it means, in whichever module that is."""

import os
from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from dataclasses import replace
from typing import NamedTuple

from shaderlayout.diagnostics import Error, InputError, Source, Span, codes, limits
from shaderlayout.diagnostics.wording import did_you_mean
from shaderlayout.readers.options import Options
from shaderlayout.readers.wgsl.imports.directives import import_cycle
from shaderlayout.readers.wgsl.imports.library import Library, Origin
from shaderlayout.readers.wgsl.module import CONSTANTS, Definition, Function, Import, Module
from shaderlayout.syntax.includes import Headers


class Symbol(NamedTuple):
    """A declaration, by the module that has it and its name there."""

    module: Module
    name: str

    @property
    def definition(self) -> Definition:
        return self.module.definitions[self.name]

    @property
    def extent(self) -> range:
        return self.module.extents[self.name]


class MissingConstant(InputError):
    """The host supplies a value, as `constants::NAME` or `#{NAME}`, and no `-D` gave it."""

    name: str


class Linker:
    """The modules of one shader. `root` is the file itself, and the others are loaded on demand.

    A home-made `#import a`, like older Bevy's, pastes the text of `a`, while naga_oil's makes
    `a::x` available. The text does not say which is meant, so both work: a bare name that means
    nothing else is looked for in all the modules that such imports join, which are `joined`.
    """

    def __init__(self, source: Source, options: Options, headers: Headers) -> None:
        self._library = Library(source.path, options, headers)
        self.root = root = self._library.parse(source)
        self._library.values.update((name, value) for name, (value, _) in root.defines.items())
        self.extensions = set(root.extensions)
        self.joined = [root]
        self.is_pasting = False
        """Whether a name was found that only pasting provides."""
        self.unjoined: list[tuple[Import, Error]] = []
        """The imports that may be meant to paste a file, which cannot be read."""
        self._modules = {Origin(os.path.abspath(source.path)): root}
        self._depths = {root: 0}
        self._size = len(root.tokens.texts)
        self._constants: dict[str, Module] = {}
        self._join(root, [root])
        for origin in map(Origin, map(os.path.abspath, options.concatenated)):
            with suppress(Error):  # It is reported as a file of its own.
                if origin not in self._modules:
                    self._modules[origin] = self._load(origin, root)
                    self.joined.append(self._modules[origin])

    @property
    def modules(self) -> list[Module]:
        """The root, and the modules that have been needed so far."""
        return list(self._modules.values())

    @property
    def includes(self) -> tuple[str, ...]:
        paths = (path for each in self.modules for path in (each.path, *each.pasted))
        return tuple(dict.fromkeys(paths))[1:]

    def bare_names(self, module: Module) -> set[str]:
        """The names without `::` that may mean a declaration in a module."""
        names = {*module.definitions, *module.imports}
        for each in (*self.joined, *self._wildcard_modules(module)):
            names.update(each.definitions)
        return names

    def lookup(self, module: Module, name: str, at: int) -> Symbol | None:
        """The declaration that a name or a path means, or `None` for a predeclared or unknown name.

        Raises an `Error` if the name is imported, and its module cannot be read or lacks it.
        """
        if name in module.definitions and "::" not in name:
            return Symbol(module, name)
        first, *rest = path = tuple(map(str.strip, name.split("::")))
        imported = module.imports.get(first)
        if imported and rest:
            return self._item(module, (*imported.path, *rest), imported.at)
        if rest:
            return self._item(module, path, at)
        if imported and not self._is_joined(module, imported):
            # `#import config` may be about a file that is missing, and `config` a pasted variable.
            pasted = self._pasted(module, name) if len(imported.path) == 1 else None
            return pasted or self._item(module, imported.path, imported.at)
        for other in self._wildcard_modules(module):
            if name in other.definitions:
                return Symbol(other, name)
        return self._pasted(module, name)

    def unknown(self, module: Module, error: InputError) -> Error:
        """The error for an unknown name: that of a missing import which may declare it, if any."""
        for wildcard in module.wildcards:
            self._module(module, wildcard.path, wildcard.at)
        if not self.unjoined or module not in self.joined:
            return error
        cause = copy(self.unjoined[0][1])
        notes = (*cause.diagnostic.notes, f"without it, {error.diagnostic.message}")
        cause.diagnostic = replace(cause.diagnostic, notes=notes)
        return cause

    # Imports of whole modules

    def _join(self, module: Module, importers: list[Module]) -> None:
        limits.IMPORTS.check(len(module.whole_imports), Span(module.path))
        mentions = _mentions(module) if module.whole_imports else set()
        for imported in module.whole_imports:
            try:
                other = self._find(module, imported.path, imported.at)
                if other is None and not _can_wait(imported.path, mentions):
                    self._require_item(module, imported)
            except Error as error:
                if error.code.group == "limit":
                    raise
                self.unjoined.append((imported, error))
                continue
            if other and other in importers:
                paths = [each.path for each in (*importers, other)]
                raise import_cycle(paths, module.span(imported.at))
            if other and other not in self.joined:
                self.joined.append(other)
                self._join(other, [*importers, other])

    def _require_item(self, module: Module, imported: Import) -> None:
        """Raise an `Error` unless an import that is not of a module is of an item."""
        path, at = imported
        if len(path) == 1 or self._find(module, path[:-1], at) is None:
            raise _not_found(module, path, at)
        self._item(module, path, at)

    def _is_joined(self, module: Module, imported: Import) -> bool:
        is_whole = imported in module.whole_imports
        return is_whole and self._find(module, imported.path, imported.at) is not None

    def _pasted(self, module: Module, name: str) -> Symbol | None:
        if len(self.joined) == 1 or module not in self.joined:
            return None
        owners = [each for each in self.joined if name in each.definitions]
        if len(owners) > 1 and not isinstance(owners[0].definitions[name], Function):
            message = f"`{name}` is declared in both `{owners[0].path}` and `{owners[1].path}`"
            raise owners[1].error(codes.DUPLICATE_NAME, message, owners[1].definitions[name].at)
        if not owners:
            return None
        # A function may be a built-in one that a module of naga_oil happens to declare too.
        self.is_pasting |= not isinstance(owners[0].definitions[name], Function)
        return Symbol(owners[0], name)

    def _wildcard_modules(self, module: Module) -> Iterator[Module]:
        for wildcard in module.wildcards:
            with suppress(Error):  # `unknown` reports it, if a name turns out to be missing.
                yield self._module(module, wildcard.path, wildcard.at)

    # Paths

    def _item(self, module: Module, path: tuple[str, ...], at: int) -> Symbol:
        """The declaration at a path, through any modules that only import it from another."""
        for _ in range(limits.IMPORT_DEPTH.most):
            name = path[-1]
            if path[:-1] == (CONSTANTS,):
                if name in self._library.values:
                    return self._constant(name)
                if self._find(module, path[:-1], at) is None:
                    raise _missing_constant(name, module.span(at))
            owner = self._module(module, path[:-1] or path, at)
            if len(path) > 1 and name in owner.definitions:
                return Symbol(owner, name)
            if len(path) == 1 or name not in owner.imports:
                hint = did_you_mean(name, owner.definitions)
                if hint is None and owner.guards:
                    hint = "if a condition guards it, set that with `-DNAME`"
                message = f"`{owner.path}` declares no `{name}`"
                raise module.error(codes.UNKNOWN_NAME, message, at, hint)
            module, (path, at) = owner, owner.imports[name]
        message = f"`{path[-1]}` is only ever imported, and never declared"
        raise module.error(codes.CIRCULAR_DEFINITION, message, at)

    def _constant(self, name: str) -> Symbol:
        if name not in self._constants:
            source = Source(f"<-D{name}>", f"const {name} = {self._library.values[name]};")
            self._constants[name] = self._library.parse(source)
        return Symbol(self._constants[name], name)

    def _module(self, importer: Module, path: tuple[str, ...], at: int) -> Module:
        if module := self._find(importer, path, at):
            return module
        raise _not_found(importer, path, at)

    def _find(self, importer: Module, path: tuple[str, ...], at: int) -> Module | None:
        with importer.located(at):
            origin = self._library.find(path, importer.path, importer.has_directives)
            if origin is None:
                return None
            if origin not in self._modules:
                self._modules[origin] = self._load(origin, importer)
        return self._modules[origin]

    def _load(self, origin: Origin, importer: Module) -> Module:
        depth = self._depths.get(importer, 0) + 1
        limits.IMPORT_DEPTH.check(depth)
        limits.IMPORTS.check(len(self._modules))
        module = copy(self._library.load(origin))
        module.diagnostics = self.root.diagnostics
        self._size += len(module.tokens.texts)
        limits.TOKENS.check(self._size)
        self._depths[module] = depth
        self.extensions |= module.extensions
        return module

    def refuse_imported_defines(self) -> None:
        """Refuse a `#define` that another module tests. Whether that one sees it is not known."""
        for module in (each for each in self.modules[1:] if each.defines):
            tested = {name for each in self.modules if each is not module for name in each.tested}
            for name, (_, span) in module.defines.items():
                if name in tested:
                    raise _imported_define(name, span)


def _missing_constant(name: str, span: Span) -> MissingConstant:
    hint = f"give it one with `-D{name}=VALUE`"
    error = MissingConstant(codes.UNKNOWN_NAME, f"`{name}` has no value", span, help=hint)
    error.name = name
    return error


def _not_found(importer: Module, path: tuple[str, ...], at: int) -> InputError:
    name = "::".join(path).strip('"')
    hint = "give the folder that holds it, or its package, with `-I`"
    return importer.error(codes.INCLUDE_NOT_FOUND, f"cannot find the module `{name}`", at, hint)


def _mentions(module: Module) -> set[str]:
    """A module's words, and each start of a path such as `a::b::`, outside its plain imports."""
    texts = module.tokens.texts
    own = {each.at for each in module.whole_imports}
    words = {text for at, text in enumerate(texts) if at not in own}
    paths = (path.split("::") for path in words & module.paths)
    return words | {"::".join((*path[:at], "")) for path in paths for at in range(1, len(path))}


def _can_wait(path: tuple[str, ...], mentions: set[str]) -> bool:
    """Whether an `#import a::b` is plainly not about pasting, so that only its uses need it."""
    name = path[-1]
    if len(path) > 1 and (name[0].isupper() or name in mentions):
        return True
    return f"{name}::" in mentions or "::".join((*path, "")) in mentions


def _imported_define(name: str, span: Span) -> InputError:
    message = f"`{name}` is defined in an imported file, and used in another"
    hint = f"define it in the shader itself, or with `-D{name}`"
    return InputError(codes.UNSUPPORTED_IMPORT, message, span, help=hint)
