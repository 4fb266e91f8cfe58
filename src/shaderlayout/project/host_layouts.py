"""One verdict for a host type that has several layouts.

A configuration that the build really has, such as one command of a compilation database, must
match. A choice that is only open, such as a Cargo feature that nobody gave, may never be built:
if the verdict depends on one, there is none.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

from shaderlayout.analysis.check.result import CheckResult, Finding, Side
from shaderlayout.diagnostics import InputError, codes
from shaderlayout.hosts.host_type import HostType
from shaderlayout.shader.host_languages import HOST_LANGUAGES
from shaderlayout.types.layouts import ScalarLayout


def check_layouts(
    shader: Side,
    hosts: Sequence[HostType],
    name: str,
    path: str | None,
    check: Callable[[Side, HostType], CheckResult],
) -> CheckResult:
    """The result for the layout that fits worst. `name` and `path` are the host type's."""
    results = [check(_side(host, name, path, shader), host) for host in hosts]
    if len(results) == 1:
        return results[0]
    failing = [(host, result) for host, result in zip(hosts, results, strict=True) if not result]
    faulty_choices = [choices for host, _ in failing for choices in host.open_choices]
    for host, result in zip(hosts, results, strict=True):
        if failing and result and not _is_covered(host, faulty_choices):
            raise _no_verdict(host, failing[0][1])
    worst = max(results, key=_gravity)
    if worst.findings:
        return _naming_configuration(worst.standing_for(results))
    abi = " and ".join(dict.fromkeys(host.abi for host in hosts if host.abi)) or None
    stand_ins = tuple(dict.fromkeys(each for host in hosts for each in host.stand_ins))
    return replace(
        worst, host=replace(worst.host, abi=abi, stand_ins=stand_ins, configuration=None)
    )


def _is_covered(host: HostType, faulty_choices: Sequence[frozenset[str]]) -> bool:
    """Whether every build that has this layout also has one that does not match."""
    return all(any(faulty <= own for faulty in faulty_choices) for own in host.open_choices)


def _gravity(result: CheckResult) -> tuple[bool, bool, bool]:
    has_warning = any(each.severity == "warning" for each in result.diagnostics)
    return not result.ok, has_warning, bool(result.findings)


def _naming_configuration(result: CheckResult) -> CheckResult:
    if not result.host.configuration:
        return result
    note = f"the host has this layout in the configuration `{result.host.configuration}`"
    diagnostics = tuple(
        replace(each, notes=(*each.notes, note)) if isinstance(each, Finding) else each
        for each in result.diagnostics
    )
    return replace(result, diagnostics=diagnostics)


def _no_verdict(matching: HostType, failed: CheckResult) -> InputError:
    fault = next(each for each in failed.diagnostics if each.severity == "error")
    return InputError(
        codes.AMBIGUOUS_READING,
        f"whether `{failed.host.name}` matches depends on how the host is built",
        matching.declaration.span,
        notes=(
            f"with `{matching.configuration}`, it matches `{failed.shader.name}`",
            f"with `{failed.host.configuration}`, {fault.message}",
        ),
        help=f"say which after `--`, with {HOST_LANGUAGES[matching.language].settling_flags}",
    )


def _side(host: HostType, name: str, path: str | None, shader: Side) -> Side:
    # A plain array's row is one vertex, unless the array has only one dimension.
    is_vertex = shader.vertex_inputs and not isinstance(host.layout, ScalarLayout)
    layout = host.layout if is_vertex else host.layout_against(shader.layout)
    return Side(
        name=name,
        path=path,
        language=host.language,
        size=layout.size,
        layout=layout,
        declaration=host.declaration,
        enums=host.enums,
        row_count=host.row_count,
        abi=host.abi,
        stand_ins=host.stand_ins,
        configuration=host.configuration,
        is_serialized=host.is_serialized,
        explicit_layouts=host.explicit_layouts,
        diagnostics=host.diagnostics,
    )
