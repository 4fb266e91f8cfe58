"""A module's entry points: their stages, their modes and what each one uses."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from shaderlayout.diagnostics import Error, Span, codes
from shaderlayout.readers.spirv.constants import Value
from shaderlayout.readers.spirv.interface import Interfaces
from shaderlayout.readers.spirv.types import Types, Variable
from shaderlayout.readers.spirv.usage import Usage
from shaderlayout.shader.entry_point import EntryPoint, Sampling, Slot, Tessellation
from shaderlayout.shader.locations import check_overlaps, sorted_slots
from shaderlayout.shader.stages import Stage
from shaderlayout.spirv.built_ins import BUILT_INS
from shaderlayout.spirv.grammar import Decoration, ExecutionMode, ExecutionModel, Op, StorageClass
from shaderlayout.spirv.module import EntryPointDeclaration, at_word, corrupt, error_at

_STAGES: dict[int, Stage] = {
    ExecutionModel.Vertex: "vertex",
    ExecutionModel.TessellationControl: "tess_control",
    ExecutionModel.TessellationEvaluation: "tess_evaluation",
    ExecutionModel.Geometry: "geometry",
    ExecutionModel.Fragment: "fragment",
    ExecutionModel.GLCompute: "compute",
    ExecutionModel.TaskNV: "task",
    ExecutionModel.TaskEXT: "task",
    ExecutionModel.MeshNV: "mesh",
    ExecutionModel.MeshEXT: "mesh",
    ExecutionModel.RayGenerationKHR: "ray_generation",
    ExecutionModel.IntersectionKHR: "intersection",
    ExecutionModel.AnyHitKHR: "any_hit",
    ExecutionModel.ClosestHitKHR: "closest_hit",
    ExecutionModel.MissKHR: "miss",
    ExecutionModel.CallableKHR: "callable",
}
_PATCH_KINDS = {
    ExecutionMode.Triangles: "triangles",
    ExecutionMode.Quads: "quads",
    ExecutionMode.Isolines: "isolines",
}
_PRIMITIVE_VERTICES = {
    ExecutionMode.InputPoints: 1,
    ExecutionMode.InputLines: 2,
    ExecutionMode.Triangles: 3,
    ExecutionMode.InputLinesAdjacency: 4,
    ExecutionMode.InputTrianglesAdjacency: 6,
}
_WINDINGS = {ExecutionMode.VertexOrderCw: "cw", ExecutionMode.VertexOrderCcw: "ccw"}
_PARTITIONS = {
    ExecutionMode.SpacingEqual: "equal",
    ExecutionMode.SpacingFractionalEven: "fractional_even",
    ExecutionMode.SpacingFractionalOdd: "fractional_odd",
}


def stage_of(declaration: EntryPointDeclaration) -> Stage:
    if declaration.model not in _STAGES:
        raise error_at(
            declaration.position,
            codes.UNSUPPORTED_SPIRV,
            f"`{declaration.name}` is not a shader: its execution model is {declaration.model}",
            help="OpenCL kernels are not read",
        )
    return _STAGES[declaration.model]


class EntryPoints:
    """Reads entry points. `blocks` and `resources` map variables to their index in the shader."""

    def __init__(
        self,
        types: Types,
        variables: Mapping[int, Variable],
        usage: Usage,
        blocks: Mapping[int, int],
        resources: Mapping[int, int],
        span: Span,
    ) -> None:
        self._module = module = types.module
        self._types = types
        self._constants = types.constants
        self._variables = variables
        self._usage = usage
        self._blocks = blocks
        self._resources = resources
        self._span = span
        self._interfaces = Interfaces(types)
        composites = module.defined_by[Op.ConstantComposite]
        self._size_constants = [
            id
            for id in composites + module.defined_by[Op.SpecConstantComposite]
            if BUILT_INS.get(module.decorations(id).get(Decoration.BuiltIn, -1)) == "WorkgroupSize"
        ]

    def read(
        self,
        declaration: EntryPointDeclaration,
        inputs_may_alias: bool,
        samplings: Iterable[Sampling],
    ) -> EntryPoint:
        stage, modes = stage_of(declaration), self._module.modes[declaration.function]
        touched = self._usage.touched(declaration.function, declaration.position)
        slots: dict[int, list[Slot]] = {StorageClass.Input: [], StorageClass.Output: []}
        payload = None
        for id in dict.fromkeys(declaration.interface):
            variable = self._variables.get(id)
            if variable is None and id not in self._module.definitions:
                raise corrupt(declaration.position, f"the id {id} is not a variable")
            if variable and variable.storage in slots:
                paths = set(map(self._usage.path, touched.get(id, ())))
                slots[variable.storage] += self._interfaces.slots(variable, stage, paths)
            elif variable and variable.storage == StorageClass.TaskPayloadWorkgroupEXT:
                payload = self._types.declared(variable.type, variable.position)
        inputs, outputs = slots.values()
        vertices = (count for mode, count in _PRIMITIVE_VERTICES.items() if mode in modes)
        try:
            _check_overlaps(outputs)
            _check_overlaps([] if inputs_may_alias and stage == "vertex" else inputs)
        except Error as error:
            raise at_word(error, declaration.position) from None
        has_workgroups = stage in ("compute", "task", "mesh")
        return EntryPoint(
            name=declaration.name,
            stage=stage,
            inputs=sorted_slots(inputs),
            outputs=sorted_slots(outputs),
            workgroup_size=self._workgroup_size(modes) if has_workgroups else None,
            tessellation=self._tessellation(modes) if stage.startswith("tess") else None,
            input_vertices=next(vertices, None) if stage == "geometry" else None,
            payload=payload,
            used_blocks=self._used(self._blocks, touched),
            used_resources=self._used(self._resources, touched),
            samplings=samplings,
            span=self._span,
        )

    def _used(self, positions: Mapping[int, int], touched: Iterable[int]) -> frozenset[int] | None:
        if not self._usage.follows_bindings:
            return None
        return frozenset([positions[id] for id in touched if id in positions])

    def _workgroup_size(self, modes: Mapping[int, int]) -> tuple[int, int, int] | None:
        size: Value
        if self._size_constants:  # It overrides the modes.
            position = self._module.definitions[self._size_constants[-1]]
            size = self._constants.value(self._size_constants[-1], position + 1)
        elif position := modes.get(ExecutionMode.LocalSizeId, 0):
            end = self._module.code_start
            size = tuple(self._constants.integer(id, end) for id in self._operands(position))
        elif position := modes.get(ExecutionMode.LocalSize, 0):
            size = tuple(self._operands(position))
        else:
            return None
        match size:
            case (int(x), int(y), int(z)) if bool not in map(type, (x, y, z)):
                return x, y, z
        raise corrupt(position, "a workgroup size is not three integers")

    def _tessellation(self, modes: Mapping[int, int]) -> Tessellation:
        def stated(names: Mapping[int, str]) -> str | None:
            return next((name for mode, name in names.items() if mode in modes), None)

        position = modes.get(ExecutionMode.OutputVertices)
        return Tessellation(
            patch_kind=stated(_PATCH_KINDS),
            winding=stated(_WINDINGS),
            partition=stated(_PARTITIONS),
            control_points=next(iter(self._operands(position)), None) if position else None,
            point_mode=ExecutionMode.PointMode in modes,
        )

    def _operands(self, mode: int) -> Sequence[int]:
        return self._module.instruction(mode)[1][2:]


def _check_overlaps(slots: list[Slot]) -> None:
    """Refuse overlapping slots. A location may be used once per vertex and once per patch."""
    if len(slots) > 1:
        check_overlaps([slot for slot in slots if slot.patch])
        check_overlaps([slot for slot in slots if not slot.patch])
