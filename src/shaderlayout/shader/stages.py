"""The stages of a pipeline, and the names that tools have for them."""

from typing import Literal, get_args

Stage = Literal[
    "vertex",
    "tess_control",
    "tess_evaluation",
    "geometry",
    "fragment",
    "compute",
    "task",
    "mesh",
    "ray_generation",
    "intersection",
    "any_hit",
    "closest_hit",
    "miss",
    "callable",
]
STAGES: tuple[Stage, ...] = get_args(Stage)
RAY_TRACING_STAGES = STAGES[STAGES.index("ray_generation") :]

# As glslang's `-S` and file extensions have them, in the order of `STAGES`.
_SHORT_NAMES = "vert tesc tese geom frag comp task mesh rgen rint rahit rchit rmiss rcall"
STAGE_NAMES: dict[str, Stage] = {
    **{stage: stage for stage in STAGES},
    **dict(zip(_SHORT_NAMES.split(), STAGES, strict=True)),
    "tesscontrol": "tess_control",
    "tesseval": "tess_evaluation",
}
_PER_VERTEX_INPUTS = ("tess_control", "tess_evaluation", "geometry")
_PER_VERTEX_OUTPUTS = ("tess_control", "mesh")


def is_per_vertex(stage: Stage, is_output: bool, patch: bool) -> bool:
    """Whether a variable's outermost array level runs over vertices, and so takes no locations."""
    return not patch and stage in (_PER_VERTEX_OUTPUTS if is_output else _PER_VERTEX_INPUTS)
