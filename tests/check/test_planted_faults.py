"""Seeded hosts in many spellings, with and without planted faults.

A host starts as a list of the shader's members with explicit padding, so it is right by
construction. Faults change that list. It is then renamed, nested, put in unions and split into a
base class, none of which moves a byte. The test's own offsets say whether it is still right.
"""

import ctypes
import os
import random
from collections import Counter
from dataclasses import dataclass, replace
from itertools import count

import pytest

import shaderlayout
from support.checking import check_all, glsl, write
from support.tools import need_tool

CASES = 10 * int(os.environ.get("SHADERLAYOUT_RANDOM_CASES", "30"))

# A shader's name, and other names that people give to the same data.
NAMES = {
    "view": ("viewMatrix", "m_View", "view_mat"),
    "proj": ("projection", "projMatrix", "mProjection"),
    "pos": ("position", "worldPos", "vPos"),
    "vel": ("velocity", "m_vel", "initialVelocity"),
    "color": ("colour", "baseColor", "clr"),
    "near": ("nearPlane", "zNear", "NEAR"),
    "far": ("far_plane", "zfar", "fFar"),
    "deltaTime": ("dt", "delta_time", "DeltaTime"),
    "lightCount": ("numLights", "light_count", "lightCnt"),
    "roughness": ("rough", "roughnessFactor", "g_roughness"),
    "dir": ("direction", "sunDir", "uDir"),
    "intensity": ("Intensity", "intensity_", "intens"),
}
UNRELATED = ("jitter", "knob", "quota", "zeta", "yield_", "gauge", "hatch", "obelisk", "axiom")
TYPES = {"float": 1, "int": 1, "vec2": 2, "vec3": 3, "vec4": 4, "mat4": 16}


@dataclass
class Field:
    """`meant` is the shader's member that it holds, if its name says so."""

    name: str
    numbers: int
    kind: str = "float"
    meant: str | None = None
    overlay: "Field | None" = None


def shader_block(rng):
    palette = rng.choices(list(TYPES), k=rng.randint(1, 3))  # Few types, so faults hide well.
    members = [(name, rng.choice(palette)) for name in rng.sample(list(NAMES), rng.randint(2, 7))]
    lines = [f"{type} {name};" for name, type in members]
    before = ""
    if rng.random() < 0.3:
        start = rng.randrange(len(lines) - 1)
        end = rng.randint(start + 2, len(lines))
        before = f"struct Inner {{ {' '.join(lines[start:end])} }};"
        lines[start:end] = ["Inner bundle;"]
    block = glsl(" ".join(lines), rng.choice(["std140", "std430", "scalar"]), before)
    outer = {member.name for member in block.members}
    paths = {name: name if name in outer else f"bundle.{name}" for name, _ in members}
    return block, [(name, type, block.locate(paths[name]).offset) for name, type in members]


def right_fields(block, members, rng):
    fields, end, unrelated = [], 0, iter(rng.sample(UNRELATED, len(UNRELATED)))
    for name, type, offset in [*members, (None, None, block.size)]:
        if offset > end:
            fields.append(Field(f"pad{end}", (offset - end) // 4))
        if name:
            own, meant = rng.choice((name, *NAMES[name])), name
            if rng.random() < 0.15:
                own, meant = next(unrelated), None
            fields.append(Field(own, TYPES[type], "int" if type == "int" else "float", meant))
            end = offset + 4 * TYPES[type]
    return fields


def swap(fields, at, rng):
    other = rng.choice([n for n, each in enumerate(fields) if each.numbers == fields[at].numbers])
    fields[at], fields[other] = fields[other], fields[at]


def move(fields, at, rng):
    fields.insert(rng.randrange(len(fields)), fields.pop(at))


def insert(fields, at, rng):
    fields.insert(at, Field(f"newcomer{len(fields)}", fields[at].numbers, fields[at].kind))


def drop(fields, at, rng):
    gone = fields.pop(at)
    fields.append(Field(f"straggler{at}{rng.randrange(999)}", gone.numbers, gone.kind))


def retype(fields, at, rng):
    fields[at] = replace(fields[at], kind="int" if fields[at].kind == "float" else "float")


def overlay(fields, at, rng):
    """The member slips into a union with its neighbour, and a stranger takes its place."""
    own, neighbour = fields[at], fields[at - 1]
    if neighbour.numbers >= own.numbers and not neighbour.overlay and neighbour.meant and at:
        fields[at - 1] = replace(neighbour, overlay=own)
        fields[at] = Field(f"usurper{at}{rng.randrange(999)}", own.numbers, own.kind)


FAULTS = (swap, move, insert, drop, retype, overlay)


def is_wrong(fields, members):
    """Whether a member that is named for one of the shader's has other bytes or another type."""
    places = {name: (offset, "int" if type == "int" else "float") for name, type, offset in members}
    offset = 0
    for field in fields:
        for each in filter(None, (field, field.overlay)):
            if each.meant and places[each.meant] != (offset, each.kind):
                return True
        offset += 4 * field.numbers
    return False


def spelled(fields, rng, depth=2):
    """Members as `(name, type)`. A type is `(kind, numbers)` or `(keyword, members)`."""
    members, rest = [], list(fields)
    while rest:
        roll, tag = rng.random(), f"{depth}{len(rest)}{rng.randrange(999)}"
        if depth and roll < 0.15:
            size = rng.randint(1, len(rest))
            inner, rest = spelled(rest[:size], rng, depth - 1), rest[size:]
            members.append((rng.choice(("", f"group{tag}")), ("struct", inner)))
            continue
        field = rest.pop(0)
        plain = (field.name, (field.kind, field.numbers))
        pieces = [(letter, (field.kind, 1)) for letter in "xyzw"[: field.numbers]]
        is_vector = 1 < field.numbers < 5 and not field.name.startswith("pad")
        if field.overlay:
            other = (field.overlay.name, (field.overlay.kind, field.overlay.numbers))
            members.append(("", ("union", [plain, other])))
        elif roll < 0.3 and field.meant:
            raw = (f"bits{tag}", ("unsigned", field.numbers))
            members.append(("", ("union", rng.sample([plain, raw], 2))))
        elif roll < 0.45 and is_vector:
            members.append((field.name, ("struct", pieces)))
        elif roll < 0.6 and is_vector:
            members += [(f"{field.name}_{letter}", type) for letter, type in pieces]
        else:
            members.append(plain)
    return members


def case(seed, is_faulty):
    """A block, the members of a base and of the class derived from it, and the faults planted."""
    rng = random.Random(seed)
    block, members = shader_block(rng)
    fields = right_fields(block, members, rng)
    planted = rng.sample(FAULTS, rng.randint(1, 3)) if is_faulty else []
    for fault in planted:
        if named := [at for at, each in enumerate(fields) if each.meant]:
            fault(fields, rng.choice(named), rng)
    if is_faulty and not is_wrong(fields, members):
        return None
    own = spelled(fields, rng)
    cut = rng.randrange(len(own)) if rng.random() < 0.3 else 0
    return block, own[:cut], own[cut:], planted


def cpp(members):
    def line(name, type):
        kind, inner = type
        if isinstance(inner, list):
            return f"{kind} {{ {cpp(inner)} }} {name};"
        return f"{kind} {name}{f'[{inner}]' if inner > 1 else ''};"

    return " ".join(line(*member) for member in members)


def ctypes_class(members, base=ctypes.Structure, numbers=count()):  # noqa: B008
    scalars = {"float": ctypes.c_float, "int": ctypes.c_int32, "unsigned": ctypes.c_uint32}
    fields, anonymous = [], []
    for name, (kind, inner) in members:
        if isinstance(inner, list):
            own = ctypes_class(inner, ctypes.Union if kind == "union" else ctypes.Structure)
        else:
            own = scalars[kind] * inner if inner > 1 else scalars[kind]
        if not name:
            anonymous.append(name := f"anonymous{next(numbers)}")
        fields.append((name, own))
    return type("Host", (base,), {"_anonymous_": anonymous, "_fields_": fields})


def results(cases, language):
    if language == "ctypes":
        return [
            shaderlayout.check(block, ctypes_class(own, ctypes_class(base)))
            for block, base, own, _ in cases
        ]
    need_tool("c++")
    lines = [
        f"struct Base{n} {{ {cpp(base)} }}; struct S{n} : Base{n} {{ {cpp(own)} }};"
        for n, (_, base, own, _) in enumerate(cases)
    ]
    blocks = {f"S{n}": each[0] for n, each in enumerate(cases)}
    return check_all(write("host.hpp", "\n".join(lines)), blocks).values()


def described(case, result):
    block, base, own, _ = case
    messages = [finding.message for finding in result.findings]
    return f"{block.layout!r} | {cpp(base)} | {cpp(own)} | {messages}"


SEEDS = {"ctypes": range(CASES), "cpp": range(CASES, CASES + CASES // 3)}


@pytest.mark.parametrize("language", SEEDS)
def test_right_hosts_have_no_error(language):
    cases = [case(seed, is_faulty=False) for seed in SEEDS[language]]
    outcomes = zip(cases, results(cases, language), strict=True)
    alarms = [described(*each) for each in outcomes if not each[1].ok]
    assert not alarms, "\n".join(alarms)


@pytest.mark.parametrize("language", SEEDS)
def test_no_planted_fault_passes(language):
    cases = list(filter(None, (case(seed, is_faulty=True) for seed in SEEDS[language])))
    planted = Counter(fault for each in cases for fault in each[3])
    assert min(planted[fault] for fault in FAULTS) > len(cases) / 10
    outcomes = zip(cases, results(cases, language), strict=True)
    passes = [described(*each) for each in outcomes if each[1].ok]
    assert not passes, "\n".join(passes)


@pytest.mark.parametrize("length", [2, 3, 4, 16])
@pytest.mark.parametrize("added", [1, 2, 3])
@pytest.mark.parametrize("before", ["", "vec4 first;"])
def test_a_last_member_that_is_pushed_along_is_no_piece_of_itself(length, added, before):
    """Its name says nothing, and the host still has a float at each of the shader's bytes."""
    block = glsl(f"{before} {'mat4' if length == 16 else f'vec{length}'} subject;")
    start = [("first", "f4", 4)] if before else []
    extra = [(f"unrelated{'ABC'[index]}", "f4") for index in range(min(added, length - 1))]
    assert shaderlayout.check(block, [*start, ("other", "f4", length)]).ok
    assert not shaderlayout.check(block, [*start, *extra, ("other", "f4", length)]).ok
