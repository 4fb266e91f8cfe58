"""Which parts of the global variables each entry point's call graph touches.

It is enough to follow access chains inside each function. A pointer that is passed to a function,
chosen between or returned counts as a touch of all that it points to.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache

from shaderlayout.diagnostics import limits
from shaderlayout.readers.spirv.types import Variable
from shaderlayout.spirv.grammar import Op, StorageClass
from shaderlayout.spirv.module import Module, at_word, corrupt, cut_short
from shaderlayout.types.declared import Array, Struct, Type, peel_arrays

Path = tuple[int | None, ...]
"""The indices from a variable down. `None` is one that is not known until the shader runs."""

_CHAINS = (Op.AccessChain, Op.InBoundsAccessChain, Op.CopyObject)
_VARYING = (StorageClass.Input, StorageClass.Output)
_FOLLOWED = (
    *(*_VARYING, StorageClass.Uniform, StorageClass.StorageBuffer),
    *(StorageClass.PushConstant, StorageClass.ShaderRecordBufferKHR),
)
_DEBUG_SETS = ("NonSemantic.", "OpenCL.DebugInfo", "DebugInfo")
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
    Op.ExtInst: (5, 7),
}
_ALWAYS_READ = (Op.Function, Op.FunctionEnd, Op.FunctionCall, Op.Bitcast, Op.ConvertUToPtr)
_ANY_WORD = -1
_MOST_POINTERS = limits.CALL_GRAPH.most
_DEEPEST = limits.NESTING.most


@lru_cache(maxsize=4096)
def _shape(first_word: int) -> tuple[int, int, int]:
    """An instruction's length, and the two words that may be pointers: 0, or `_ANY_WORD`.

    Function bodies are most of a module, and this leaves one test for most of their instructions.
    """
    length, opcode = divmod(first_word, 1 << 16)
    start, stop = (3, 4) if opcode in _CHAINS else POINTER_WORDS.get(opcode, (0, 0))
    last = min(stop, length) - 1
    if length <= start or opcode in _ALWAYS_READ or last > start + 1:
        return length, _ANY_WORD, 0
    return length, start, last if last > start else 0


def _has_parts(module: Module, variable: Variable) -> bool:
    """Whether a variable's use is tracked by member, as for inputs, outputs and buffers."""
    position = module.definitions.get(variable.type) if variable.storage in _FOLLOWED else None
    return position is not None and module.words[position] & 0xFFFF != Op.TypeVector


def members_on(paths: Iterable[Path], type: Type) -> frozenset[str] | None:
    """The names of the members that paths into `type` select.

    It is `None` if a struct is touched whole, since the code may then use any part of its copy.
    """
    names = set()
    for path in paths:
        part = type
        for index in path:
            if isinstance(part, Array):
                part = part.element
            elif isinstance(part, Struct) and index is not None and index < len(part.fields):
                names.add(part.fields[index].name)
                part = part.fields[index].type
        if part.depth and isinstance(peel_arrays(part)[0], Struct):
            return None
    return frozenset(names)


class _Function:
    """The pointers that a function has `touched`, the `ends` of its chains, and its `calls`."""

    def __init__(self) -> None:
        self.touched: set[int] = set()
        self.ends: set[int] = set()
        self.calls: dict[int, int] = {}


class Usage:
    """Scans the function bodies. `made_pointers` are the types that are cast from integers.

    Without `follows_bindings`, only the inputs and outputs are followed.
    """

    def __init__(
        self, module: Module, variables: Mapping[int, Variable], *, follows_bindings: bool
    ) -> None:
        if not follows_bindings:
            variables = {id: each for id, each in variables.items() if each.storage in _VARYING}
        self.follows_bindings = follows_bindings
        self._module = module
        self._roots = {id: id for id in variables}
        self._wholes = {id for id, each in variables.items() if not _has_parts(module, each)}
        self._chains: dict[int, int] = {}
        self._functions: dict[int, _Function] = {}
        self._steps = 0
        # Debug information names variables without touching them.
        self._computing_sets = {
            id
            for id in module.defined_by[Op.ExtInstImport]
            if not module.string(module.definitions[id] + 2).startswith(_DEBUG_SETS)
        }
        self.made_pointers: set[int] = set()
        self._scan()
        for function in self._functions.values():
            for callee, position in function.calls.items():
                self._check_defined(callee, position)

    def _scan(self) -> None:
        words, roots, wholes = self._module.words, self._roots, self._wholes
        position, length, function = self._module.code_start, 0, None
        try:
            while True:  # Until a word is asked for that lies past the end.
                length, one, other = _shape(words[position])
                if not one:
                    pass
                elif one < 0 or (other and words[position + other] in roots):
                    function = self._read(function, position, length)
                elif (id := words[position + one]) in roots:
                    if function and id in wholes and not other:
                        function.touched.add(id)
                    else:
                        self._read(function, position, length)
                position += length
        except IndexError:
            if position != len(words):
                last = position if position < len(words) else position - length
                raise self._module.wrong_length(last) from None
        if function:
            raise cut_short(len(words), "the file ends inside a function")

    def _read(self, function: _Function | None, position: int, length: int) -> _Function | None:
        """Record one instruction, and return the function that the next one is in."""
        words, roots = self._module.words, self._roots
        opcode = words[position] & 0xFFFF
        if function and opcode in _CHAINS and length > 3:
            result, base = words[position + 2], words[position + 3]
            if result not in roots:
                roots[result] = roots[base]
                self._chains[result] = position
                function.ends.discard(base)
                function.ends.add(result)
                if len(roots) > _MOST_POINTERS:
                    raise at_word(limits.CALL_GRAPH.error(), position)
        elif function and opcode in POINTER_WORDS and length >= POINTER_WORDS[opcode][0]:
            start, stop = POINTER_WORDS[opcode]
            if opcode == Op.FunctionCall:
                function.calls[words[position + 3]] = position
            elif opcode == Op.Bitcast or opcode == Op.ConvertUToPtr:
                self.made_pointers.add(words[position + 1])
            elif opcode == Op.ExtInst and words[position + 3] not in self._computing_sets:
                return function
            for id in words[position + start : position + (stop if stop < length else length)]:
                if id in roots:
                    function.touched.add(id)
        elif not function and opcode == Op.Function and length > 4:
            function = self._functions[words[position + 2]] = _Function()
            if len(self._functions) > limits.DECLARATIONS.most:
                raise at_word(limits.DECLARATIONS.error(), position)
        elif function and opcode == Op.FunctionEnd and length:
            # A chain that leads nowhere is a touch, since Vulkan counts it as a static use.
            function.touched |= function.ends
            return None
        elif function or not length:
            raise self._module.wrong_length(position)
        elif opcode != Op.ExtInst:
            raise corrupt(position, f"an instruction with opcode {opcode} is outside any function")
        return function

    def _check_defined(self, function: int, user: int) -> None:
        if function not in self._functions:
            raise cut_short(user, f"the function {function} is not in the module")

    def touched(self, entry: int, user: int) -> dict[int, list[int]]:
        """For each variable that an entry point's function reaches, the pointers into it."""
        self._check_defined(entry, user)
        reached, seen, pointers = [entry], {entry}, set[int]()
        for id in reached:
            function = self._functions[id]
            self._steps += len(function.touched) + len(function.calls)
            pointers |= function.touched
            for callee in function.calls:
                if callee not in seen:
                    seen.add(callee)
                    reached.append(callee)
        limits.CALL_GRAPH.check(self._steps)
        found: defaultdict[int, list[int]] = defaultdict(list)
        for pointer in pointers:
            found[self._roots[pointer]].append(pointer)
        return found

    def paths_into(self, variable: int) -> set[Path]:
        """The parts of a variable that any function touches."""
        return set(map(self.path, self._pointers_by_root.get(variable, ())))

    @cached_property
    def _pointers_by_root(self) -> dict[int, list[int]]:
        found: dict[int, list[int]] = {}
        for function in self._functions.values():
            for pointer in function.touched:
                found.setdefault(self._roots[pointer], []).append(pointer)
        return found

    @cached_property
    def _constants(self) -> dict[int, int]:
        words, definitions = self._module.words, self._module.definitions
        return {id: words[definitions[id] + 3] for id in self._module.defined_by[Op.Constant]}

    def path(self, pointer: int) -> Path:
        """The indices that lead to a pointer from its variable."""
        words, links = self._module.words, 0
        path: Path = ()
        while position := self._chains.get(pointer):
            indices = words[position + 4 : position + (words[position] >> 16)]
            path = (*map(self._constants.get, indices[:_DEEPEST]), *path)[:_DEEPEST]
            pointer, links = words[position + 3], links + 1
            if links == _DEEPEST:
                return ()
        return path
