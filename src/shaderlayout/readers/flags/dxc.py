"""The flags of DXC."""

from __future__ import annotations

from shaderlayout.readers.flags.spec import JOINED, SWITCH, FlagSpec

_SWITCHES = """
    -spirv -fvk-use-gl-layout -fvk-use-dx-layout -fvk-use-scalar-layout -enable-16bit-types
    -Zpr -Zpc
"""

FLAGS: dict[str, FlagSpec] = {
    **dict.fromkeys(_SWITCHES.split(), SWITCH),
    **dict.fromkeys(("-T", "-E", "-HV"), JOINED),
}
