"""What a project asks of `lint`."""

from __future__ import annotations

from shaderlayout.analysis.compare.comparing import APIS, api_hint
from shaderlayout.diagnostics.errors import UsageError
from shaderlayout.records import record


@record(frozen=True)
class Settings:
    """`apis` are those that the project ships on. A layout must be the same in all of them."""

    ignore: frozenset[str] = frozenset()
    apis: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for api in self.apis:
            if api not in APIS:
                hint = api_hint(api, APIS)
                raise UsageError("invalid-argument", f"there is no API `{api}`", help=hint)
