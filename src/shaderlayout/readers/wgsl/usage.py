"""Which names a function's body refers to, found without parsing it.

WGSL has no macros and no overloading, so a name in a body means the module's declaration unless
it is a member's, or a parameter or a local declaration hides it. That makes the answer exact: it
is what WebGPU calls static use, and builds an `"auto"` pipeline layout from.
"""

from collections.abc import Container, Iterable, Iterator
from itertools import compress

from shaderlayout.diagnostics import Error
from shaderlayout.readers.wgsl.imports.linker import Linker, MissingConstant, Symbol
from shaderlayout.readers.wgsl.module import Function, Module, Variable
from shaderlayout.shader.unreadable import Unreadable

_DECLARES = ("let", "var", "const")


def references(texts: list[str], body: range, names: Container[str]) -> Iterator[int]:
    """The positions in a body where one of `names` refers to the declaration outside it."""
    hidden: dict[str, range] = {}
    for at in compress(body, map(names.__contains__, texts[body.start : body.stop])):
        name = texts[at]
        if texts[at - 1] in (".", "@") or at in hidden.get(name, ()):
            continue
        if (keyword := _declaring_keyword(texts, at)) is not None:
            hidden[name] = _scope(texts, keyword, body.stop)
        elif texts[at - 2 : at] != ["var", "<"]:
            yield at


def _declaring_keyword(texts: list[str], at: int) -> int | None:
    if texts[at - 1] in _DECLARES:
        return at - 1
    if texts[at - 1] == ">":  # var<function> name
        for keyword in (at - 4, at - 5):
            if texts[keyword : keyword + 2] == ["var", "<"]:
                return keyword
    return None


def _scope(texts: list[str], keyword: int, limit: int) -> range:
    """A local's scope: from the end of its declaration to that of its block or `for` loop."""
    start = next((at for at in range(keyword, limit) if texts[at] == ";"), limit)
    depth = 0 if texts[keyword - 2 : keyword] == ["for", "("] else 1
    position = start
    while position < limit:
        end = texts.index("}", position)
        depth += texts[position:end].count("{") - 1
        if depth <= 0:
            return range(start, end)
        position = end + 1
    return range(start, limit)


class Uses:
    """Which declarations each declaration refers to, in its own module and in others."""

    def __init__(self, linker: Linker) -> None:
        self._linker = linker
        self._names: dict[Module, set[str]] = {}
        self._direct: dict[Symbol, dict[str, Symbol]] = {}
        self._unset: dict[Symbol, list[str]] = {}
        self.missing: dict[Symbol, list[Unreadable]] = {}
        """For each function that has been reached, the imports in its body that cannot be read."""

    def reached_from(self, starts: Iterable[Symbol]) -> dict[Symbol, None]:
        """These declarations and all that they use, through any chain, the nearest first."""
        waiting = list(starts)
        reached = dict.fromkeys(waiting)
        for symbol in waiting:
            for used in self.named_by(symbol):
                if used not in reached:
                    reached[used] = None
                    waiting.append(used)
        return reached

    def unset_constants(self, symbol: Symbol) -> list[str]:
        """The constants that a declaration needs, at any depth, and that no `-D` gave."""
        reached = self.reached_from([symbol])
        return list(dict.fromkeys(name for each in reached for name in self._unset.get(each, ())))

    def named_by(self, symbol: Symbol) -> list[Symbol]:
        """The declarations that one refers to itself."""
        return list(self.spelled_by(symbol).values())

    def spelled_by(self, symbol: Symbol) -> dict[str, Symbol]:
        """The declarations that one refers to itself, by the names that it calls them."""
        if symbol not in self._direct:
            self._direct[symbol] = dict(self._find_named(symbol))
        return self._direct[symbol]

    def _find_named(self, symbol: Symbol) -> Iterator[tuple[str, Symbol]]:
        module, definition = symbol.module, symbol.definition
        texts, names, extent = module.tokens.texts, self._names_in(module), symbol.extent
        body = definition.body if isinstance(definition, Function) else range(extent.stop, 0)
        in_body = {}
        if isinstance(definition, Function):
            in_body = {texts[at]: at for at in references(texts, body, names)}
            for parameter in definition.parameters:
                in_body.pop(parameter.name, None)
        outside = {
            texts[at]: at
            for at in range(extent.start, body.start)
            if texts[at] in names and texts[at - 1] not in (".", "@") and texts[at + 1] != ":"
        }
        for name, at in (outside | in_body).items():
            try:
                if at != definition.at and (used := self._linker.lookup(module, name, at)):
                    yield name, used
            except Error as error:
                if error.code.group == "limit":
                    raise
                # Outside a body, the error is met again by whatever resolves the declaration.
                if isinstance(error, MissingConstant):
                    self._unset.setdefault(symbol, []).append(error.name)
                elif name in in_body:
                    missing = Unreadable("import", name, error.diagnostic)
                    self.missing.setdefault(symbol, []).append(missing)

    def _names_in(self, module: Module) -> set[str]:
        if module not in self._names:
            if module is self._linker.root and module.is_plain:  # Only its bindings are wanted.
                names = {
                    each.name for kind in (Function, Variable) for each in module.defined(kind)
                }
            else:
                names = self._linker.bare_names(module) | module.paths
            self._names[module] = names
        return self._names[module]
