"""Which parts of the global variables each entry point's call graph touches.

Shaders cannot store a pointer to a global, so it is enough to follow access chains inside each
function. A pointer that is passed to a function, chosen between or returned counts as a touch of
all that it points to.
"""

from __future__ import annotations

from collections.abc import Container, Iterable
from typing import NamedTuple

from shaderlayout.diagnostics import limits
from shaderlayout.spirv.grammar import Op
from shaderlayout.spirv.module import Module, corrupt, cut_short

Path = tuple[int | None, ...]
"""The indices from a variable down. `None` is one that is not known until the shader runs."""

_CHAINS = (Op.AccessChain, Op.InBoundsAccessChain, Op.CopyObject)
_TO_THE_END = 0xFFFF
# The words of an instruction that may be pointers, from one to before another. No literal lies
# among them, so a number cannot be mistaken for an id.
POINTER_WORDS = {
    **dict.fromkeys((Op.Load, Op.ImageTexelPointer, Op.ArrayLength, Op.PtrAccessChain), (3, 4)),
    **dict.fromkeys((Op.AtomicLoad, *range(Op.AtomicExchange, Op.AtomicXor + 1)), (3, 4)),
    **dict.fromkeys((Op.AtomicFMinEXT, Op.AtomicFMaxEXT, Op.AtomicFAddEXT), (3, 4)),
    **dict.fromkeys((Op.CooperativeMatrixLoadKHR, Op.CooperativeMatrixLoadNV), (3, 4)),
    **dict.fromkeys((Op.CooperativeMatrixStoreKHR, Op.CooperativeMatrixStoreNV), (1, 2)),
    **dict.fromkeys((Op.RawAccessChainNV, Op.Bitcast, Op.ConvertUToPtr), (3, 4)),
    **dict.fromkeys((Op.UntypedAccessChainKHR, Op.UntypedInBoundsAccessChainKHR), (4, 5)),
    **dict.fromkeys((Op.UntypedPtrAccessChainKHR, Op.UntypedArrayLengthKHR), (4, 5)),
    **dict.fromkeys((Op.AtomicStore, Op.ReturnValue), (1, 2)),
    **dict.fromkeys((Op.Store, Op.CopyMemory, Op.CopyMemorySized), (1, 3)),
    Op.Select: (4, 6),
    Op.Phi: (3, _TO_THE_END),
    Op.FunctionCall: (4, _TO_THE_END),
    Op.ExtInst: (5, _TO_THE_END),
}
_FOLLOWED = frozenset((*_CHAINS, *POINTER_WORDS, Op.Function, Op.FunctionEnd))


class _Function(NamedTuple):
    """`calls` gives each callee's id, with the position of a call."""

    touched: set[int]
    calls: dict[int, int]


class Usage:
    """`made_pointers` holds the types of what the code converts from integers."""

    def __init__(self, module: Module, variables: Iterable[int]) -> None:
        self._module = module
        self._roots = {id: id for id in variables}
        self._chains: dict[int, int] = {}
        self._bases: set[int] = set()
        self._functions: dict[int, _Function] = {}
        self._steps = 0
        self.made_pointers: set[int] = set()
        self._scan()

    def _scan(self) -> None:
        module, roots = self._module, self._roots
        words, position, total = module.words, module.code_start, len(module.words)
        # Debug information names variables without touching them.
        ignored_sets = [
            id
            for id in module.defined_by[Op.ExtInstImport]
            if not module.string(module.definitions[id] + 2).startswith("GLSL.")
        ]
        function: _Function | None = None
        while position < total:
            first = words[position]
            end = position + (first >> 16)
            if not position < end <= total:
                raise module.wrong_length(position)
            opcode = first & 0xFFFF
            if opcode not in _FOLLOWED:
                pass
            elif opcode == Op.Load and function and end > position + 3:
                if (pointer := words[position + 3]) in roots:
                    function.touched.add(pointer)
            elif opcode in _CHAINS and function and end > position + 3:
                base, result = words[position + 3], words[position + 2]
                if base in roots and result not in roots:
                    roots[result] = roots[base]
                    self._chains[result] = position
                    self._bases.add(base)
                    function.touched.add(-result)
            elif opcode in POINTER_WORDS and function:
                self._note(function, opcode, position, end, ignored_sets)
            elif opcode == Op.Function and not function and end > position + 4:
                function = self._functions[words[position + 2]] = _Function(set(), {})
            elif opcode == Op.FunctionEnd and function:
                function = None
            elif opcode != Op.ExtInst:
                raise corrupt(position, f"an instruction with opcode {opcode} is out of place")
            position = end
        if function:
            raise cut_short(total, "the file ends inside a function")
        for function in self._functions.values():
            for callee, at in function.calls.items():
                self._check_defined(callee, at)

    def _note(
        self, function: _Function, opcode: int, position: int, end: int, ignored: Container[int]
    ) -> None:
        words = self._module.words
        start, stop = POINTER_WORDS[opcode]
        if position + start > end:
            raise self._module.wrong_length(position)
        if opcode == Op.FunctionCall:
            function.calls[words[position + 3]] = position
        elif opcode == Op.ExtInst and words[position + 3] in ignored:
            return
        elif opcode in (Op.Bitcast, Op.ConvertUToPtr):
            self.made_pointers.add(words[position + 1])
        for id in words[position + start : min(end, position + stop)]:
            if id in self._roots:
                function.touched.add(id)

    def _check_defined(self, function: int, user: int) -> None:
        if function not in self._functions:
            raise cut_short(user, f"the function {function} is not in the module")

    def touched(self, entry: int, user: int) -> dict[int, list[int]]:
        """For each variable that an entry point's function reaches, the pointers into it."""
        self._check_defined(entry, user)
        found: dict[int, list[int]] = {}
        waiting, seen = [entry], {entry}
        while waiting:
            touched, calls = self._functions[waiting.pop()]
            self._steps += len(touched) + len(calls)
            limits.CALL_GRAPH.check(self._steps)
            for pointer in touched:
                # A chain is negated until something uses it. One that only leads to a longer
                # chain is no touch; one that leads nowhere is a static use to Vulkan.
                if pointer > 0 or -pointer not in self._bases:
                    found.setdefault(self._roots[abs(pointer)], []).append(abs(pointer))
            waiting += calls.keys() - seen
            seen.update(calls)
        return found

    def path(self, pointer: int) -> Path:
        module = self._module
        words, indices = module.words, list[int]()
        for _ in range(limits.NESTING.most):
            if (position := self._chains.get(pointer)) is None:
                break
            indices[:0] = words[position + 4 : position + (words[position] >> 16)]
            pointer = words[position + 3]
        else:
            return ()
        path: list[int | None] = []
        for id in indices[: limits.NESTING.most]:
            at = module.definitions.get(id)
            is_constant = at is not None and words[at] & 0xFFFF == Op.Constant
            path.append(words[at + 3] if at and is_constant else None)
        return tuple(path)
