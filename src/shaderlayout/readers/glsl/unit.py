"""One preprocessed and parsed shader, and what its global names stand for."""

from collections.abc import Container, Iterable
from functools import cached_property
from operator import attrgetter

from shaderlayout.diagnostics import Code, Diagnostic, Error, InputError, Related, Source, codes
from shaderlayout.readers.detection import stage_from_name
from shaderlayout.readers.flags.splitting import glsl_tool
from shaderlayout.readers.glsl.assumptions import (
    GLSLANG_VERSION_HINT,
    OLDER_GLSLANG,
    assumed_tool,
    defined_by_unseen_text,
    predefined_by_others,
)
from shaderlayout.readers.glsl.declarations import (
    BlockDef,
    Defaults,
    Function,
    LayoutId,
    Requalified,
    StructDef,
    Variable,
)
from shaderlayout.readers.glsl.dialect import find_dialect
from shaderlayout.readers.glsl.parser import DeclarationParser
from shaderlayout.readers.glsl.predefined import STAGE_MACROS
from shaderlayout.readers.glsl.preprocessing import GlslPreprocessor, one_stage
from shaderlayout.readers.glsl.shifts import Shifts
from shaderlayout.readers.glsl.type_names import builtin_type
from shaderlayout.readers.options import Options, stage_named
from shaderlayout.shader.assumptions import Assumption, Choice
from shaderlayout.shader.member_usage import selected_names
from shaderlayout.shader.specialization import Constant
from shaderlayout.shader.stages import STAGE_NAMES, Stage
from shaderlayout.syntax.includes import Headers
from shaderlayout.syntax.preprocessor import Pragma
from shaderlayout.syntax.reporter import Reporter
from shaderlayout.syntax.tokens import base_position
from shaderlayout.types.declared import Opaque

_CONSTANT_IDS = ("constant_id", "local_size_x_id", "local_size_y_id", "local_size_z_id")
# The modes, and the words of the code, that give a stage away; the first stage with one is the
# shader's. A mode's name is free for a variable, so it does not count in the code.
_SIGNS_OF_STAGES: dict[Stage, tuple[str, str]] = {
    "mesh": ("max_primitives", ""),
    "task": ("", "EmitMeshTasksEXT gl_TaskCountNV"),
    "compute": ("local_size_x local_size_y local_size_z local_size_x_id", "gl_GlobalInvocationID"),
    "geometry": ("max_vertices", "EmitVertex EmitStreamVertex"),
    "tess_control": ("vertices", "gl_out"),
    "tess_evaluation": ("quads isolines", "gl_TessCoord"),
    "fragment": (
        "",
        "gl_FragCoord gl_FragDepth gl_FragColor gl_FragData gl_FrontFacing discard "
        "dFdx dFdy fwidth",
    ),
    "vertex": ("", "gl_Position gl_VertexIndex gl_VertexID gl_InstanceIndex"),
}


def _stage_by_pragma(pragmas: Iterable[Pragma]) -> Stage | None:
    for pragma in pragmas:
        match pragma.words:
            case ["shader_stage", "(", name, *_] if name in STAGE_NAMES:
                return STAGE_NAMES[name]
    return None


class Unit(Reporter):
    """A preprocessed and parsed shader.

    `globals` has every global declaration in order, and `qualified` the variables and blocks among
    them. `modes` are stage-wide qualifiers such as `local_size_x`.

    What the shader's text leaves open is gathered here while it is read: `assumptions`, the
    warnings of `assumed_lengths` and of `overflows` in constants, and by name the `unread_members`
    whose decorations are not read.
    """

    def __init__(self, source: Source, options: Options, headers: Headers) -> None:
        self.path = source.path
        self._layouts_only = options.layouts_only
        flagged = options.last("-S", "-fshader-stage")
        self.stage = options.stage or (stage_named(flagged) if flagged else None)
        source, self.stage = one_stage(source, self.stage)
        self.dialect = find_dialect(source, options)
        stage = self.stage or stage_from_name(source.path)
        preprocessor = self._preprocess(source, stage, options, headers)
        if self.stage is None and (stated := _stage_by_pragma(preprocessor.pragmas)):
            stage = stated
            if not preprocessor.undefined_tests.keys().isdisjoint(STAGE_MACROS.values()):
                preprocessor = self._preprocess(source, stage, options, headers)
        super().__init__(self.tokens, preprocessor.diagnostics, options.recover)
        self.stage = stage
        self.includes = tuple(preprocessor.includes)
        self.pragmas = preprocessor.pragmas
        self.assumptions = list(predefined_by_others(preprocessor, self.dialect, stage, options))
        self.assumptions += assumed_tool(preprocessor, self.dialect, options)
        for assumption in self.assumptions:
            self.diagnostics.add(assumption.warning)
        self.assumptions += defined_by_unseen_text(preprocessor, options)
        for pragma in preprocessor.pragmas:
            if pragma.words[:1] == ["include"]:
                message = "no compiler follows `#pragma include`, so that file's macros are missing"
                fix = "write `#include`, or give the macros with `-D`"
                self.diagnostics.warn(codes.ASSUMED_MACRO, message, pragma.span, help=fix)
        self.target_tests = preprocessor.target_tests
        if span := preprocessor.first_use("VULKAN"):
            self.target_tests.setdefault("VULKAN", span)
        self.given_limits = {k: v for k, v in options.constants.items() if k.startswith("gl_Max")}
        self.used_limits: dict[str, Constant] = {}
        self.assumed_lengths: list[Diagnostic] = []
        self.overflows: list[Diagnostic] = []
        self.unread_members: dict[str, Diagnostic] = {}
        self.shifts = Shifts(options, self.stage)

        parser = DeclarationParser(self.tokens)
        self.globals = parser.parse_unit()
        self.layout_names = parser.layout_names
        self.qualified: list[Variable | BlockDef] = []
        self.defaults: list[Defaults] = []
        self.requalified: list[Requalified] = []
        self.structs: dict[str, StructDef] = {}
        self.references: dict[str, int] = {}
        self.variables: dict[str, Variable] = {}
        self.functions: list[Function] = []
        self.modes: dict[str, LayoutId] = {}
        self._index_names()

    def tolerates_outside_layouts(self, error: Error) -> bool:
        """Whether reading goes on past this error in a binding or in the entry point.

        It does for an unknown name, such as a build's macro, when only layouts are compared.
        """
        return self._layouts_only and error.code == codes.UNKNOWN_NAME

    def _preprocess(
        self, source: Source, stage: Stage | None, options: Options, headers: Headers
    ) -> GlslPreprocessor:
        finder = options.include_finder(headers)
        finder.follows_glslc = glsl_tool(options.flags) == "glslc"
        preprocessor = GlslPreprocessor(self.dialect, stage, finder)
        preprocessor.apply(options.definitions)
        self.tokens = preprocessor.run(source, "\n".join(options.values("-P")))
        return preprocessor

    @property
    def likely_stage(self) -> Stage | None:
        """The stated `stage`, or else the one that the code gives away."""
        if self.stage:
            return self.stage
        for stage, (modes, words) in _SIGNS_OF_STAGES.items():
            if self.modes.keys() & modes.split() or self.mentioned.intersection(words.split()):
                return stage
        return None

    def _index_names(self) -> None:
        for item in self.globals:
            if isinstance(item, Variable):
                self._index_variable(item)
            elif isinstance(item, Function):
                self.functions.append(item)
            elif isinstance(item, StructDef):
                if item.name and self.structs.setdefault(item.name, item) is not item:
                    raise self.redefined(item.name, item.at, self.structs[item.name].at)
            elif isinstance(item, Defaults):
                self.defaults.append(item)
                if item.qualifiers.storage in ("in", "out"):
                    for name, mode in item.qualifiers.layout.items():
                        self.modes.setdefault(name, mode)  # A later one may only repeat it.
            else:
                if isinstance(item, BlockDef):
                    self.qualified.append(item)
                else:
                    self.requalified.append(item)
                if "buffer_reference" in item.qualifiers.layout:
                    self.references.setdefault(item.name, item.at)
                elif isinstance(item, Requalified) and item.qualifiers.layout:
                    self._require_declared(item)

    def _require_declared(self, item: Requalified) -> None:
        """Refuse a layout for an unknown name, such as the typo `layout(row_major) unifrom;`."""
        if item.name not in self.variables and not item.name.startswith("gl_"):
            raise self.error(codes.UNKNOWN_NAME, f"`{item.name}` is not declared", item.at)

    def _index_variable(self, variable: Variable) -> None:
        first = self.variables.setdefault(variable.name, variable)
        if first is not variable:
            # An unsized array, and a built-in, may be declared again.
            if not (first.dimensions or variable.name.startswith("gl_")):
                raise self.redefined(variable.name, variable.at, first.at)
            if first.qualifiers.storage == variable.qualifiers.storage == "uniform":
                variable.qualifiers = first.qualifiers  # It gains only its length.
            self.variables[variable.name] = variable
        self.qualified.append(variable)

    def with_storage(self, storages: Container[str | None]) -> list[Variable | BlockDef | Defaults]:
        """The variables, blocks and default statements with one of these storages, in order."""
        items = (*self.qualified, *self.defaults)
        found = [each for each in items if each.qualifiers.storage in storages]
        return sorted(found, key=attrgetter("at")) if self.defaults else found

    @property
    def has_specialization_constants(self) -> bool:
        return not self.layout_names.isdisjoint(_CONSTANT_IDS)

    @cached_property
    def uniforms(self) -> list[Variable]:
        """The uniforms outside any block. A subroutine uniform is no variable."""
        found = (each for each in self.variables.values() if each.qualifiers.storage == "uniform")
        return [each for each in found if "subroutine" not in each.qualifiers.words]

    @cached_property
    def loose_uniforms(self) -> list[Variable]:
        """The uniforms outside any block that hold data."""
        return [one for one in self.uniforms if not isinstance(builtin_type(one.type.name), Opaque)]

    @cached_property
    def code(self) -> list[range]:
        """The tokens of every function body and initializer."""
        bodies = [each.body for each in self.functions if each.body]
        return bodies + [each.initializer for each in self.variables.values() if each.initializer]

    @cached_property
    def mentioned(self) -> frozenset[str]:
        """Every token of the code. A name that is not among them is surely unused."""
        texts = self.tokens.texts
        return frozenset().union(*(texts[part.start : part.stop] for part in self.code))

    @cached_property
    def selected(self) -> set[str]:
        """Every word of the code that follows a `.`."""
        return selected_names(self.tokens.texts, self.code)

    @cached_property
    def main(self) -> Function | None:
        """The definition of `main`. A header has none, and its declarations serve unseen code."""
        defined = (each for each in self.functions if each.body is not None)
        return next((each for each in defined if each.name == "main"), None)

    def mentions(self, name: str) -> list[int]:
        """The positions of a word in the code."""
        return self._positions.get(name, []) if name in self.mentioned else []

    @cached_property
    def _positions(self) -> dict[str, list[int]]:
        positions: dict[str, list[int]] = {}
        for part in self.code:
            for at in part:
                positions.setdefault(self.tokens.texts[at], []).append(at)
        return positions

    def base_of(self, at: int) -> str | None:
        """The name before the member at `at`: `a` in `a.b` and in `a[i].b`, and else `None`."""
        texts = self.tokens.texts
        return texts[base_position(texts, at)] if texts[at - 1] == "." else None

    def redefined(self, name: str, at: int, first: int) -> InputError:
        related = Related("it is first defined at", self.span(first))
        message = f"`{name}` is defined twice"
        return InputError(
            codes.REDEFINITION, message, self.span(at), notes=(str(related),), related=(related,)
        )

    def assume_newer_glslang(self, message: str, at: int) -> None:
        """Report that glslang 12 would give another result, unless the user named a version."""
        if self.dialect.glslang is None:
            self.assume(codes.COMPILERS_DIFFER, message, at, [OLDER_GLSLANG], GLSLANG_VERSION_HINT)

    def assume(
        self, code: Code, message: str, at: int, choices: Iterable[Choice], help: str
    ) -> None:
        """Warn of an assumption, and report it with its alternatives."""
        count = len(self.diagnostics)
        found = self.warn(code, message, at, help)
        if len(self.diagnostics) > count:  # It is no repeat.
            self.assumptions.append(Assumption(found, tuple(choices)))
