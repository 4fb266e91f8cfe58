"""Short ways to link stages."""

import shaderlayout


def glsl(stage, declarations, main="", version=460, **options):
    text = f"#version {version}\n{declarations}\nvoid main() {{ {main} }}\n"
    return shaderlayout.parse(text, path=f"a.{stage}", **options)


def findings_of(pipeline):
    return [(each.severity, each.code) for each in pipeline.diagnostics]


def findings(*stages):
    return findings_of(shaderlayout.link(*stages))


def only_finding(*stages):
    (found,) = shaderlayout.link(*stages).diagnostics
    return found
