"""The targets. Each is a module of `targets/` with `write(inputs, settings)`."""

from collections.abc import Iterator, Sequence
from importlib import import_module

from shaderlayout.codegen.inputs import Input, Output, Settings
from shaderlayout.diagnostics import Diagnostic, NotFoundError, Span, UsageError, codes, warning
from shaderlayout.diagnostics.wording import choices_hint, listed
from shaderlayout.types.walk import declared_structs_in, holds_data

TARGETS = tuple("c cpp rust csharp typescript python glsl hlsl wgsl metal spirv spirv-text".split())

# For each field of `Settings`: its flag, and the targets that take it.
_OPTIONS = {
    "namespace": ("--namespace", ("c", "cpp", "csharp", "metal")),
    "types": ("--type", ("c", "cpp", "rust", "csharp")),
    "includes": ("--include", ("c", "cpp")),
    "glm": ("--glm", ("cpp",)),
    "bytemuck": ("--bytemuck", ("rust",)),
    "api": ("--api", ("c", "cpp", "rust", "typescript")),
    "modules": ("--modules", ("c", "cpp", "rust", "csharp", "typescript", "python")),
    "by_name": ("--by-name", ("rust", "typescript")),
}
# The graphics APIs that pipelines are written for, each with the targets that can call it.
APIS = {
    "wgpu": ("rust",),
    "webgpu": ("typescript",),
    "vulkan": ("c", "cpp"),
    "direct3d": ("c", "cpp"),
}
_CHOOSE_RULES = "choose a rule set with `--rules`, such as `std430`"


def check_settings(target: str, settings: Settings) -> None:
    """Refuse an unknown target, and any option that would do nothing for this one."""
    if target not in TARGETS:
        hint = choices_hint(str(target), TARGETS)
        raise UsageError(codes.INVALID_ARGUMENT, f"there is no target `{target}`", help=hint)
    for option, (flag, takers) in _OPTIONS.items():
        if getattr(settings, option) and target not in takers:
            message = f"`{flag}` means nothing for `{target}`"
            raise UsageError(codes.INVALID_ARGUMENT, message, help=f"it is for {listed(takers)}")
    if settings.api and target not in APIS.get(settings.api, ()):
        message = f"there is no API `{settings.api}` for `{target}`"
        hint = f"choose {listed((api for api, its in APIS.items() if target in its), 'or')}"
        raise UsageError(codes.INVALID_ARGUMENT, message, help=hint)


def write(target: str, inputs: Sequence[Input], settings: Settings) -> Output:
    """The generated file for a target, with warnings about what it leaves out or changes."""
    check_settings(target, settings)
    module = import_module(f"{__package__}.targets.{target.removesuffix('-text')}")
    warnings = list(_omissions(inputs))
    writer = module.write_text if target.endswith("-text") else module.write
    output: Output = writer(inputs, settings)
    return Output(output.data, [*warnings, *output.warnings])


def _omissions(inputs: Sequence[Input]) -> Iterator[Diagnostic]:
    """A warning for each file of structs that is left out, or for a result with no types at all.

    A file of structs that has no layout is an error if there is nothing else to write. One whose
    structs the other inputs' blocks hold is just their header, and needs no warning.
    """
    blocks = [block for each in inputs for block in each.blocks]
    is_empty = not any(holds_data(block.layout) for block in blocks)
    needing_rules = [each for each in inputs if each.needs_rules]
    structs = (each for block in blocks for each in declared_structs_in(block.declared))
    used = {struct.name for struct in structs} if needing_rules else set()
    for each in needing_rules:
        if used.isdisjoint(each.structs):
            problem = f"no block holds {listed(each.structs, 'or')}, so nothing decides a layout"
            span = Span(each.path)
            if is_empty:
                raise NotFoundError(codes.UNUSED_STRUCT, problem, span, help=_CHOOSE_RULES)
            message = f"this file is left out: {problem}"
            yield warning(codes.UNUSED_STRUCT, message, span, help=_CHOOSE_RULES)
    if is_empty and not any(each.pipeline for each in inputs):
        yield _nothing_generated(inputs)


def _nothing_generated(inputs: Sequence[Input]) -> Diagnostic:
    has_blocks = any(each.blocks for each in inputs)
    reason = "no block holds any data" if has_blocks else "there is no block"
    unused = [f"{each.path}:{name}" for each in inputs if not each.blocks for name in each.structs]
    hint = f"to generate a struct, name it, as in `{unused[0]}`" if unused else None
    message = f"the result declares no types, since {reason}"
    return warning(codes.NOTHING_GENERATED, message, Span(inputs[0].path), help=hint)
