"""A binary module, cut into instructions and indexed by id.

Nothing is sized by a number in the file: ids are keys, never positions in a list. Every
instruction that is indexed here has been checked to hold its fixed operands, so later code may
read those freely.
"""

from __future__ import annotations

import sys
from array import array
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import count, repeat
from typing import NamedTuple

from shaderlayout.diagnostics import Code, Error, InputError, codes, limits
from shaderlayout.spirv.grammar import (
    HEADER_WORDS,
    MAGIC,
    Capability,
    Decoration,
    Op,
    SourceLanguage,
)

Decorations = Mapping[int, int]
"""Each decoration's number, if it has one. For `UserSemantic`, the position of its string."""


_NEWEST_MINOR_VERSION = 6
_BOUND_WORD = 3  # The word of the header that every id is less than.
_SHORT_STRING_WORDS = 256
# Slang counts as HLSL, whose conventions it has.
_LANGUAGES = {
    **dict.fromkeys((SourceLanguage.GLSL, SourceLanguage.ESSL), "glsl"),
    **dict.fromkeys((SourceLanguage.HLSL, SourceLanguage.Slang), "hlsl"),
    SourceLanguage.WGSL: "wgsl",
}
_GENERATORS = {14: "hlsl", 40: "hlsl"}  # DXC and Slang, in Khronos's registry.
_NONE: Decorations = {}
_FLAGS = frozenset(
    (
        *(Decoration.Block, Decoration.BufferBlock, Decoration.RowMajor, Decoration.ColMajor),
        *(Decoration.NoPerspective, Decoration.Flat, Decoration.Centroid, Decoration.Sample),
        *(Decoration.Patch, Decoration.NonWritable, Decoration.NonReadable),
        *(Decoration.PerPrimitiveEXT, Decoration.PerViewNV, Decoration.PerTaskNV),
        Decoration.PerVertexKHR,
    )
)
_WITH_NUMBER = frozenset(
    number
    for name, number in vars(Decoration).items()
    if not name.startswith("_") and number not in (*_FLAGS, Decoration.UserSemantic)
)

# For each instruction that defines an id: the word that holds the id, and its least length.
DEFINITIONS = {
    **dict.fromkeys((Op.TypeVoid, Op.TypeBool, Op.TypeSampler, Op.TypeStruct), (1, 2)),
    Op.TypeAccelerationStructureKHR: (1, 2),
    **dict.fromkeys((Op.TypeFloat, Op.TypeSampledImage, Op.TypeRuntimeArray), (1, 3)),
    **dict.fromkeys((Op.TypeUntypedPointerKHR, Op.TypeTensorARM, Op.ExtInstImport), (1, 3)),
    **dict.fromkeys((Op.TypeInt, Op.TypeVector, Op.TypeVectorIdEXT, Op.TypeMatrix), (1, 4)),
    **dict.fromkeys((Op.TypeArray, Op.TypePointer), (1, 4)),
    Op.TypeImage: (1, 9),
    **dict.fromkeys((Op.ConstantTrue, Op.ConstantFalse, Op.ConstantNull, Op.Undef), (2, 3)),
    **dict.fromkeys((Op.SpecConstantTrue, Op.SpecConstantFalse), (2, 3)),
    **dict.fromkeys((Op.ConstantComposite, Op.SpecConstantComposite), (2, 3)),
    **dict.fromkeys((Op.Constant, Op.SpecConstant, Op.SpecConstantOp), (2, 4)),
    **dict.fromkeys((Op.Variable, Op.UntypedVariableKHR), (2, 4)),
    Op.ConstantCompositeReplicateEXT: (2, 4),
    Op.SpecConstantCompositeReplicateEXT: (2, 4),
}
# The least length of the other instructions that are read.
STATEMENTS = {
    **dict.fromkeys((Op.Capability, Op.GroupDecorate, Op.GroupMemberDecorate), 2),
    **dict.fromkeys((Op.Source, Op.Name, Op.MemoryModel, Op.Decorate, Op.DecorateString), 3),
    **dict.fromkeys((Op.ExecutionMode, Op.ExecutionModeId), 3),
    **dict.fromkeys((Op.MemberName, Op.MemberDecorate, Op.MemberDecorateString), 4),
    Op.EntryPoint: 4,
    Op.Function: 5,
}
_NAME, _MEMBER_NAME = Op.Name, Op.MemberName
_DECORATING = (Op.Decorate, Op.DecorateString)
_DECORATING_MEMBER = (Op.MemberDecorate, Op.MemberDecorateString)


@lru_cache(maxsize=4096)
def _decoded(first_word: int) -> tuple[int, int, int]:
    """An instruction's opcode, its length or 0 if that is too short, and its id's word or 0."""
    length, opcode = divmod(first_word, 1 << 16)
    id_word, least = DEFINITIONS.get(opcode, (0, STATEMENTS.get(opcode, 1)))
    return opcode, length if length >= least else 0, id_word


class EntryPointDeclaration(NamedTuple):
    position: int
    model: int
    function: int
    name: str
    interface: Sequence[int]


def error_at(position: int, code: Code, message: str, help: str | None = None) -> Error:
    return at_word(InputError(code, message, help=help), position)


def corrupt(position: int, problem: str, help: str | None = None) -> Error:
    return error_at(position, codes.SYNTAX_SPIRV, problem, help)


def cut_short(position: int, problem: str) -> Error:
    return corrupt(position, problem, "the file may have been cut short, or copied as text")


def at_word(error: Error, position: int) -> Error:
    """The error with a word's position in its message, unless it already has one."""
    if error.word is not None:
        return error
    message = f"at word {position}: {error.diagnostic.message}"
    located = type(error)(error.code, message, help=error.diagnostic.help)
    located.word = position
    return located


class Module:
    """The declarations of a module: all before its first function, which is at `code_start`.

    `definitions` gives the position of the instruction that defines each type, constant and
    global variable, and `defined_by` the ids that each opcode defines, in their order.
    """

    def __init__(self, data: bytes) -> None:
        self.words, self._bytes = _words(data)
        self.compiled_from = _GENERATORS.get(self.words[2] >> 16)
        self.capabilities: set[int] = set()
        self.entry_points: list[EntryPointDeclaration] = []
        self.modes: defaultdict[int, dict[int, int]] = defaultdict(dict)
        self.definitions: dict[int, int] = {}
        self.defined_by: defaultdict[int, list[int]] = defaultdict(list)
        self._names: dict[int, int] = {}  # Positions, since most are of locals and never read.
        self._decorations: defaultdict[int, dict[int, int]] = defaultdict(dict)
        self._member_names: defaultdict[int, dict[int, str]] = defaultdict(dict)
        self._member_decorations: defaultdict[int, dict[int, dict[int, int]]] = defaultdict(dict)
        self._has_memory_model = False
        self._listed_words = 0
        self.code_start = self._index()
        self._check_complete()

    def _index(self) -> int:
        """Index the instructions before the first function, and return its position."""
        words, position, total = self.words, HEADER_WORDS, len(self.words)
        names, definitions, bound = self._names, self.definitions, words[_BOUND_WORD]
        for _ in range(limits.SPIRV_DECLARATIONS.most + 1):
            if position == total:
                return position
            opcode, length, id_word = _decoded(words[position])
            end = position + length
            if end > total or not length:
                raise self.wrong_length(position)
            if id_word:
                id = words[position + id_word]
                if id in definitions or not 0 < id < bound:
                    problem = "is defined twice" if id in definitions else "is out of bounds"
                    raise corrupt(position, f"the id {id} {problem}")
                definitions[id] = position
                self.defined_by[opcode].append(id)
            elif opcode == _NAME:
                names[words[position + 1]] = position
            elif opcode == _MEMBER_NAME:
                name = _name(self._bytes[4 * position + 12 : 4 * end], position)
                self._member_names[words[position + 1]][words[position + 2]] = name
            elif opcode in _DECORATING_MEMBER:
                members = self._member_decorations[words[position + 1]]
                own = members.setdefault(words[position + 2], {})
                self._decorate(own, position, position + 4, end)
            elif opcode in _DECORATING:
                self._decorate(self._decorations[words[position + 1]], position, position + 3, end)
            elif opcode == Op.Function:
                return position
            elif opcode in STATEMENTS:
                self._note(opcode, position, end)
            position = end
        raise at_word(limits.SPIRV_DECLARATIONS.error(), position)

    def _note(self, opcode: int, position: int, end: int) -> None:
        first = self.words[position + 1]
        if opcode == Op.Capability:
            self.capabilities.add(first)
        elif opcode == Op.Source:
            self.compiled_from = _LANGUAGES.get(first, self.compiled_from)
        elif opcode == Op.MemoryModel:
            self._has_memory_model = True
        else:
            self._note_list(opcode, position, end)

    def _decorate(self, own: dict[int, int], position: int, value_at: int, end: int) -> None:
        decoration = self.words[value_at - 1]
        if decoration in _WITH_NUMBER:
            if value_at == end:
                raise corrupt(position, "a decoration lacks its value")
            own[decoration] = self.words[value_at]
        elif decoration in _FLAGS or decoration == Decoration.UserSemantic:
            own[decoration] = value_at

    def _note_list(self, opcode: int, position: int, end: int) -> None:
        """Index an instruction that lists ids. One can list 65,533, so they count to a limit."""
        self._listed_words += end - position
        if self._listed_words > limits.SPIRV_LISTS.most:
            raise at_word(limits.SPIRV_LISTS.error(), position)
        first, *rest = self.words[position + 1 : end]
        if opcode == Op.EntryPoint:
            name = self._string_bytes(position + 3, end)
            interface = rest[2 + len(name) // 4 :]
            self.entry_points.append(
                EntryPointDeclaration(
                    position, first, rest[0], name.decode(errors="replace"), interface
                )
            )
        elif opcode in (Op.ExecutionMode, Op.ExecutionModeId):
            self.modes[first][rest[0]] = position
        elif opcode == Op.GroupDecorate:
            for id in rest:
                self._decorations[id].update(self.decorations(first))
        else:
            for id, index in zip(rest[::2], rest[1::2], strict=False):
                self._member_decorations[id].setdefault(index, {}).update(self.decorations(first))

    def _check_complete(self) -> None:
        if not self._has_memory_model:
            raise cut_short(self.code_start, "the module has no OpMemoryModel")
        if not self.entry_points and Capability.Linkage not in self.capabilities:
            raise cut_short(self.code_start, "the module has no entry point")

    def wrong_length(self, position: int) -> Error:
        length, opcode = divmod(self.words[position], 1 << 16)
        if (left := len(self.words) - position) < length:
            return cut_short(position, f"an instruction has {length} words, with {left} left")
        return corrupt(position, f"an instruction with opcode {opcode} cannot have length {length}")

    def _string_bytes(self, start: int, end: int) -> bytes:
        stop = self._bytes.find(0, 4 * start, 4 * end)
        if stop < 0:
            raise corrupt(start, "a string has no end")
        return self._bytes[4 * start : stop]

    def string(self, start: int) -> str:
        """The string that starts at a word. It must be a short one, such as a semantic."""
        return self._string_bytes(start, start + _SHORT_STRING_WORDS).decode(errors="replace")

    def name(self, id: int) -> str:
        """An id's debug name, which is empty if it was stripped."""
        position = self._names.get(id)
        if position is None:
            return ""
        end = position + (self.words[position] >> 16)
        return _name(self._bytes[4 * position + 8 : 4 * end], position)

    def decorations(self, id: int) -> Decorations:
        return self._decorations.get(id, _NONE)

    def members(self, struct: int) -> Iterator[tuple[int, str, Decorations]]:
        """The type id, the name and the decorations of each member of a struct."""
        position = self.definitions[struct]
        return zip(
            self.words[position + 2 : position + (self.words[position] >> 16)],
            map(self._member_names[struct].get, count(), repeat("")),
            map(self._member_decorations[struct].get, count(), repeat(_NONE)),
            strict=False,
        )

    def instruction(self, position: int) -> tuple[int, Sequence[int]]:
        """The opcode and the operands of the instruction at a position."""
        first = self.words[position]
        return first & 0xFFFF, self.words[position + 1 : position + (first >> 16)]

    def definition(self, id: int, user: int) -> int:
        """The position of an id's definition, which must precede the instruction at `user`.

        That order rules out cycles. Only a pointer may be defined after its use.
        """
        position = self.definitions.get(id)
        if position is None:
            raise corrupt(user, f"the id {id} is not a type or a constant that is known here")
        if position >= user and self.words[position] & 0xFFFF != Op.TypePointer:
            raise corrupt(user, f"the id {id} is used before its definition")
        return position


def _name(padded: bytes, position: int) -> str:
    """Decode a debug name. Its length is limited, since each use of its id repeats it."""
    name = padded.decode("utf-8", "replace").partition("\0")[0]
    if len(name) > limits.NAME.most:
        raise at_word(limits.NAME.error(), position)
    return name


def _words(data: bytes) -> tuple[array[int], bytes]:
    """The words, and the bytes in the order that strings have: the lowest of each word first."""
    little = data[:4] == MAGIC.to_bytes(4, "little")
    if not little and data[:4] != MAGIC.to_bytes(4, "big"):
        raise _not_spirv(data)
    if len(data) % 4:
        raise cut_short(len(data) // 4, "the file ends in the middle of a word")
    if len(data) < 4 * HEADER_WORDS:
        raise cut_short(len(data) // 4, "the file ends inside the header")
    words = array("I", data)
    if not little:
        words.byteswap()
        data = words.tobytes()
    if sys.byteorder == "big":
        words.byteswap()
    major, minor = words[1] >> 16, words[1] >> 8 & 0xFF
    if major != 1 or minor > _NEWEST_MINOR_VERSION:
        message = f"this is SPIR-V {major}.{minor}; 1.0 to 1.{_NEWEST_MINOR_VERSION} can be read"
        raise error_at(1, codes.UNSUPPORTED_SPIRV, message)
    if words[_BOUND_WORD] > limits.SPIRV_IDS.most:
        raise at_word(limits.SPIRV_IDS.error(), _BOUND_WORD)
    return words, data


def _not_spirv(data: bytes) -> Error:
    hint = None
    if data.startswith(b"DXBC"):
        hint = "this is Direct3D bytecode: give its HLSL source, or compile that with `-spirv`"
    elif b"OpCapability" in data[:4096]:
        hint = "this is SPIR-V as text: assemble it with `spirv-as`"
    elif data.startswith(b"version https://git-lfs"):
        hint = "this is a Git LFS pointer: fetch the file with `git lfs pull`"
    problem = "this is not SPIR-V's magic number" if data else "the file is empty"
    return corrupt(0, problem, hint)
