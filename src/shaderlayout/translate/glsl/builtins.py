"""The signatures of GLSL's built-in functions.

A line has names and a signature, which stands for one overload for each size and scalar type.

    F  float          R  float, double     S  float, double, int      Z  int, uint
    N  any number     A  any number, bool
    I, U, B   int, uint and bool of the same size       f, r, s, ...  the scalar alone
    M  a matrix       T  its transpose     Q  a square one     C, W  its column and its row

For a texture or an image `X`: `V` is a texel and `v` its scalar, `P` a position, `G` one with no
depth to compare, `K` a texel's coordinates, `O` an offset, `D` a gradient and `L` the size.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from itertools import product
from typing import cast

from shaderlayout.readers.glsl.type_names import builtin_type
from shaderlayout.translate.tree.ir import VOID, Function, Storage, Variable
from shaderlayout.translate.tree.textures import Texture, texture_of
from shaderlayout.types.declared import (
    BOOL,
    F32,
    F64,
    I32,
    U32,
    Matrix,
    Scalar,
    Type,
    Vector,
    vector_of,
)

_ANY_SIZE = """
    radians degrees sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh: F(F)
    exp log exp2 log2: F(F)
    atan pow: F(F, F)
    sqrt inversesqrt floor trunc round roundEven ceil fract normalize: R(R)
    abs sign: S(S)
    mod step reflect: R(R, R)
    mod: R(R, r)
    step: R(r, R)
    modf: R(R, out R)
    min max: N(N, N)
    min max: N(N, n)
    clamp: N(N, N, N)
    clamp: N(N, n, n)
    mix smoothstep fma faceforward: R(R, R, R)
    mix refract: R(R, R, r)
    mix: A(A, A, B)
    smoothstep: R(r, r, R)
    isnan isinf: B(R)
    floatBitsToInt: I(F)
    floatBitsToUint: U(F)
    intBitsToFloat: F(I)
    uintBitsToFloat: F(U)
    frexp: R(R, out I)
    ldexp: R(R, I)
    length: r(R)
    distance dot: r(R, R)
    uaddCarry usubBorrow: U(U, U, out U)
    umulExtended: void(U, U, out U, out U)
    imulExtended: void(I, I, out I, out I)
    bitfieldExtract: Z(Z, int, int)
    bitfieldInsert: Z(Z, Z, int, int)
    bitfieldReverse: Z(Z)
    bitCount findLSB findMSB: I(Z)
    cross: vec3(vec3, vec3)
    cross: dvec3(dvec3, dvec3)
    packUnorm2x16 packSnorm2x16 packHalf2x16: uint(vec2)
    packUnorm4x8 packSnorm4x8: uint(vec4)
    unpackUnorm2x16 unpackSnorm2x16 unpackHalf2x16: vec2(uint)
    unpackUnorm4x8 unpackSnorm4x8: vec4(uint)
    packDouble2x32: double(uvec2)
    unpackDouble2x32: uvec2(double)
    atomicAdd atomicMin atomicMax atomicAnd atomicOr atomicXor atomicExchange: z(atomic z, z)
    atomicCompSwap: z(atomic z, z, z)
    barrier memoryBarrier groupMemoryBarrier: void()
    memoryBarrierBuffer memoryBarrierImage memoryBarrierShared memoryBarrierAtomicCounter: void()
"""
_VECTORS_AND_MATRICES = """
    lessThan lessThanEqual greaterThan greaterThanEqual: B(N, N)
    equal notEqual: B(A, A)
    any all: bool(B)
    not: B(B)
    matrixCompMult: M(M, M)
    outerProduct: M(C, W)
    transpose: T(M)
    determinant: r(Q)
    inverse: Q(Q)
"""
_SAMPLED = """
    texture: V(X, P)
    textureOffset: V(X, P, O)
    textureLod: V(X, P, float)
    textureLodOffset: V(X, P, float, O)
    textureGrad: V(X, P, D, D)
    textureGradOffset: V(X, P, D, D, O)
"""
_GATHERED = """
    textureGather: V(X, G)
    textureGather: V(X, G, int)
    textureGatherOffset: V(X, G, O)
    textureGatherOffset: V(X, G, O, int)
"""
_GATHERED_SHADOW = """
    textureGather: vec4(X, G, float)
    textureGatherOffset: vec4(X, G, float, O)
"""
_IMAGE_ATOMICS = """
    imageAtomicAdd imageAtomicMin imageAtomicMax imageAtomicExchange: v(X, K, v)
    imageAtomicAnd imageAtomicOr imageAtomicXor: v(X, K, v)
    imageAtomicCompSwap: v(X, K, v, v)
"""
_IMAGES = "imageLoad: V(X, K) \n imageStore: void(X, K, V) \n imageSize: L(X)"
_LEVELS = "textureSize: L(X, int) \n textureQueryLevels: int(X)"
_FETCHED = "texelFetch: V(X, K, int) \n texelFetchOffset: V(X, K, int, O)"
_MULTISAMPLED = "texelFetch: V(X, K, int) \n textureSize: L(X) \n textureSamples: int(X)"
_BUFFERS = "texelFetch: V(X, K) \n textureSize: L(X)"

_TEXTURE_TABLES: dict[str, Callable[[Texture], bool]] = {
    _SAMPLED: lambda x: x.has_levels and x.kind == "sampler",
    _GATHERED: lambda x: _can_gather(x) and not x.shadow,
    _GATHERED_SHADOW: lambda x: _can_gather(x) and x.shadow,
    _LEVELS: lambda x: x.has_levels,
    _FETCHED: lambda x: x.has_levels and x.shape != "Cube" and not x.shadow,
    _MULTISAMPLED: lambda x: x.multisampled,
    _BUFFERS: lambda x: x.shape == "Buffer" and x.kind != "image",
    _IMAGES: lambda x: x.kind == "image",
    _IMAGE_ATOMICS: lambda x: x.kind == "image" and x.scalar.is_integer,
}
_SCALAR_SETS = {
    "R": (F32, F64),
    "S": (F32, F64, I32),
    "N": (F32, F64, I32, U32),
    "A": (F32, F64, I32, U32, BOOL),
    "Z": (I32, U32),
    **dict.fromkeys("MQ", (F32, F64)),
}
_WRITES_MEMORY = ("atomic", "imageAtomic", "imageStore", "barrier", "memoryBarrier", "groupMemory")

# Valid GLSL that has no signature here, and what to call it.
_UNSUPPORTED = {
    r"subgroup[A-Z]\w*|gl_(?:Num)?Sub[gG]roup\w*": "the subgroup operation",
    r"(?:any|all)Invocations?\w*|(?:ballot|read\w*Invocation)ARB": "the subgroup operation",
    r"atomicCounter\w*": "the atomic counter function",
    r"atomic(?:Load|Store)|controlBarrier|gl_(?:Scope|Semantics|StorageSemantics)\w+": (
        "the memory model's"
    ),
    r"dFd[xy]\w*|fwidth\w*|textureQueryLod": "the derivative function",
    r"texture\w*Proj\w*|textureGatherOffsets|imageSamples|sparse\w+": "the texture function",
    r"noise[1-4]|(?:un)?pack(?:8|16|32|64|(?:Int|Uint|Float)\dx\d+)": "the function",
    r"\w+BitsTo\w+": "the function",
    r"\w+(?:EXT|KHR|ARB|NV|AMD|ARM|QCOM|INTEL|OES)|coop(?:Mat|Vec)\w+|gl_DeviceIndex": (
        "the extension's"
    ),
}


def unsupported_feature(name: str) -> str | None:
    """A description of a name that GLSL or an extension has and this table lacks."""
    for pattern, feature in _UNSUPPORTED.items():
        if re.fullmatch(pattern, name):
            return f"{feature} `{name}`"
    return None


@cache
def builtin_names() -> frozenset[str]:
    tables = (_ANY_SIZE, _VECTORS_AND_MATRICES, *_TEXTURE_TABLES)
    return frozenset().union(*map(_signatures, tables))


def overloads(name: str, first: Type | None) -> list[Function]:
    """A built-in's overloads. A texture function's are those for its `first` argument's type."""
    return _overloads(name, first if first and texture_of(first) else None)


@cache
def _overloads(name: str, first: Type | None) -> list[Function]:
    found = {}
    for signature, letters in _instances(name, first):
        result, _, parameters = signature.removesuffix(")").partition("(")
        variables = []
        for parameter in filter(None, parameters.split(", ")):
            storage, _, word = parameter.rpartition(" ")
            variables.append(Variable("", _type(word, letters), cast(Storage, storage or "in"), 0))
        function = Function(name, _type(result, letters), variables, builtin=True)
        function.writes_memory = name.startswith(_WRITES_MEMORY)
        found[tuple(variable.type for variable in variables)] = function
    return list(found.values())


def _instances(name: str, first: Type | None) -> Iterator[tuple[str, Mapping[str, Type]]]:
    """Each signature of a function, with each meaning that its letters can have."""
    if first and (texture := texture_of(first)):
        for table, applies in _TEXTURE_TABLES.items():
            for signature in _signatures(table).get(name, ()) if applies(texture) else ():
                if not (texture.shape == "Cube" and "O" in signature):
                    yield signature, _texture_letters(first, texture)
    for table, sizes in ((_ANY_SIZE, (1, 2, 3, 4)), (_VECTORS_AND_MATRICES, (2, 3, 4))):
        for signature in _signatures(table).get(name, ()):
            letters = re.findall(r"\b\w\b", signature.upper())
            scalars = next((_SCALAR_SETS[one] for one in letters if one in _SCALAR_SETS), (F32,))
            for scalar, rows, columns in product(scalars, sizes, sizes if "M" in letters else (2,)):
                yield signature, _letters(scalar, rows, columns)


@cache
def _signatures(table: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for line in table.strip().splitlines():
        names, signature = line.split(":")
        for name in names.split():
            found.setdefault(name, []).append(signature.strip())
    return found


def _type(word: str, letters: Mapping[str, Type]) -> Type:
    type = VOID if word == VOID.name else letters.get(word) or builtin_type(word)
    assert type is not None
    return type


@cache
def _letters(scalar: Scalar, size: int, columns: int) -> dict[str, Type]:
    return {
        **dict.fromkeys("FRSNAZC", vector_of(scalar, size)),
        **dict.fromkeys("frsnaz", scalar),
        "I": vector_of(I32, size),
        "U": vector_of(U32, size),
        "B": vector_of(BOOL, size),
        "W": Vector(scalar, columns),
        "M": Matrix(scalar, rows=size, columns=columns),
        "T": Matrix(scalar, rows=columns, columns=size),
        "Q": Matrix(scalar, rows=size, columns=size),
    }


def _texture_letters(type: Type, texture: Texture) -> dict[str, Type]:
    position = max(3, texture.coordinates + 1) if texture.shadow else texture.coordinates
    return {
        "X": type,
        "V": F32 if texture.shadow else Vector(texture.scalar, 4),
        "v": texture.scalar,
        "P": vector_of(F32, position),
        "G": vector_of(F32, texture.coordinates),
        "K": vector_of(I32, texture.coordinates),
        "O": vector_of(I32, texture.axes),
        "D": vector_of(F32, texture.axes),
        "L": vector_of(I32, texture.sizes),
    }


def _can_gather(texture: Texture) -> bool:
    return texture.has_levels and texture.kind == "sampler" and texture.shape in ("2D", "Cube")
