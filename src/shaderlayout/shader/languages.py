"""The table of shader languages.

Code outside a language's own reader never compares a language's name. It asks the language's
row, as in `LANGUAGES[block.language].is_binary`. So a new language is one folder under
`readers/` and one row here.
"""

from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

from shaderlayout.rules.rule_sets import WGSL, Rules
from shaderlayout.types.declared import Major, Type
from shaderlayout.types.spelling import glsl_name, hlsl_name, subscripts

Api = Literal["vulkan", "opengl", "direct3d", "webgpu"]


class Language(NamedTuple):
    """What the code that is shared between languages needs to know of one."""

    name: str
    """The value of `--language`, and of the `language` attributes of the model."""
    title: str
    suffixes: tuple[str, ...]
    """The file extensions that name it, without their dots."""
    reader: str
    """The module whose `read` function makes a `Shader`."""
    default_api: Api
    type_name: Callable[[Type], str]
    declared_as: str
    """The language in which its declarations are printed. A binary borrows another's syntax."""
    per_primitive: str
    """How a message names the qualifier that makes a variable per primitive."""
    signs: tuple[str, ...] = ()
    """Patterns that tell it from its text: what only it has, then what merely suggests it.

    Type names only suggest, since shared headers define one language's as another's.
    """
    compilers: tuple[str, ...] = ()
    """The values of `--compiler` that apply to it."""
    neutral_compiler: str | None = None
    """One that adds no layout or constraint of its own. `--rules` starts from what it reads."""
    takes_dxc_flags: bool = False
    """DXC's flags, such as `-spirv`, are meant for it."""
    has_modules: bool = False
    """A file that is imported means the same by itself, unlike one that is included as text."""
    is_binary: bool = False
    """A compiler's output: it states its offsets, has no text to edit, and may lack names."""

    # Layout
    only_rules: Rules | None = None
    """The rule set of every type, if the language has just one."""
    has_uniform_constraints: bool = False
    """A uniform buffer keeps its types' layouts, and is invalid unless they suit 16-byte rows."""
    is_relaxed_in_vulkan: bool = False
    """Its compilers use Vulkan's relaxed forms of std140 and std430."""
    matrix_index: Major = "column"
    """What `m[i]` selects."""
    is_transposed_in_spirv: bool = False
    """Its compilers swap each matrix's rows and columns, and its majorness, in SPIR-V."""
    needs_lowering: bool = False
    """Its buffers may hold what SPIR-V lacks, such as bit-fields and integer matrices."""

    # Declarations
    is_name_first: bool = False
    """A member is declared as `name: array<type, 2>,` and not as `type name[2];`."""
    has_interface_blocks: bool = False
    """A block has a name of its own, and its instance name is optional."""
    has_layout_qualifiers: bool = False
    """`layout(...)` gives packings, offsets, stage modes and the alignment of pointers."""
    has_cbuffers: bool = False
    """The members of a `cbuffer` are global variables."""
    has_registers: bool = False
    """Resources are bound to Direct3D's registers, unless the shader is compiled for Vulkan."""
    has_semantics: bool = False
    """Semantics such as `SV_Position` name a stage's inputs and outputs."""
    has_format_in_type: bool = False
    """The name of a storage image's type includes its texel format."""
    is_linked_by_name: bool = False
    """An OpenGL driver links its stages as source, and matches their variables by name."""


_ROWS = (
    Language(
        name="glsl",
        title="GLSL",
        suffixes=("glsl", "glsli", "glslh", "essl"),
        signs=(
            r"#\s*(?:version|extension)\b|\blayout\s*\(|\bgl_[A-Z]|\bprecision\s+\w+p\b"
            r"|\b(?:uniform|buffer)\s+\w+\s*\{",
            r"\b(?:[biud]?vec[234]|mat[234](?:x[234])?)\s+\w|\bvoid\s+main\s*\(\s*(?:void\s*)?\)",
        ),
        reader="shaderlayout.readers.glsl.reader",
        compilers=("glslang", "glslang-12"),
        default_api="vulkan",
        type_name=glsl_name,
        declared_as="glsl",
        has_interface_blocks=True,
        has_layout_qualifiers=True,
        is_linked_by_name=True,
        per_primitive="`perprimitiveEXT`",
    ),
    Language(
        name="hlsl",
        title="HLSL",
        suffixes=("hlsl", "hlsli", "fx", "fxh", "usf", "ush"),
        signs=(
            r"\b[ct]buffer\s+\w|:\s*(?:(?i:sv_)\w+|register\s*\(|(?:POSITION|TEXCOORD|COLOR)\d*\b)"
            r"|\[\[\s*vk::|\[\s*(?:numthreads|shader)\s*\(|(?:Buffer|Texture[123]D)\s*<"
            r"|\bSamplerState\b|ByteAddressBuffer\b",
            r"\b(?:float|half|u?int)[1-4](?:x[1-4])?\s+\w",
        ),
        reader="shaderlayout.readers.hlsl.reader",
        compilers=("dxc", "dxc-1.8"),
        takes_dxc_flags=True,
        default_api="direct3d",
        is_relaxed_in_vulkan=True,
        matrix_index="row",
        is_transposed_in_spirv=True,
        needs_lowering=True,
        type_name=hlsl_name,
        declared_as="hlsl",
        has_cbuffers=True,
        has_registers=True,
        has_semantics=True,
        per_primitive="`[[vk::ext_decorate(5271)]]`",
    ),
    Language(
        name="slang",
        title="Slang",
        suffixes=("slang", "slangh"),
        reader="shaderlayout.readers.slang.reader",
        has_modules=True,
        takes_dxc_flags=True,
        default_api="vulkan",
        matrix_index="row",
        is_transposed_in_spirv=True,
        needs_lowering=True,
        type_name=hlsl_name,
        declared_as="hlsl",
        has_cbuffers=True,
        has_registers=True,
        has_semantics=True,
        per_primitive="`[[vk::ext_decorate(5271)]]`",
    ),
    Language(
        name="wgsl",
        title="WGSL",
        suffixes=("wgsl", "wesl"),
        signs=(
            r"@(?:group|binding|location|builtin|vertex|fragment|compute|align|size)\b|\bvar\s*<"
            r"|\bfn\s+\w+\s*\(|\w\s*:\s*(?:[fiu]32\b|f16\b|(?:vec[234]|mat[234]x[234])[<fhiu]|array<)",
            r"\balias\s+\w+\s*=",
        ),
        reader="shaderlayout.readers.wgsl.reader",
        has_modules=True,
        compilers=("naga", "tint"),
        neutral_compiler="tint",
        default_api="webgpu",
        only_rules=WGSL,
        has_uniform_constraints=True,
        type_name=str,
        is_name_first=True,
        declared_as="wgsl",
        has_format_in_type=True,
        per_primitive="`@per_primitive`",
    ),
    Language(
        name="spirv",
        title="SPIR-V",
        suffixes=("spv", "spirv"),
        reader="shaderlayout.readers.spirv.reader",
        default_api="vulkan",
        is_binary=True,
        type_name=glsl_name,
        declared_as="glsl",
        has_interface_blocks=True,
        per_primitive="the decoration `PerPrimitiveEXT`",
    ),
)
LANGUAGES: Mapping[str, Language] = {row.name: row for row in _ROWS}


def spell(type: Type, language: str) -> str:
    """A type's name in a language, which need not have such a type. A host's get WGSL's names."""
    return LANGUAGES[language].type_name(type) if language in LANGUAGES else str(type)


def spell_array(element: str, lengths: tuple[int | str | None, ...], language: str) -> str:
    """The name of an array of `element`, with the outermost length first."""
    if language not in LANGUAGES or not LANGUAGES[language].is_name_first:
        return element + subscripts(lengths)
    for length in reversed(lengths):
        element = f"array<{element}>" if length in (None, "") else f"array<{element}, {length}>"
    return element
