"""Which resources an entry point's code really uses, and how far it reads into constant buffers.

`usage` finds all that the code *may* use. A root signature needs the opposite bound, since DXC
checks only what survives optimization. So this follows a global through local copies and calls to
where its value is used. Take

    cbuffer Draw { float4 tint; float4 fog; };
    float density(float4 value) { return value.x; }
    float4 main() : SV_Target { return tint * density(fog); }

`fog` is passed on whole, but the code reads only `fog.x`, which ends at byte 20.

An access is not certain where the compiler may remove it: under a condition that may be constant,
in a value that nothing uses, or in one of several overloads that may be meant. Nor is one in an
overloaded operator that `member_calls` sees no call of, since it knows only evident types.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence, Set
from typing import NamedTuple

from shaderlayout.diagnostics import Error
from shaderlayout.readers.hlsl.declared_names import NOT_TYPES, DeclaredNames
from shaderlayout.readers.hlsl.member_calls import MemberCall, calls_from
from shaderlayout.readers.token_lists import closers, declared_name, items, parameters_and_body
from shaderlayout.shader.block import Block
from shaderlayout.shader.entry_point import Access
from shaderlayout.shader.resource import Resource
from shaderlayout.syntax.expressions import ASSIGNMENTS
from shaderlayout.syntax.lexer import is_name
from shaderlayout.syntax.tokens import base_position
from shaderlayout.types.layouts import ArrayLayout, Layout, MatrixLayout, StructLayout, VectorLayout
from shaderlayout.types.paths import locate
from shaderlayout.types.spelling import join

_COUNTING = ("IncrementCounter", "DecrementCounter", "Append", "Consume")
_BUILT_IN_METHODS = (
    *_COUNTING,
    "Load",
    "Store",
    "Sample",
    "Gather",
    "GetDimensions",
    "Interlocked",
)
_COMPONENTS = {name: index % 4 for index, name in enumerate("xyzwrgba")}
_OPERAND_BOUNDS = ("&&", "||", "?", ":", "=", ",", ";", "{", "}", "return")
_MOST_CALLS = 5_000


class Part(NamedTuple):
    """A bound global, or a part of a constant buffer. Only the latter has a `layout`.

    `resources` are those inside a struct. One that holds nothing else has no `position`.
    """

    is_block: bool
    position: int | None
    path: str
    layout: Layout | None = None
    offset: int = 0
    is_certain: bool = True
    resources: tuple["Part", ...] = ()


class Code(NamedTuple):
    """A shader's tokens, and what its global names stand for.

    `ranges` is `Parser.code`, and `free_ends` has the end of each free function's range.
    """

    texts: Sequence[str]
    ranges: Mapping[str, Sequence[range]]
    free_ends: Set[int]
    names: DeclaredNames
    globals: Mapping[str, Part]


# What a local name stands for: a part, `True` for a value that may be constant, or `False`.
_Local = Part | bool


class _Call(NamedTuple):
    code: range
    arguments: tuple[_Local, ...]
    is_certain: bool
    this: _Local = False


def global_parts(
    buffers: Sequence[tuple[Block, bool]], resources: Sequence[Resource]
) -> dict[str, Part]:
    """What each global name stands for. A name that several namespaces have is not certain.

    Each buffer comes with whether its members are global names, as those of a `cbuffer` are.
    """
    parts = [Part(False, at, each.name) for at, each in enumerate(resources)]
    for at, (block, has_global_members) in enumerate(buffers):
        is_constant = block.register == "b" and not block.dimensions
        whole = Part(True, at, block.name, block.known_layout if is_constant else None)
        if not has_global_members:
            parts.append(whole)
            continue
        for member in block.members:
            layout = member.layout if is_constant else None
            parts.append(whole._replace(path=member.name, layout=layout, offset=member.offset))
    counts = Counter(each.path for each in parts)
    found = {each.path: each._replace(is_certain=counts[each.path] == 1) for each in parts}
    for each in list(found.values()):
        if (name := re.split(r"[.\[]", each.path)[0]) != each.path:
            holder = found.get(name, Part(False, None, name))
            found[name] = holder._replace(resources=(*holder.resources, each))
    return found


def find_accesses(code: Code, entries: Sequence[str]) -> list[Access]:
    """The accesses of these functions, and of all that they call."""
    starts = [(name, len(code.ranges.get(name, ())) == 1) for name in entries]
    starts.append(("operator", False))
    calls = {
        _Call(each, (), is_certain): None
        for name, is_certain in starts
        for each in code.ranges.get(name, ())
    }
    found: dict[Access, None] = {}
    pending = list(calls)
    for call in pending:
        walk = _Walk(code, call, binds_arguments=len(calls) < _MOST_CALLS)
        found.update(dict.fromkeys(walk.accesses))
        new = [each for each in dict.fromkeys(walk.calls) if each not in calls]
        calls.update(dict.fromkeys(new))
        pending += new
    return list(found)


class _Walk:
    """One pass over a function's body or a static's initializer, for `accesses` and `calls`."""

    def __init__(self, code: Code, call: _Call, binds_arguments: bool) -> None:
        self.accesses: list[Access] = []
        self.calls: list[_Call] = []
        self._code, self._texts = code, code.texts
        self._binds_arguments = binds_arguments
        parameters, self._body = parameters_and_body(code.texts, call.code)
        names = [declared_name(code.texts, each) for each in parameters]
        given = dict(zip(names, call.arguments, strict=False))
        self._scopes: list[dict[str, _Local]] = [{**dict.fromkeys(names, False), **given}]
        self._function, self._this = call.code, call.this
        self._owner = code.names.owner(call.code)
        self._member_calls: dict[int, MemberCall] = {}
        self._receivers: dict[int, _Local] = {}
        self._uncertain_until = 0 if call.is_certain else self._body.stop
        self._passed_on: set[int] = set()
        self._mentions = Counter(code.texts[self._body.start : self._body.stop])
        self._closers = closers(code.texts, self._body)
        for at in self._body if code.names.has_methods else ():
            if is_name(self._texts[at]) and self._texts[at - 1] != ".":
                self._member_calls |= {it.at: it for it in calls_from(code.names, at, call.code)}
        for at in self._body:
            self._visit(at)

    def _visit(self, at: int) -> None:
        texts, text = self._texts, self._texts[at]
        if at in self._member_calls and self._call_member(self._member_calls[at]):
            return
        if text == "{":
            self._scopes.append({})
        elif text == "}" and len(self._scopes) > 1:
            self._scopes.pop()
        elif text in ("if", "switch", "while") and texts[at + 1] == "(":
            condition = range(at + 2, self._closers.get(at + 1, at))
            if at >= self._uncertain_until and self._has_constant_operand(condition):
                self._doubt_statement(at)
        elif text in ("?", "&&", "||"):
            if at >= self._uncertain_until and self._is_constant(self._operand_before(at)):
                self._doubt_until(self._statement_end(at))
        elif not is_name(text) or at in self._passed_on:
            return
        elif self._is_declared(at):
            self._declare(at)
        elif texts[at - 1] != "." and (found := self._part_at(at)):
            if not self._is_receiver(at, found[1]):
                self._use(at, *found)
        elif text in self._code.ranges and not any(text in scope for scope in self._scopes):
            self._call(at)

    # Names

    def _is_declared(self, at: int) -> bool:
        before, after = self._texts[at - 1], self._texts[at + 1]
        if before in (">", ","):
            return after == "="
        return is_name(before) and before not in NOT_TYPES and after in ("=", ";", ",", "[")

    def _declare(self, at: int) -> None:
        value: _Local = False
        if self._texts[at + 1] == "=":
            end = self._statement_end(at)
            value = self._value_of(range(at + 2, end - 1), is_passed_on=True)
            if value is True and self._texts[at - 2] != "const":
                value = False  # It may be assigned to later.
            if self._mentions[self._texts[at]] == 1:
                self._doubt_until(end)
        self._scopes[-1][self._texts[at]] = value

    def _meaning(self, name: str) -> _Local | None:
        for scope in reversed(self._scopes):
            if name in scope:
                return scope[name]
        if name == "this":
            return self._this
        if not (holder := self._code.names.holder(self._owner, name)):
            return self._code.globals.get(name)
        if name in holder.methods:
            return None
        if not isinstance(self._this, Part):
            return False
        return _selected(self._this, (".", name)) or self._this._replace(is_certain=False)

    def _value_of(self, expression: range, is_passed_on: bool) -> _Local:
        """What a name stands for once it is given this expression."""
        found = self._part_at(expression.start) if expression and is_passed_on else None
        if found is None or found[1] != expression.stop:
            return self._is_constant(expression)
        self._passed_on.add(expression.start)
        is_certain = found[0].is_certain and expression.start >= self._uncertain_until
        return found[0]._replace(is_certain=is_certain)

    # Parts

    def _part_at(self, at: int) -> tuple[Part, int] | None:
        """The narrowest part that the expression at `at` surely selects, and where that ends."""
        texts, part = self._texts, self._meaning(self._texts[at])
        if not isinstance(part, Part):
            return None
        start, end = at, at + 1
        while part.layout or part.resources:
            is_call = is_name(texts[start - 2]) and texts[start - 2] not in NOT_TYPES
            if texts[start - 1] == "(" and texts[end] == ")" and not is_call:
                start, end = start - 1, end + 1
                continue
            step = texts[end : end + (3 if texts[end] == "[" else 2)]
            if step[0] not in (".", "[") or not (inner := _selected(part, step)):
                break
            part, end = inner, end + len(step)
        return part, end

    def _use(self, at: int, part: Part, end: int) -> None:
        texts, layout = self._texts, part.layout
        if texts[end] in ASSIGNMENTS:  # Only a local variable can be assigned to.
            owner = next((s for s in reversed(self._scopes) if texts[at] in s), self._scopes[-1])
            whole = owner.get(texts[at])
            owner[texts[at]] = isinstance(whole, Part) and whole._replace(is_certain=False)
            if texts[end] == "=":
                return
        if part.resources:  # A call or a copy that is not followed may use any of the struct.
            for each in (*part.resources, part):
                self._use(at, each._replace(is_certain=False, resources=()), end)
            return
        if part.position is None:
            return
        is_certain = part.is_certain and at >= self._uncertain_until
        after = self._closers.get(end, end - 1) + 1 if texts[end] == "[" else end
        counts = texts[after] == "." and texts[after + 1] in _COUNTING
        access = Access(part.is_block, part.position, part.path, 0, counts, is_certain)
        if layout is None:
            self.accesses.append(access)
            return
        # A cast, a subscript or a copy of a struct may need only some of it.
        is_whole = not isinstance(layout, StructLayout | ArrayLayout) and (
            texts[at - 1] != ")" and texts[end] not in (".", "[")
        )
        all_of_it = access._replace(end=part.offset + layout.extent)
        if not is_whole:
            self.accesses.append(access._replace(end=part.offset + 1))
        self.accesses.append(all_of_it._replace(is_certain=is_certain and is_whole))

    # Calls

    def _is_receiver(self, start: int, end: int) -> bool:
        """Whether a part is the object of a method or an operator, which then has it as `this`."""
        call = self._member_calls.get(end + 1 if self._texts[end] == "." else end)
        if not (call and call.receiver == range(start, end) and self._binds_arguments):
            return False
        self._receivers[call.at] = self._value_of(call.receiver, is_passed_on=True)
        return bool(self._overloads(call))

    def _overloads(self, call: MemberCall) -> list[range]:
        return [each for each in call.overloads if self._takes(each, len(call.arguments), call.at)]

    def _call_member(self, call: MemberCall) -> bool:
        """Follow a call whose struct is known. Returns whether any overload can be meant."""
        overloads = self._overloads(call)
        is_followed = self._binds_arguments and len(overloads) == 1
        arguments = tuple(self._value_of(each, True) for each in call.arguments if is_followed)
        this = self._receivers.get(call.at, False) if call.receiver else self._this
        is_certain = is_followed and call.at >= self._uncertain_until
        self.calls += (_Call(each, arguments, is_certain, this) for each in overloads)
        return bool(overloads)

    def _call(self, at: int) -> None:
        texts, candidates = self._texts, self._code.ranges[self._texts[at]]
        is_certain, arguments = at >= self._uncertain_until, []
        if texts[at - 1] == "." and texts[at].startswith(_BUILT_IN_METHODS):
            names = self._code.names
            declared = names.lookup(base_position(texts, at), self._function, self._owner)
            if not any(each.type_name in names.structs for each in declared):
                return
            is_certain = False
        if texts[at + 1] == "(":
            given = [each for each in items(texts, at + 2, self._body.stop) if each]
            candidates = [each for each in candidates if self._takes(each, len(given), at)]
            is_followed = self._binds_arguments and len(candidates) == 1
            arguments = [self._value_of(each, is_followed) for each in given]
        elif texts[at + 1] != "<":  # Not a template's call, so a static variable.
            initializers = (each for each in candidates if not self._is_function(each))
            candidates = [] if texts[at - 1] == "." else list(initializers)
        if not self._binds_arguments:
            arguments, is_certain = [], False
        is_certain = is_certain and len(candidates) == 1
        self.calls += (_Call(each, tuple(arguments), is_certain) for each in candidates)

    def _is_function(self, code: range) -> bool:
        return parameters_and_body(self._texts, code)[1] != code

    def _takes(self, code: range, count: int, at: int) -> bool:
        """Whether the call at `at`, with this many arguments, may be of the function in `code`."""
        if self._texts[at - 1] == "." and code.stop in self._code.free_ends:
            return False
        is_plain = at not in self._member_calls and self._texts[at - 1] not in (".", "::")
        if is_plain and not self._owner and self._code.names.owner(code):
            return False
        parameters, body = parameters_and_body(self._texts, code)
        required = [each for each in parameters if "=" not in self._texts[each.start : each.stop]]
        return body != code and len(required) <= count <= len(parameters)

    # Code that the compiler may remove

    def _is_constant(self, expression: range) -> bool:
        """Whether an expression names nothing but literals and static variables."""
        names = [self._texts[at] for at in expression if is_name(self._texts[at])]
        return bool(expression) and all(
            name in ("true", "false")
            or self._meaning(name) is True
            or (self._meaning(name) is None and name in self._code.ranges)
            for name in names
        )

    def _has_constant_operand(self, condition: range) -> bool:
        ends = [at for at in condition if self._texts[at] in ("&&", "||")]
        return any(self._is_constant(self._operand_before(at)) for at in (*ends, condition.stop))

    def _operand_before(self, end: int) -> range:
        depth = 0
        for at in range(end - 1, self._body.start - 1, -1):
            depth += (self._texts[at] in (")", "]")) - (self._texts[at] in ("(", "["))
            if depth < 0 or (depth == 0 and self._texts[at] in _OPERAND_BOUNDS):
                return range(at + 1, end)
        return range(self._body.start, end)

    def _statement_end(self, at: int) -> int:
        """The position after the `;` or the block that ends the statement around `at`."""
        while at < self._body.stop and self._texts[at] not in (";", "{", "}"):
            at = self._closers.get(at, at) + 1
        return self._closers.get(at, at) + 1

    def _doubt_statement(self, at: int) -> None:
        end = self._statement_end(at)
        while end < self._body.stop and self._texts[end] == "else":
            end = self._statement_end(end)
        self._doubt_until(self._body.stop if "return" in self._texts[at:end] else end)

    def _doubt_until(self, end: int) -> None:
        self._uncertain_until = max(self._uncertain_until, end)


def _selected(part: Part, step: Sequence[str]) -> Part | None:
    """The resource, the numbers, or the struct of both that `.name` or `[number]` selects."""
    path = part.path + "".join(step)
    if resource := next((each for each in part.resources if each.path == path), None):
        return resource._replace(is_certain=resource.is_certain and part.is_certain)
    inside = tuple(it for it in part.resources if it.path.startswith((f"{path}.", f"{path}[")))
    numbers = _selected_numbers(part, step)
    if numbers is None and inside:
        numbers = Part(False, None, path, is_certain=part.is_certain)
    return numbers and numbers._replace(resources=inside)


def _selected_numbers(part: Part, step: Sequence[str]) -> Part | None:
    """The part that `.name` or `[number]` selects. Of a swizzle, it is the last component."""
    layout, path = part.layout, "".join(step)
    if layout is None or (isinstance(layout, MatrixLayout) and step[0] == "."):
        return None
    inside = path.removeprefix(".")
    if isinstance(layout, VectorLayout) and step[0] == "." and _COMPONENTS.keys() >= set(step[1]):
        inside = f"[{max(map(_COMPONENTS.__getitem__, step[1]))}]"
    try:
        place = locate(layout, inside, "row")
    except Error:
        return None
    whole_path = join(part.path, step[1]) if step[0] == "." else part.path + path
    return part._replace(path=whole_path, layout=place.layout, offset=part.offset + place.offset)
