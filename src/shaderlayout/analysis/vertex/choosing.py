"""Which of the attribute tables near a host is the one for its pair."""

from collections.abc import Sequence

from shaderlayout.analysis.member_names import split_words
from shaderlayout.analysis.vertex.pair import VertexPair
from shaderlayout.analysis.vertex.pairing import are_alike, name_strength
from shaderlayout.analysis.vertex.tables import key_of
from shaderlayout.shader.attribute_tables import AttributeTable


def likeliest_tables(pair: VertexPair) -> list[AttributeTable]:
    """The tables that are most likely used with this shader. The type's own outrank the rest."""
    own = [each for each in pair.tables if each.is_own]
    tables = [
        each
        for each in own or pair.tables
        if each.entries and (own or _describes_the_pair(pair, each))
    ]
    own_words = set(split_words(pair.host.name.rpartition("::")[2])) - {"vertex"}

    def rank(table: AttributeTable) -> tuple[int, float, int]:
        keys = {entry.key for entry in table.entries}
        fed = sum(key_of(each, table) in keys for each in pair.inputs)
        shared_words = len(own_words.intersection(split_words(table.name)))
        return (fed, 0, 0) if table.is_own else (fed, _likeness(pair, table), shared_words)

    best = max(map(rank, tables), default=None)
    tied = [each for each in tables if rank(each) == best]
    # Of two slots of one list, the type is more likely in one with a buffer, read from its start.
    return [
        each
        for each in tied
        if not any(it.span is each.span and _seems_filled(it) > _seems_filled(each) for it in tied)
    ]


def split_twins(pair: VertexPair, chosen: AttributeTable) -> list[AttributeTable]:
    """The tables that have just the chosen one's attributes, but spread over several slots."""
    keys = {entry.key for entry in chosen.entries}
    return [
        each
        for each in pair.tables
        if each.span is not chosen.span
        and each.is_own == chosen.is_own
        and each.entries
        and each.other_keys
        and each.other_keys.union(entry.key for entry in each.entries) == keys
    ]


def _seems_filled(table: AttributeTable) -> tuple[bool, bool]:
    return table.has_buffer is not False, any(entry.offset == 0 for entry in table.entries)


def _describes_the_pair(pair: VertexPair, table: AttributeTable) -> bool:
    """Whether a table that names no type has the inputs, and names like the members."""
    keys = {entry.key for entry in table.entries}
    fed = [each for each in pair.inputs if key_of(each, table) in keys]
    if table.is_whole:
        keys |= table.other_keys
    lacking = [
        each
        for each in pair.inputs
        if key_of(each, table) not in keys
        and (table.is_whole or each.parameter in {other.parameter for other in fed})
    ]
    is_alone = len(pair.tables) == 1 and len(lacking) == 1
    # With no rival for either in the type's own file, one name in common is enough.
    is_only_choice = (
        len(pair.tables) == 1
        and len(fed) == len(pair.inputs)
        and table.span.path == pair.host.path
        and sum(_has_an_inputs_name(pair, each.members) for each in pair.structs) == 1
    )
    least_likeness = 0 if is_only_choice else 0.5
    return bool(fed) and (not lacking or is_alone) and _likeness(pair, table) > least_likeness


def _has_an_inputs_name(pair: VertexPair, members: Sequence[str]) -> bool:
    return any(are_alike(each.node.name, name) for each in pair.inputs for name in members)


def _likeness(pair: VertexPair, table: AttributeTable) -> float:
    """The share of a table's attributes and the host's fields that names tie together."""
    inputs = {key_of(each, table): each for each in pair.inputs}
    named = {
        field
        for entry in table.entries
        for field in pair.fields
        if (entry.key in inputs and name_strength(inputs[entry.key], field))
        or (isinstance(entry.key, str) and are_alike(entry.key, field.names[0]))
    }
    rows = sum(len(each.rows) for each in pair.fields)
    return 2 * sum(len(each.rows) for each in named) / (rows + len(table.entries))
