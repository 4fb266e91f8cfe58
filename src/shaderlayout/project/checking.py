"""Checking many pairs, with each shader and each host file read once."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from operator import attrgetter

from shaderlayout.analysis.check.checking import check_sides
from shaderlayout.analysis.check.result import CheckResult, Side
from shaderlayout.analysis.check.select import block_side, counterpart, shader_side
from shaderlayout.analysis.vertex.selecting import entry_side, may_be_unmarked_entry, selected_side
from shaderlayout.codegen.hlsl.words import is_word_buffer
from shaderlayout.diagnostics import Error, NotFoundError, Span, UsageError, codes
from shaderlayout.diagnostics.source import TextSpan
from shaderlayout.hosts.host_type import HostType, Toolchain
from shaderlayout.hosts.reading import Request, is_built_file
from shaderlayout.project.host_layouts import check_layouts
from shaderlayout.project.pairs import FileTarget, Pair, PythonType, first_options, second_options
from shaderlayout.project.workspace import Workspace
from shaderlayout.readers.containers import is_container
from shaderlayout.readers.options import Options
from shaderlayout.readers.reading import with_rules
from shaderlayout.shader.assumptions import without_warnings
from shaderlayout.shader.attribute_tables import AttributeTable
from shaderlayout.shader.block import Block
from shaderlayout.shader.declaration import default_declaration
from shaderlayout.shader.entry_point import EntryPoint
from shaderlayout.shader.host_languages import host_language_of
from shaderlayout.shader.readings import Reading, agreed, open_readings
from shaderlayout.shader.resource import layout_only_in_code
from shaderlayout.shader.shader import Shader
from shaderlayout.shader.structs import rules_for_structs
from shaderlayout.types.layouts import Layout, StructLayout

_READ_AS_SHADER = "this file was read as a shader, since the shader comes first and the host second"


def check_pairs(workspace: Workspace, pairs: Sequence[Pair]) -> list[CheckResult | Error]:
    """The result of each pair, or the error that kept it from having one."""
    checks = [_PairCheck(workspace, pair) for pair in _sharing_constants(workspace, pairs)]
    for check in checks:
        check.announce_host_types()
    # The C++ reader keeps only its latest files parsed, so the pairs of one file go together.
    verdicts = {check: check.verdict() for check in sorted(checks, key=attrgetter("host_path"))}
    return [verdicts[check] for check in checks]


def _sharing_constants(workspace: Workspace, pairs: Sequence[Pair]) -> Sequence[Pair]:
    """The pairs, each allowed to lack a constant that the shader of another has."""
    if len(pairs) < 2:
        return pairs
    known = workspace.declared_constants(
        (pair.shader.path, first_options(workspace, pair))
        for pair in pairs
        if isinstance(pair.shader, FileTarget) and pair.options.constants
    )
    return [replace(pair, options=pair.options.tolerating(known)) for pair in pairs]


class _PairCheck:
    """Finds the two sides of one pair under each open reading, and compares them."""

    def __init__(self, workspace: Workspace, pair: Pair) -> None:
        self._workspace, self._pair = workspace, pair
        self.host_path = pair.host.path if isinstance(pair.host, FileTarget) else ""
        self._code: list[str] = []  # The text of the shader's files, under the latest reading.

    def announce_host_types(self) -> None:
        """Name the types to take from a Python file. They may come from the shader's names."""
        language = self._workspace.host_language(self.host_path)
        if language and language.is_imported:
            for _, side in open_readings(self._shader_side):
                if isinstance(side, Side):
                    self._workspace.hosts.expect(self._host_request(side))

    def verdict(self) -> CheckResult | Error:
        """The result, if the pair passes under every open reading or fails under every one."""
        try:
            return agreed(
                self._check, key=bool, subject="whether the two match", contrast=_contrast
            )
        except Error as error:
            return error

    def _check(self, reading: Reading) -> CheckResult:
        shader = self._shader_side(reading)
        result = self._check_side(shader, reading)
        inputs = shader.as_vertex_inputs
        if inputs and self._check_side(inputs, reading).ok != result.ok:
            fitting = "a buffer's struct" if result.ok else "vertex inputs"
            message = (
                f"this file does not show what `{shader.name}` is used for, "
                f"and the host matches it only as {fitting}"
            )
            hint = f"name it `{shader.name}:vertex`, or give `--rules wgsl` (`rules=`) for a buffer"
            raise UsageError(codes.AMBIGUOUS_READING, message, shader.declaration.span, help=hint)
        return result

    def _check_side(self, shader: Side, reading: Reading) -> CheckResult:
        if tables := self._bare_tables(shader):
            from shaderlayout.analysis.vertex.bare_tables import check_bare_table

            result = check_bare_table(shader, tables, self._pair.ignore)
        elif hosts := self._host_types(shader):
            name, layouts = hosts
            compare = partial(self._compare, shader)
            result = check_layouts(shader, layouts, name, self.host_path or None, compare)
        else:
            result = self._compare(shader, self._other_side(shader, reading))
        if not result.ok:
            return result
        diagnostics = without_warnings(result.diagnostics, reading.assumptions)
        return replace(result, diagnostics=diagnostics)

    def _bare_tables(self, shader: Side) -> list[AttributeTable]:
        """The attribute tables that the host's name stands for, if no type has that name."""
        if shader.vertex_inputs and self._workspace.host_language(self.host_path):
            hosts, request = self._workspace.hosts, self._host_request(shader)
            try:
                hosts.find(request)
            except Error as error:
                if request.names and error.code == codes.UNKNOWN_TYPE:
                    return hosts.attribute_tables(
                        request.path, request.names[0], request.toolchain, None
                    )
        return []

    def _compare(self, shader: Side, host: Side, type: HostType | None = None) -> CheckResult:
        """Compare two sides. `type` is what the second was made from, unless it is a shader."""
        if not shader.vertex_inputs:
            return check_sides(shader, host, self._pair.ignore, self._code)
        from shaderlayout.analysis.vertex.checking import check_vertices
        from shaderlayout.analysis.vertex.pair import NearbyStruct

        if not (type and self.host_path):
            return check_vertices(shader, host, self._pair.ignore)
        hosts, toolchain = self._workspace.hosts, self._host_request(shader).toolchain
        structs = hosts.structs(self.host_path, toolchain)
        tables = hosts.attribute_tables(self.host_path, host.name, toolchain, type)
        nearby = [NearbyStruct(it.name, [name for name, _ in it.members]) for it in structs]
        return check_vertices(shader, host, self._pair.ignore, tables, nearby)

    def _shader_side(self, reading: Reading) -> Side:
        target = self._pair.shader
        if isinstance(target, Shader):
            return _unless_words(selected_side(reading.of(target), None))
        if not isinstance(target, FileTarget):
            return _object_side(target, reading)
        options = first_options(self._workspace, self._pair)
        shader = self._read_shader(target.path, options)
        if target.name and may_be_unmarked_entry(shader, target.name):
            with suppress(Error):
                options = replace(options, entry=target.name, stage="vertex")
                shader = self._read_shader(target.path, options)
        shader = reading.of(shader)
        side = _unless_words(selected_side(shader, target.name, options.rules))
        self._code = []
        if side.used_members and isinstance(side.declaration.span, TextSpan):
            with suppress(Error):
                paths = (target.path, *shader.includes)
                self._code = [self._workspace.files.source(path).text for path in paths]
        return side

    def _read_shader(self, path: str, options: Options) -> Shader:
        """Read a shader, and say so if the user seems to have named the host first."""
        if not self._is_host_file(path) or is_container(path, self._workspace.files):
            return self._workspace.shader(path, options)
        if not _may_be_shared_header(path, options):
            hint = "the shader comes first"
            raise UsageError(codes.INVALID_ARGUMENT, "this is not a shader", Span(path), help=hint)
        try:
            return self._workspace.shader(path, options)
        except Error as error:
            if _READ_AS_SHADER not in (notes := error.diagnostic.notes):
                error.diagnostic = replace(error.diagnostic, notes=(*notes, _READ_AS_SHADER))
            raise

    def _is_host_file(self, path: str) -> bool:
        return self._workspace.host_language(path) is not None or is_built_file(path)

    def _host_request(self, shader: Side) -> Request:
        pair = self._pair
        toolchain = Toolchain(pair.host_flags, pair.compile_commands, pair.folder)
        return Request(self.host_path, _type_names(pair, shader), toolchain)

    def _host_types(self, shader: Side) -> tuple[str, list[HostType]] | None:
        """The name and the layouts of the host's type. `None` if the other side is a shader."""
        target = self._pair.host
        if isinstance(target, PythonType):
            from shaderlayout.hosts.python.conversion import python_type

            host = python_type(target.value)
            return host.declaration.type_name, [host]
        if isinstance(target, FileTarget) and self._is_host_file(target.path):
            return self._workspace.hosts.find(self._host_request(shader))
        return None

    def _other_side(self, shader: Side, reading: Reading) -> Side:
        """The second side, where that is a shader too."""
        target = self._pair.host
        assert not isinstance(target, PythonType)
        if not isinstance(target, FileTarget):
            return _object_side(target, reading)
        second = reading.of(self._second_shader(target.path))
        if target.name:
            return self._second_side(second, target.name)
        return self._corresponding_side(second, shader)

    def _second_shader(self, path: str) -> Shader:
        """Read the second shader. `--opengl` applies to it only if it shows signs of OpenGL."""
        options = second_options(self._workspace, self._pair)
        shader = self._read_shader(path, options)
        choices = (choice for each in shader.assumptions for choice in each.choices)
        if self._pair.options.opengl and any(choice.opengl for choice in choices):
            return self._read_shader(path, replace(options, opengl=True))
        return shader

    def _corresponding_side(self, second: Shader, first: Side) -> Side:
        """The part of a second shader with the first side's name or binding, or its only block."""
        for name in _type_names(self._pair, first):
            try:
                return self._second_side(second, name)
            except NotFoundError as error:
                if error.code == codes.NO_DECLARED_LAYOUT:
                    raise
        return self._second_side(second, counterpart(first.block, second) if first.block else None)

    def _second_side(self, second: Shader, name: str | None) -> Side:
        """A part of the second shader. `--rules` applies to it only if it has no layout."""
        rules = self._pair.options.rules
        if rules and not _has_layout(second, name):
            second = with_rules(second, rules)
        return _unless_words(shader_side(second, name))


def _contrast(_: CheckResult, other: CheckResult) -> str:
    errors = (each.message for each in other.diagnostics if each.severity == "error")
    return next(errors, f"`{other.host.name}` matches `{other.shader.name}`")


def _may_be_shared_header(path: str, options: Options) -> bool:
    """Whether a host's source file may also be read as a shader, as a C header can be."""
    language = host_language_of(path)
    if language is None or not language.shared_suffixes:
        return False
    return bool(
        options.language or options.flags or path.lower().endswith(language.shared_suffixes)
    )


def _has_layout(shader: Shader, name: str | None) -> bool:
    """Whether the shader itself decides the layout of the block or struct with this name."""
    if name is None and shader.blocks:
        return all(block.known_layout is not None for block in shader.blocks.values())
    if name is not None and name in shader.blocks:
        return shader.blocks[name].known_layout is not None
    return name in shader.blocks.struct_uses or rules_for_structs(shader) is not None


def _type_names(pair: Pair, shader: Side) -> list[str]:
    """The names to try for the host's type: its own `:TYPE`, or else those of the shader's side."""
    if isinstance(pair.host, FileTarget) and pair.host.name:
        return [pair.host.name]
    names = [pair.shader.name or ""] if isinstance(pair.shader, FileTarget) else []
    element = shader.root.element
    is_named = isinstance(element, StructLayout) and element.name
    names += [shader.name, shader.declaration.type_name if is_named else ""]
    return [name for name in dict.fromkeys(names) if name.replace("::", "_").isidentifier()]


def _unless_words(side: Side) -> Side:
    """Refuse a side that is our own generated buffer of raw words, which declares no layout."""
    if is_word_buffer(side.layout, side.language):
        raise layout_only_in_code(side.name, "holds words", side.declaration.span)
    return side


def _object_side(target: Shader | EntryPoint | Block | Layout, reading: Reading) -> Side:
    """The side for a shader, a block or a layout that the caller already has."""
    if isinstance(target, EntryPoint):
        return entry_side(reading.of(target))
    if isinstance(target, Block):
        return _unless_words(block_side(reading.of(target)))
    if isinstance(target, Shader):
        return _unless_words(shader_side(reading.of(target), None))
    declaration = default_declaration(
        target.bare, "wgsl"
    )  # A bare layout prints its types as WGSL does.
    name, size = declaration.type_name, target.size
    return Side(
        name=name, path=None, language="wgsl", size=size, layout=target, declaration=declaration
    )
