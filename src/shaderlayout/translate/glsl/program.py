"""A shader's global declarations, in their order, to a typed program."""

from shaderlayout.diagnostics import InputError, Span, codes, warning
from shaderlayout.diagnostics.wording import article
from shaderlayout.readers.glsl import declarations
from shaderlayout.readers.glsl.bindings import set_and_binding
from shaderlayout.readers.glsl.declarations import BlockDef, StructDef
from shaderlayout.readers.glsl.parser import QUALIFIERS
from shaderlayout.readers.glsl.predefined import implementation_limit
from shaderlayout.rules.engine import lay_out_struct
from shaderlayout.rules.rule_sets import STD140
from shaderlayout.shader.block import Block
from shaderlayout.shader.shader import Shader
from shaderlayout.syntax.cursor import Cursor
from shaderlayout.syntax.expressions import Name
from shaderlayout.syntax.values import Value, scalar_of
from shaderlayout.translate.glsl.comments import comments_before
from shaderlayout.translate.glsl.expressions import ExpressionChecker
from shaderlayout.translate.glsl.functions import Functions
from shaderlayout.translate.glsl.scopes import Scopes, Symbol
from shaderlayout.translate.glsl.variables import bring_into_scope, declare
from shaderlayout.translate.tree import ir
from shaderlayout.translate.tree.program import Program, Resource
from shaderlayout.translate.tree.textures import element_texture
from shaderlayout.types.declared import U32, Array, Struct, Type, Vector, peel_arrays
from shaderlayout.types.interning import intern
from shaderlayout.types.layouts import StructLayout

_UVEC3 = Vector(U32, 3)
_INPUTS: dict[str, Type] = {
    "gl_GlobalInvocationID": _UVEC3,
    "gl_LocalInvocationID": _UVEC3,
    "gl_WorkGroupID": _UVEC3,
    "gl_LocalInvocationIndex": U32,
}
_BLOCK_KINDS = {
    "uniform": "uniform block",
    "storage": "storage block",
    "push_constant": "push constants",
}
_STORAGES: dict[str | None, ir.Storage] = {None: "global", "const": "constant", "shared": "shared"}
_RESOURCE_KINDS = {"sampler": "combined sampler", "texture": "texture", "image": "image"}
_COHERENT = frozenset(word for word in QUALIFIERS if word.endswith(("coherent", "volatile")))


def check_program(scopes: Scopes, shader: Shader) -> Program:
    """The typed program of a unit. `shader` is the reader's result for it, with the layouts."""
    return _ProgramChecker(scopes, shader).check()


class _ProgramChecker:
    def __init__(self, scopes: Scopes, shader: Shader) -> None:
        self._scopes = scopes
        self._unit = scopes.unit
        self._shader = shader
        self._program = Program(shader.path, scopes.unit.span)
        self._checker = ExpressionChecker(scopes, self._predefined)
        self._functions = Functions(self._checker)
        self._predefined_names: dict[str, ir.Expression] = {}
        self._blocks = iter(shader.blocks.values())
        self._loose: dict[str, ir.Expression] = {}

    def check(self) -> Program:
        program = self._program
        self._require_compute()
        self._gather_loose_uniforms()
        for item in self._unit.globals:
            match item:
                case StructDef() if item.name:
                    self._scopes.declare(item.name, Symbol(item, item.at, item.end))
                case BlockDef():
                    self._block(item)
                case declarations.Variable():
                    self._variable(item)
                case declarations.Function():
                    words = self._qualifiers_before(item.result.at)
                    self._functions.add(item, words, self._comments_above(item.result.at))
        mains = self._scopes.overloads["main"].functions
        if len(mains) > 1 or mains[0].parameters or mains[0].result is not ir.VOID:
            raise self._scopes.mismatch("`main` must be `void main()`", mains[-1].at)
        program.main = mains[0]
        program.functions = self._functions.needed_by(program.main, program.globals)
        program.workgroup_size = self._scopes.workgroup_size().data
        program.uses_nonuniform = "nonuniformEXT" in self._unit.tokens.texts
        program.specialized = self._shader.constants
        return program

    def _require_compute(self) -> None:
        unit = self._unit
        mains = [one for one in unit.functions if one.name == "main" and one.body is not None]
        if not mains:
            message = "this shader has no `main`"
            raise InputError(codes.UNKNOWN_ENTRY_POINT, message, Span(unit.path, 1, 1))
        stage = unit.likely_stage or "compute"
        if stage != "compute":
            kind = f"{article(stage)} {stage} shader"
            message = f"this is {kind}, and only compute shaders can be translated"
            raise unit.error(codes.UNSUPPORTED_STAGE, message, mains[0].at)
        if mode := unit.modes.get("local_size_variable"):
            raise self._scopes.unsupported("a variable workgroup size", mode.at)

    def _qualifiers_before(self, type_at: int) -> list[str]:
        texts, at = self._unit.tokens.texts, type_at
        while at and texts[at - 1] in QUALIFIERS:
            at -= 1
        return texts[at:type_at]

    def _comments_above(self, type_at: int) -> list[str]:
        at = type_at - len(self._qualifiers_before(type_at))
        comments = [one for one in comments_before(self._unit.tokens, at) if not one.trailing]
        lines = comments[0].lines if comments else []
        return lines[len(lines) - lines[::-1].index("") :] if "" in lines else lines

    def _block(self, written: BlockDef) -> None:
        scopes, qualifiers = self._scopes, written.qualifiers
        if qualifiers.storage not in ("uniform", "buffer"):
            raise scopes.unsupported(f"a block that is `{qualifiers.storage}`", written.at)
        block = next(self._blocks)
        if block.kind not in _BLOCK_KINDS:
            feature = f"the {block.kind.replace('_', ' ')} `{block.name}`"
            raise scopes.unsupported(feature, written.at)
        variable = self._bind(written, block)
        for index, member in enumerate(written.members):
            if "readonly" in member.qualifiers.words:
                self._checker.lvalues.readonly_members.add((variable, index))
        end = Cursor(self._unit.tokens, written.at + 1).skip_brackets().stop
        if written.instance:
            scopes.declare(written.instance, Symbol(ir.read(variable, end), end + 1, end))
            return
        for member, meaning in zip(written.members, _members(variable), strict=True):
            scopes.declare(member.name, Symbol(meaning, member.at, end))

    def _bind(self, written: BlockDef, block: Block) -> ir.Variable:
        layout, words = block.layout, written.qualifiers.words
        assert isinstance(layout, StructLayout)
        for field, member in zip(layout.bare.fields, written.members, strict=True):
            self._scopes.require_support(field.type, member.type.at)
        variable = ir.Variable(
            written.instance or written.name,
            _descriptors(layout.bare, block.dimensions),
            "buffer" if block.kind == "storage" else "uniform",
            written.at,
            readonly="readonly" in words,
        )
        all_words = words.union(*(member.qualifiers.words for member in written.members))
        self._program.resources.append(
            Resource(
                variable,
                _BLOCK_KINDS[block.kind],
                block.set or 0,
                block.binding,
                layout,
                block.rules,
                is_nameless=not written.instance,
                coherent=not _COHERENT.isdisjoint(all_words),
            )
        )
        return variable

    def _implicit_block(
        self, name: str, what: str, types: dict[str, Type], at: int
    ) -> list[ir.Expression]:
        """A std140 block for values that GLSL keeps in no buffer."""
        layout = lay_out_struct(Struct(name, types), STD140)
        variable = ir.Variable(name, layout.bare, "uniform", at)
        resource = Resource(variable, what, layout=layout, rules=STD140.name, is_nameless=True)
        self._program.resources.append(resource)
        return _members(variable)

    def _gather_loose_uniforms(self) -> None:
        types = {}
        for written in self._unit.loose_uniforms:
            types[written.name] = type = self._scopes.type_of(written)
            self._scopes.require_support(type, written.type.at)
            if None in peel_arrays(type)[1]:
                raise self._scopes.unsupported("a uniform array with no length", written.at)
        if types:
            at = self._unit.loose_uniforms[0].at
            members = self._implicit_block("Uniforms", "loose uniforms", types, at)
            self._loose = dict(zip(types, members, strict=True))

    def _variable(self, written: declarations.Variable) -> None:
        scopes, storage = self._scopes, written.qualifiers.storage
        if "subroutine" in written.qualifiers.words:
            raise scopes.unsupported("a subroutine", written.at)
        if written.name in self._loose:
            scopes.declare(written.name, Symbol(self._loose[written.name], written.at, written.at))
            if written.initializer is not None:
                self._keep_default(written, written.initializer)
        elif storage == "uniform":
            self._resource(written)
        elif storage not in _STORAGES:
            message = f"a compute shader cannot have a variable that is `{storage}`"
            raise self._unit.error(codes.INVALID_QUALIFIER, message, written.at)
        elif storage == "shared" and written.initializer is not None:
            raise scopes.unsupported("a `shared` variable with an initializer", written.at)
        else:
            declared = declare(self._checker, written, _STORAGES[storage])
            if "constant_id" in written.qualifiers.layout:
                declared.value = _expression(scopes.value_of(written), written.at)
            is_first = written.at == written.type.at + 1
            if is_first and (lines := self._comments_above(written.type.at)):
                self._program.globals.append(ir.Comment(["", *lines]))
            self._program.globals.append(declared)

    def _keep_default(self, written: declarations.Variable, initializer: range) -> None:
        """Keep a uniform's default value as a constant, since a cbuffer cannot have one."""
        name, type = written.name, self._loose[written.name].type
        node = self._scopes.parse(initializer)
        value = self._checker.initializer(node, type, f"the value of `{name}`")
        default = ir.Variable(f"{name}_default", type, "constant", written.at, readonly=True)
        self._program.globals += [
            ir.Comment(["", f"The default of {name}. The program must write it to the buffer."]),
            ir.Declare(default, value),
        ]
        message = f"a buffer has no default values, so the program must set `{name}`"
        span, hint = self._unit.span(written.at), f"its default is kept as `{default.name}`"
        self._program.warnings.append(warning(codes.UNIFORM_INITIALIZER, message, span, help=hint))

    def _resource(self, written: declarations.Variable) -> None:
        from shaderlayout.shader.images import IMAGE_FORMATS

        scopes, qualifiers = self._scopes, written.qualifiers
        type = scopes.type_of(written)
        scopes.require_support(type, written.type.at)
        variable = ir.Variable(written.name, type, "resource", written.at, readonly=True)
        bring_into_scope(scopes, variable, written)
        texture = element_texture(type)
        set, binding = set_and_binding(scopes, written)
        self._program.resources.append(
            Resource(
                variable,
                _RESOURCE_KINDS[texture.kind] if texture else "sampler",
                set or 0,
                binding,
                coherent=not _COHERENT.isdisjoint(qualifiers.words),
                format=next((w for w in qualifiers.layout if w in IMAGE_FORMATS.values()), None),
            )
        )

    def _predefined(self, node: Name) -> ir.Expression | None:
        """The meaning of a built-in variable, which joins the program when it is first named."""
        name, at = node
        if name in self._predefined_names:
            return self._predefined_names[name]
        meaning: ir.Expression
        if name in _INPUTS:
            self._program.inputs.append(
                ir.Variable(name, _INPUTS[name], "input", at, readonly=True)
            )
            meaning = ir.read(self._program.inputs[-1], at)
        elif name == "gl_NumWorkGroups":
            (meaning,) = self._implicit_block("NumWorkGroups", "group count", {name: _UVEC3}, at)
        elif name == "gl_WorkGroupSize" or implementation_limit(name):
            is_limit = name != "gl_WorkGroupSize"
            value = self._scopes.name(node) if is_limit else self._scopes.workgroup_size()
            variable = ir.Variable(name, value.type, "constant", at, readonly=True)
            self._program.globals.insert(0, ir.Declare(variable, _expression(value, at)))
            meaning = ir.read(variable, at)
        else:
            return None
        self._predefined_names[name] = meaning
        return meaning


def _descriptors(block: Type, lengths: tuple[int | None, ...]) -> Type:
    """An array of blocks, whose elements, unlike any other array's, may end in a runtime array."""
    for length in reversed(lengths):
        block = intern(Array, block, length)
    return block


def _members(block: ir.Variable) -> list[ir.Expression]:
    assert isinstance(block.type, Struct)
    whole = ir.read(block, block.at)
    fields = enumerate(block.type.fields)
    return [ir.Member(field.type, (whole,), block.at, index) for index, field in fields]


def _expression(value: Value, at: int) -> ir.Expression:
    """A constant scalar or vector as an expression."""
    scalar = scalar_of(value.type)
    if value.type is scalar:
        return ir.constant(value.data, scalar, at)
    return ir.Construct(value.type, tuple(ir.constant(one, scalar, at) for one in value.data), at)
