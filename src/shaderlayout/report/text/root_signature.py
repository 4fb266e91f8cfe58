"""A root signature as lines of text."""

from shaderlayout.diagnostics.wording import counted
from shaderlayout.report.text.styled import Line, Text, columns
from shaderlayout.shader.root_signature import RootParameter, RootSignature


def root_signature_table(signature: RootSignature) -> list[Line]:
    """A heading, and a row for each parameter under its index, and for each static sampler."""
    users = f"  of {', '.join(signature.entry_points)}" if signature.entry_points else ""
    heading = [
        Text("local root signature" if signature.is_local else "root signature"),
        Text(f" {signature.name}" if signature.name else "", "bold"),
        Text(users, "dim"),
    ]
    rows = [_row(str(index), each) for index, each in enumerate(signature.parameters)]
    rows += [_row("", each) for each in signature.static_samplers]
    flags = [[Text(f"  {' | '.join(signature.flags)}", "dim")]] if signature.flags else []
    return [heading, *flags, *(columns(rows) if rows else ())]


def _row(index: str, parameter: RootParameter) -> Line:
    kind = parameter.kind.replace("_", " ")
    if parameter.constants is not None:
        kind = counted(parameter.constants, "constant")
    return [
        Text(index),
        Text(kind, "cyan"),
        Text(parameter.visibility or "all stages", "dim"),
        Text(", ".join(map(str, parameter.ranges))),
    ]
