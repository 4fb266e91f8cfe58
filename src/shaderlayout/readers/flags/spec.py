"""The description of one flag, and one use of it."""

from __future__ import annotations

from typing import NamedTuple


class FlagSpec(NamedTuple):
    """It takes `values` more words. If `joined`, its value may be attached: `-DX`, `-x=y`."""

    values: int = 0
    joined: bool = False


class Flag(NamedTuple):
    name: str
    values: tuple[str, ...] = ()


SWITCH = FlagSpec()
VALUE = FlagSpec(1)
JOINED = FlagSpec(1, joined=True)
