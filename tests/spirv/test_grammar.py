"""Our numbers against Khronos's grammar file."""

import json
from pathlib import Path

import pytest

from shaderlayout.readers.spirv.usage import POINTER_WORDS
from shaderlayout.spirv import grammar
from shaderlayout.spirv.built_ins import BUILT_INS
from shaderlayout.spirv.module import DEFINITIONS, STATEMENTS

GRAMMAR = Path("/usr/include/spirv/unified1/spirv.core.grammar.json")
# These may be missing from a distribution's grammar. If they are there, they must agree.
AFTER_2022 = set(
    """
    TypeTensorARM TypeUntypedPointerKHR UntypedVariableKHR UntypedAccessChainKHR
    UntypedInBoundsAccessChainKHR UntypedPtrAccessChainKHR UntypedArrayLengthKHR
    CooperativeMatrixLoadKHR CooperativeMatrixStoreKHR ConstantCompositeReplicateEXT
    SpecConstantCompositeReplicateEXT TypeVectorIdEXT RawAccessChainNV TileAttachmentQCOM
    BFloat16TypeKHR Float8EXT WGSL Slang BFloat16KHR Float8E4M3EXT Float8E5M2EXT
    TileOffsetQCOM TileDimensionQCOM TileApronSizeQCOM RemainingRecursionLevelsAMDX ShaderIndexAMDX
    SamplerHeapEXT ResourceHeapEXT HitTriangleVertexPositionsKHR HitMicroTriangleVertexPositionsNV
    HitMicroTriangleVertexBarycentricsNV HitIsSphereNV HitIsLSSNV HitSpherePositionNV
    HitLSSPositionsNV HitKindFrontFacingMicroTriangleNV HitKindBackFacingMicroTriangleNV
    HitSphereRadiusNV HitLSSRadiiNV ClusterIDNV
    """.split()
)
CLASSES = [each for each in vars(grammar).values() if isinstance(each, type)]


@pytest.fixture(scope="module")
def khronos():
    if not GRAMMAR.exists():
        pytest.skip("needs spirv-headers")
    return json.loads(GRAMMAR.read_text())


def numbers(khronos, kind):
    if kind == "Op":
        entries = [(one["opname"], one["opcode"], one) for one in khronos["instructions"]]
    else:
        kinds = {each["kind"]: each.get("enumerants") for each in khronos["operand_kinds"]}
        entries = [(one["enumerant"], one["value"], one) for one in kinds.get(kind, ())]
    return {
        each.removeprefix("Op") if kind == "Op" else each: value
        for name, value, entry in entries
        for each in (name, *entry.get("aliases", ()))
    }


def operands(khronos):
    return {one["opcode"]: one.get("operands", []) for one in khronos["instructions"]}


def assert_agree(ours, theirs):
    assert ours.keys() - theirs.keys() <= AFTER_2022
    assert {name: ours[name] for name in ours.keys() & theirs.keys()}.items() <= theirs.items()


@pytest.mark.parametrize("kind", CLASSES, ids=lambda kind: kind.__name__)
def test_each_number_is_the_grammars(khronos, kind):
    ours = {name: value for name, value in vars(kind).items() if not name.startswith("_")}
    assert_agree(ours, numbers(khronos, kind.__name__))


def test_the_magic_number_and_the_built_ins(khronos):
    assert int(khronos["magic_number"], 16) == grammar.MAGIC
    assert_agree({name: value for value, name in BUILT_INS.items()}, numbers(khronos, "BuiltIn"))


def test_least_lengths_and_result_ids(khronos):
    known = operands(khronos)
    least = STATEMENTS | {opcode: length for opcode, (_, length) in DEFINITIONS.items()}
    for opcode in least.keys() & known.keys():
        assert least[opcode] == 1 + sum("quantifier" not in each for each in known[opcode]), opcode
    for opcode in DEFINITIONS.keys() & known.keys():
        assert known[opcode][DEFINITIONS[opcode][0] - 1]["kind"] == "IdResult", opcode


def test_only_ids_are_taken_for_pointers(khronos):
    known = operands(khronos)
    for opcode in POINTER_WORDS.keys() & known.keys():
        start, stop = POINTER_WORDS[opcode]
        kinds = {each["kind"] for each in known[opcode][start - 1 : stop - 1]}
        assert kinds in ({"IdRef"}, {"PairIdRefIdRef"}), opcode
