"""Short ways to link stages."""

import shaderlayout


def glsl(stage, declarations, main="", version=460, **options):
    text = f"#version {version}\n{declarations}\nvoid main() {{ {main} }}\n"
    return shaderlayout.parse(text, path=f"a.{stage}", **options)


def findings(*stages):
    return [(each.severity, each.code) for each in shaderlayout.link(*stages).diagnostics]


def only_finding(*stages):
    (found,) = shaderlayout.link(*stages).diagnostics
    return found
