"""`[[forbid]]`: the hosts that pairing passes over, so that the next best one is found."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from shaderlayout.project.config.model import Forbidden, Selector
from shaderlayout.project.discovery.records import Place, Subject


def is_forbidden(
    rules: Sequence[Forbidden], full_name: Callable[[Place], str], subject: Subject, host: Place
) -> bool:
    """Whether a rule names a pair. `full_name` may parse the host's file, so it is asked last."""
    return any(
        (shader is None or _selects_subject(shader, subject))
        and (other is None or _selects_host(other, host, full_name))
        for shader, other in rules
    )


def ends_in(full_name: str | None, name: str | None) -> bool:
    """Whether a name selects a type: `Light` and `gfx.Light` both select `gfx::Light`."""
    whole, end = (f".{each}".replace("::", ".") for each in (full_name, name))
    return whole.endswith(end)


def _selects_subject(selector: Selector, subject: Subject) -> bool:
    names = [subject.place.name, *(use.block for use in subject.uses)]
    # A header's declaration is one pair for all its shaders, so one of them cannot forbid it.
    files = [subject.place.path, *(subject.shaders if len(subject.shaders) == 1 else ())]
    is_named = not selector.name or any(ends_in(name, selector.name) for name in names)
    return is_named and any(map(selector.files.covers, files))


def _selects_host(selector: Selector, host: Place, full_name: Callable[[Place], str]) -> bool:
    if not selector.files.covers(host.path):
        return False
    if not selector.name or ends_in(host.name, selector.name):
        return True
    return host.name in selector.name and ends_in(full_name(host), selector.name)
