"""From the evidence about one shader to its builds, and the user's flags on top of them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from shaderlayout.project.discovery.settings_commands import DXC_LAYOUT_FLAGS, LAYOUT_FLAGS, Command
from shaderlayout.project.discovery.settings_evidence import Evidence, Place
from shaderlayout.readers.flags import Flag
from shaderlayout.readers.options import Build, Options

_Flags = tuple[Flag, ...]
_APIS = ("direct3d", "vulkan")
_TARGET_FLAGS = {
    ("hlsl", "direct3d"): (),
    ("hlsl", "vulkan"): (Flag("-spirv"),),
    ("slang", "direct3d"): (Flag("-target", ("dxil",)),),
    ("slang", "vulkan"): (Flag("-target", ("spirv",)),),
}
_LIBRARY_SETTINGS = {
    "hlsl": {**{flag: Flag(flag) for flag in DXC_LAYOUT_FLAGS}, "row-major": Flag("-Zpr")},
    "slang": {
        "slang-library": Flag("-matrix-layout-row-major"),
        "slang-scalar": Flag("-fvk-use-scalar-layout"),
    },
}
_LIKELY_LAYOUT_FLAGS = (Flag("-fvk-use-dx-layout"), Flag("-fvk-use-scalar-layout"))
_GLSL_TARGET_FLAGS = ("-V", "-V100", "-G", "-G100", "--target-env")
_MAJORNESS_FLAGS = ("-Zpr", "-Zpc", "-matrix-layout-row-major", "-matrix-layout-column-major")
_SLANG_APIS = {"spirv": "vulkan", "dxil": "direct3d", "dxbc": "direct3d", "hlsl": "direct3d"}
_ONLY_IN_VULKAN = re.compile(r"\bset\s*=\s*\w+\s*[,)]|push_constant|gl_(?:Vertex|Instance)Index")
_SMALL_TYPES = ("half", "min16", "min10", "min12", "16_t", "16_BIT")
_MOST_COMBINED = 3  # Past this many optional flags, each is tried alone, and then all together.


class Target(NamedTuple):
    """A shader's options, and the place that showed each setting."""

    options: Options
    origins: dict[str, Place]


def target_of(
    path: str,
    language: str,
    commands: Sequence[Command],
    is_named: bool,
    evidence: Evidence,
    texts: Sequence[str],
) -> Target:
    """The target of a shader that `commands` may compile. `texts` are its own and its includes'."""
    signs = evidence.signs_near(path)
    if language in ("wgsl", "embedded") and "wgpu" in signs:
        return Target(Options(compiler="naga"), {"--compiler naga": signs["wgpu"]})
    if language not in ("glsl", "hlsl", "slang"):
        return Target(Options(), {})
    builds: dict[_Flags, Place] = {}
    for command in commands:
        for flags in _variants(command, texts):
            builds.setdefault(
                _for_language(flags, command, language), Place(command.path, command.line)
            )
    if language == "glsl":
        return _glsl_target(builds, signs, is_named, texts)
    shown = {api: signs[api] for api in _APIS if api in signs}
    stated_layouts = [signs[flag] for flag in DXC_LAYOUT_FLAGS if flag in signs]
    is_only_loaded = "direct3d" in shown and evidence.is_loaded_only_by_direct3d(path)
    if is_only_loaded and not (
        stated_layouts or _builds_elsewhere("vulkan", language, evidence, texts)
    ):
        shown.pop("vulkan", None)  # The project's Vulkan renderer has shaders of its own.
    shown |= evidence.binaries_of(path)
    if language == "hlsl" and stated_layouts and not (shown or builds):
        shown["vulkan"] = stated_layouts[0]
    if shown and not is_named:  # A call that names no shader may be for others.
        builds = {flags: at for flags, at in builds.items() if _api(flags) in shown}
    for api, place in shown.items():
        if all(_api(flags) != api for flags in builds):
            plain = _TARGET_FLAGS[language, api]
            called = _builds_elsewhere(api, language, evidence, texts)
            builds |= called or {plain: place}
            if (language, api) == ("hlsl", "vulkan") and not (called or stated_layouts):
                builds |= {(*plain, flag): place for flag in _LIKELY_LAYOUT_FLAGS}
    if not is_named:
        builds = _with_library_settings(builds, language, signs)
    if not builds:
        return Target(Options(), {})
    ordered = dict(sorted(builds.items(), key=lambda build: _api(build[0])))
    first = next(iter(ordered))
    is_direct3d = language == "hlsl" and _api(first) == "direct3d"
    target = _with_builds(Options(language=language, direct3d=is_direct3d), ordered)
    if is_direct3d:
        target.origins["--direct3d"] = ordered[first]
    return target


def _with_library_settings(
    builds: dict[_Flags, Place], language: str, signs: dict[str, Place]
) -> dict[_Flags, Place]:
    """The builds, and each again with a setting that the host may give its compiler's library."""
    builds = dict(builds)
    for sign, added in _LIBRARY_SETTINGS[language].items():
        for flags in list(builds) if sign in signs else ():
            applies = added.name not in LAYOUT_FLAGS or _api(flags) == "vulkan"
            if applies and _subject(added) not in map(_subject, flags):
                builds.setdefault((*flags, added), signs[sign])
    return builds


def _builds_elsewhere(
    api: str, language: str, evidence: Evidence, texts: Sequence[str]
) -> dict[_Flags, Place]:
    """The builds for an API that no near call shows, with the layout flags of any call for it."""
    plain = _TARGET_FLAGS[language, api]
    return {
        (*plain, *(flag for flag in flags if flag.name in LAYOUT_FLAGS)): Place(
            each.path, each.line
        )
        for each in (evidence.commands_for(language) if api == "vulkan" else ())
        for flags in _variants(each, texts)
        if _api(flags) == api
    }


def _glsl_target(
    builds: dict[_Flags, Place], signs: dict[str, Place], is_named: bool, texts: Sequence[str]
) -> Target:
    if "opengl" not in signs or is_named:
        return _with_builds(Options(), builds)
    if "vulkan" in signs or builds or any(map(_ONLY_IN_VULKAN.search, texts)):
        return Target(Options(), {})  # The text's own signs decide.
    return Target(Options(opengl=True), {"--opengl": signs["opengl"]})


def _variants(command: Command, texts: Sequence[str]) -> Iterator[_Flags]:
    """A call's flags that bear on a shader, with each choice of the optional ones."""

    def matters(flag: Flag) -> bool:
        if flag.name == "-D":
            return any(_subject(flag) in text for text in texts)
        if flag.name == "-enable-16bit-types":
            return any(name in text for text in texts for name in _SMALL_TYPES)
        return flag.name != "-I"

    certain = list(filter(matters, command.flags))
    optional = list(filter(matters, command.optional_flags))
    subjects = list(map(_subject, certain))
    optional += (flag for flag in certain if subjects.count(_subject(flag)) > 1)
    targets: list[_Flags] = [(flag,) for flag in optional if flag.name == "-target"] or [()]
    if any(flag.name == "-spirv" for flag in optional):
        targets.append((Flag("-spirv"),))
    optional = [flag for flag in optional if flag.name not in ("-spirv", "-target")]
    sizes = range(len(optional) + 1) if len(optional) <= _MOST_COMBINED else (0, 1, len(optional))
    for target in targets:
        for chosen in (each for size in sizes for each in combinations(optional, size)):
            flags = tuple({_subject(each): each for each in (*certain, *target, *chosen)}.values())
            if all(each.values[0] in _SLANG_APIS for each in flags if each.name == "-target"):
                yield flags


def _for_language(flags: _Flags, command: Command, language: str) -> _Flags:
    """The flags as the language's reader takes them."""
    if command.tool in ("glslang", "glslc"):
        if language != "glsl":
            return (Flag("-V"), *(flag for flag in flags if flag.name == "-D"))
        stated = [flag for flag in flags if flag.name in _GLSL_TARGET_FLAGS]
        rest = [flag for flag in flags if flag not in stated]
        is_opengl = any(re.match("-G|.*opengl", spelled(flag)) for flag in stated)
        if command.tool == "glslc":
            return (Flag("--target-env", ("opengl" if is_opengl else "vulkan",), "glslc"), *rest)
        if stated:  # Without a target, glslang only validates.
            return (Flag("-G" if is_opengl else "-V", (), "glslang"), *rest)
    elif _api(flags) == "direct3d":
        return tuple(flag for flag in flags if flag.name not in LAYOUT_FLAGS)
    return flags


def _api(flags: _Flags) -> str:
    for flag in flags:
        if flag.name in ("-spirv", *_GLSL_TARGET_FLAGS):
            return "vulkan"
        if flag.name == "-target":
            return _SLANG_APIS[flag.values[0]]
    return "direct3d"


def _subject(flag: Flag) -> str:
    """What a flag decides. Two flags with one subject cannot both hold."""
    if flag.name in ("-D", "-U"):
        return re.split("[=(]", flag.values[0])[0]
    groups = (LAYOUT_FLAGS, _MAJORNESS_FLAGS, _GLSL_TARGET_FLAGS[:-1])
    return next((group[0] for group in groups if flag.name in group), flag.name)


def spelled(flag: Flag) -> str:
    """A flag as a user would type it."""
    return ("" if flag.name == "-D" else " ").join((flag.name, *flag.values))


def _with_builds(options: Options, builds: dict[_Flags, Place]) -> Target:
    origins: dict[str, Place] = {}
    for flags, place in builds.items():
        for flag in flags:
            origins.setdefault(spelled(flag), place)
    return Target(_with_flag_sets(options, list(builds)), origins)


def _with_flag_sets(options: Options, flag_sets: Sequence[_Flags]) -> Options:
    """The options with one set of flags, or with a `Build` for each of several."""
    distinct = list({frozenset(flags): flags for flags in flag_sets}.values())
    if len(distinct) < 2:
        return replace(options, flags=(*(distinct[0] if distinct else ()), *options.flags))
    builds = (Build(" ".join(map(spelled, flags)) or "no flags", flags) for flags in distinct)
    return replace(options, builds=tuple(builds))


def beneath(found: Options, given: Options) -> Options:
    """The user's options, with what was found for all that they leave open."""
    decided = set(map(_subject, given.flags)) - {"-I"}
    folders = tuple(flag for flag in found.flags if flag.name == "-I")
    shared = tuple(flag for flag in found.flags if flag.name != "-I")
    flag_sets = [(*each.flags, *shared) for each in found.builds] or [shared]
    states_glsl_target = given.opengl or given.has(*_GLSL_TARGET_FLAGS)
    if states_glsl_target:
        decided.update(_GLSL_TARGET_FLAGS)
    api = None
    if found.language and (given.has("-spirv", *LAYOUT_FLAGS) or given.last("-target") == "spirv"):
        api = "vulkan"
    elif found.language and (given.direct3d or given.has("-target")):
        api = "direct3d"
    if api and found.language:
        plain = _TARGET_FLAGS[found.language, api]
        flag_sets = [flags for flags in flag_sets if _api(flags) == api] or [plain]
    options = replace(
        given,
        language=given.language or found.language,
        compiler=given.compiler or found.compiler,
        opengl=given.opengl or (found.opengl and not states_glsl_target),
        direct3d=given.direct3d or found.direct3d,
        concatenated=found.concatenated,
        flags=(*given.flags, *folders),
    )
    kept = [tuple(flag for flag in flags if _subject(flag) not in decided) for flags in flag_sets]
    return _with_flag_sets(options, kept)
