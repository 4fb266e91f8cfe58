"""The public surface, one promise to a line, against the record in promised.txt.

A line is added to the record with what it describes, and none is ever changed or removed.
"""

import inspect
import json
import re
import shlex
from importlib.resources import files
from pathlib import Path

import numpy as np
import pytest

import shaderlayout as library
from shaderlayout import types
from shaderlayout.api.load import ReadingOptions
from shaderlayout.cli.main import COMMANDS, command_parser, overview_parser
from shaderlayout.codegen.registry import TARGETS
from shaderlayout.shader.stages import STAGES
from support.command import shaderlayout
from support.tools import ROOT

API_PAGE = (ROOT / "docs/api.md").read_text(encoding="utf-8")
RECORD = Path(__file__).with_name("promised.txt").read_text().splitlines()
EXPORTS = {name: getattr(module, name) for module in (library, types) for name in module.__all__}

NOT_MADE_BY_USERS = (
    "Block Diagnostic EntryPoint Error Layout Shader ShaderWarning Type VertexBuffer View"
)
FOR_OUR_READERS = ("boundary", "checked", "note")  # Arguments that the manual leaves out.

TERRAIN = " ".join(f"terrain/terrain.{stage}" for stage in ("vert", "tesc", "tese", "frag"))
CALLS = [
    "show lit.frag",
    "check lit.frag:Scene lit.frag:Scene",
    "check lit.frag:Scene check/scene.frag:Scene",
    "check check --no-cache",
    "check terrain --no-cache",
    "compare check/portable.comp",
    "compare lit.frag:Scene --rules std140,vulkan",
    "lint check/wasteful.comp",
    "lint check/wasteful.comp --ignore bool-in-buffer",
    "lint check/wasteful.comp --ignore bool-in-buffer --strict",
    f"link {TERRAIN}",
    "link terrain/terrain.vert lit.frag",
    "decode particles/fountain.comp:Particles particles/dump.bin",
    *(f"{command} absent.frag" for command in ("show", "compare", "lint")),
    *(f"{command} absent.vert absent.frag" for command in ("check", "link", "decode")),
]
CALLS_WITHOUT_JSON = [
    "--version",
    "show",
    "generate lit.frag --to c",
    "generate lit.frag --to c -o absent.h --check",
    "generate absent.frag --to c",
    "translate translate/bounce.comp --to hlsl",
    "translate lit.frag --to hlsl",
    "save lit.frag",
    "save absent.frag",
]


def arguments(function):
    """Without annotations, which name private types."""
    signature = inspect.signature(function)
    kept = [
        parameter.replace(annotation=parameter.empty)
        for parameter in signature.parameters.values()
        if parameter.name not in FOR_OUR_READERS
    ]
    return str(signature.replace(parameters=kept, return_annotation=signature.empty))


def exports():
    for module in (library, types):
        for name in module.__all__:
            is_called = callable(EXPORTS[name]) and name not in NOT_MADE_BY_USERS.split()
            yield f"{module.__name__}.{name}{arguments(EXPORTS[name]) if is_called else ''}"
    yield from (f"shaderlayout.load({name}=)" for name in ReadingOptions.__annotations__)


def samples():
    shader = library.load("lit.frag")
    block = shader.block("Scene")
    result = library.check(block, np.dtype([("exposure", "f4")]))
    comparison = library.compare(library.load("check/portable.comp").block())
    pipeline = library.link(*TERRAIN.split())
    vertices = library.vertex_buffer(library.load("particles/fountain.wgsl"))
    text = "override n = 1; @group(0) @binding(0) var s: sampler;"
    other = library.parse(text, language="wgsl")
    vector, matrix = types.Vector(types.F32, 2), types.Matrix(types.F32, rows=2, columns=2)
    numbers = [types.F32, vector, matrix, types.Array(vector, 2)]
    found = [
        *(shader, block, block.range, block.locate("exposure"), block.view(bytes(block.size))),
        *(block.layout, block.members[0], block.layout.bare, block.layout.bare.fields[0]),
        *(*numbers, *(library.lay_out(each, "c") for each in numbers)),
        *(types.Pointer(), types.Opaque("sampler"), library.RULE_SETS["c"], library.SpirvTypes()),
        *(*other.resources, *other.constants, *shader.entry_points, *shader.entry_point().inputs),
        *(result, result.host, result.findings[0], result.findings[0].shader, block.span),
        *(comparison, comparison.portable, *comparison.columns, vertices, *vertices.attributes),
        *(pipeline, pipeline.tessellation, *pipeline.stages, *pipeline.bindings),
        *(*pipeline.push_constants, library.Error("code", "message")),
    ]
    return {each.__name__: sample for sample in found for each in type(sample).__mro__}


def attributes():
    """Those that the manual lists, as live objects have them."""
    objects = samples()
    table = API_PAGE.partition("## What the calls return")[2]
    for owner, cell in re.findall(r"^\| `(\w+)`.*? \| (.*) \|$", table, re.MULTILINE):
        for name, is_method in re.findall(r"`(\w+)(\(\))?`", cell):
            assert name in dir(objects[owner]), f"{owner} has no {name}"
            yield f"{owner}.{name}{arguments(getattr(objects[owner], name)) if is_method else ''}"


def flags():
    parsers = [overview_parser(), *map(command_parser, COMMANDS)]
    for parser in parsers:
        for action in parser._actions:
            if not action.option_strings:
                yield f"{parser.prog} {action.metavar} x{action.nargs or 1}"
            values = [""] if action.nargs == 0 else action.choices or ["VALUE"]
            for flag in action.option_strings:
                yield from (f"{parser.prog} {flag} {value}".strip() for value in values)


def names():
    yield from (f"rules {name}" for name in library.RULE_SETS)
    yield from (f"stage {name}" for name in STAGES)
    yield from (f"target {name}" for name in TARGETS)
    page = (ROOT / "docs/diagnostics.md").read_text(encoding="utf-8")
    yield from (f"code {code}" for code in re.findall(r"^\| `([a-z-]+)` \|", page, re.MULTILINE))


def keys(value, path):
    if isinstance(value, list):
        for each in value:
            yield from keys(each, path)
    elif isinstance(value, dict) and path != "decode.values":  # Those are the shader's names.
        for key, each in value.items():
            yield f"{path}.{key}"
            yield from keys(each, f"{path}.{key}")


def json_keys():
    for call in CALLS:
        words = shlex.split(call)
        yield from keys(shaderlayout(*words, "--json").json, words[0])
    schema = json.loads((files("shaderlayout") / "report/show.schema.json").read_text())
    for path in keys(schema, "schema"):
        if path.split(".")[-2] == "properties":
            yield re.sub(r"\.(properties|\$defs|allOf|anyOf|oneOf|items)\b", "", path)


def exit_statuses():
    for call in CALLS + CALLS_WITHOUT_JSON:
        yield f"{shaderlayout(*shlex.split(call)).status} from {call}"


KINDS = {
    "export": exports,
    "attribute": attributes,
    "flag": flags,
    "name": names,
    "json": json_keys,
    "exit": exit_statuses,
}


def adds_keywords(new, old):
    """Whether a signature is an older one followed by arguments that have defaults."""
    return re.fullmatch(rf"{re.escape(old[:-1])}(, \*|, \w+=[^,]+)+\)", new)


@pytest.mark.parametrize("kind", KINDS)
def test_promises(kind, monkeypatch):
    monkeypatch.chdir(ROOT / "examples")
    now = {f"{kind}: {line}" for line in KINDS[kind]()}
    promised = {line for line in RECORD if line.startswith(f"{kind}: ")}
    broken = {old for old in promised - now if not any(adds_keywords(new, old) for new in now)}
    assert not broken, "\n".join(["removed or changed:", *sorted(broken)])
    assert not now - promised, "\n".join(["add to promised.txt:", *sorted(now - promised)])


def test_the_manual_names_every_export():
    assert [name for name in EXPORTS if not re.search(rf"`{name}[`(]", API_PAGE)] == []


@pytest.mark.parametrize("call", CALLS)
def test_json_agrees_with_the_exit_status(call, monkeypatch):
    monkeypatch.chdir(ROOT / "examples")
    outcome = shaderlayout(*shlex.split(call), "--json")
    assert (outcome.json["schema"], outcome.err) == (1, "")
    assert outcome.status == shaderlayout(*shlex.split(call)).status
    if call.split()[0] not in ("show", "decode"):
        assert outcome.json["ok"] == (outcome.status == 0)
