"""The offsets and strides in a SPIR-V module, read with none of our own code."""

import struct
from collections import defaultdict

from shaderlayout.types import MatrixLayout, StructLayout
from shaderlayout.types.layouts import array_levels

_NAME, _MEMBER_NAME, _ARRAY, _RUNTIME_ARRAY, _STRUCT = 5, 6, 28, 29, 30
_DECORATE, _MEMBER_DECORATE = 71, 72
_BLOCK, _BUFFER_BLOCK, _ROW_MAJOR, _ARRAY_STRIDE, _MATRIX_STRIDE, _OFFSET = 2, 3, 4, 6, 7, 35


def stated_blocks(path):
    """For each block's name, a list like that of `placed_members`."""
    data = path.read_bytes()
    words = struct.unpack(f"<{len(data) // 4}I", data)
    names, elements, structs, facts = {}, {}, {}, defaultdict(dict)
    at = 5
    while at < len(words):
        opcode, count = words[at] & 0xFFFF, words[at] >> 16
        first, *rest = words[at + 1 : at + count] or [None]
        if opcode == _NAME:
            names[first] = data[4 * at + 8 : 4 * (at + count)].rstrip(b"\0").decode()
        elif opcode == _MEMBER_NAME:
            names[first, rest[0]] = data[4 * at + 12 : 4 * (at + count)].rstrip(b"\0").decode()
        elif opcode in (_ARRAY, _RUNTIME_ARRAY):
            elements[first] = rest[0]
        elif opcode == _STRUCT:
            structs[first] = rest
        elif opcode == _DECORATE:
            facts[first][rest[0]] = rest[-1]
        elif opcode == _MEMBER_DECORATE:
            facts[first, rest[0]][rest[1]] = rest[-1]
        at += count

    def members(owner):
        found = []
        for index, type in enumerate(structs[owner]):
            own, strides = facts[owner, index], []
            while type in elements:
                strides.append(facts[type].get(_ARRAY_STRIDE))
                type = elements[type]
            inner = members(type) if type in structs else None
            if _MATRIX_STRIDE in own:
                inner = (own[_MATRIX_STRIDE], "row" if _ROW_MAJOR in own else "column")
            found.append((names[owner, index], own.get(_OFFSET), strides, inner))
        return found

    blocks = [owner for owner in structs if facts[owner].keys() & {_BLOCK, _BUFFER_BLOCK}]
    return {names[owner]: members(owner) for owner in blocks}


def placed_members(layout):
    """Each member's name, offset, array strides, and matrix form or own members."""
    found = []
    for member in layout.members:
        levels, element = array_levels(member.layout)
        inner = placed_members(element) if isinstance(element, StructLayout) else None
        if isinstance(element, MatrixLayout):
            inner = (element.stride, element.major)
        found.append((member.name, member.offset, [level.stride for level in levels], inner))
    return found
