"""The two sides of one vertex check, with what the source around the host says."""

from collections.abc import Sequence
from typing import NamedTuple

from shaderlayout.analysis.check.result import Side
from shaderlayout.analysis.vertex.fields import fields_of
from shaderlayout.analysis.vertex.findings import Findings
from shaderlayout.analysis.vertex.pairing import inputs_of
from shaderlayout.shader.attribute_tables import AttributeTable


class NearbyStruct(NamedTuple):
    """A struct in the host's file, with the names of its members."""

    name: str
    members: Sequence[str]


class VertexPair:
    """A shader's inputs and a host's fields.

    `tables` are the attribute tables that may be for this shader.
    """

    def __init__(
        self,
        shader: Side,
        host: Side,
        tables: Sequence[AttributeTable],
        structs: Sequence[NearbyStruct],
        ignore: frozenset[str],
    ) -> None:
        self.shader, self.host, self.structs, self._ignore = shader, host, structs, ignore
        self.inputs, self.fields = inputs_of(shader), fields_of(host)
        self.tables = [
            each._replace(is_whole=True, other_keys=each.listed_keys)
            if each.whole_for.has(shader.path)
            else each
            for each in tables
            if each.may_be_for(shader.path)
        ]

    def new_findings(self) -> Findings:
        return Findings(self.shader, self.host, self._ignore)
