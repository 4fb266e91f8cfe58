"""The shaders that Unity's scenes give to each script.

A script seldom names its shader. It has a field, which a scene or a prefab sets to the GUID of a
compute shader or a material. Each file's GUID is in the `.meta` file beside it.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from shaderlayout.project.discovery.evidence_code import HostFile
from shaderlayout.project.discovery.evidence_folders import nearest
from shaderlayout.project.discovery.files import ProjectFiles

_GUID = re.compile(r"guid: ([0-9a-f]{32})")
_SHADER_OF_MATERIAL = re.compile(r"m_Shader:[^}]*guid: ([0-9a-f]{32})")
_COMPONENT_START = "\n--- !u!114 "  # A `MonoBehaviour` or a `ScriptableObject`.


def with_assigned_shaders(
    hosts: Sequence[HostFile], files: ProjectFiles, read: Callable[[str], str]
) -> Sequence[HostFile]:
    """The hosts, each with its `assigned_shaders`."""
    shaders = set(files.shaders)
    scripts = {each.path for each in hosts if each.path.endswith(".cs")}
    by_guid = defaultdict(list)  # Two Unity projects in one repository may share GUIDs.
    for meta in files.unity_assets:
        path = meta.removesuffix(".meta")
        is_wanted = path != meta and (path in shaders or path in scripts or path.endswith(".mat"))
        if is_wanted and (guid := _GUID.search(read(meta))):
            by_guid[guid[1]].append(path)

    def referred_to(guids: Sequence[str], origin: str) -> Iterator[str]:
        for path in (each for guid in guids for each in nearest(by_guid.get(guid, ()), origin)):
            if not path.endswith(".mat"):
                yield path
            elif not origin.endswith(".mat"):
                yield from referred_to(_SHADER_OF_MATERIAL.findall(read(path)), path)

    assigned: dict[str, set[str]] = defaultdict(set)
    for scene in files.unity_assets if by_guid else ():
        for guids in _references_of_components(scene, read):
            paths = set(referred_to(guids, scene))
            for script in scripts.intersection(referred_to(guids[:1], scene)):
                assigned[script] |= paths & shaders
    return [each._replace(assigned_shaders=tuple(sorted(assigned[each.path]))) for each in hosts]


def _references_of_components(path: str, read: Callable[[str], str]) -> Iterator[list[str]]:
    """For each component in a file, the GUID of its script and then those in its fields."""
    if path.endswith(".cs.meta"):  # It may have the fields' defaults.
        yield _GUID.findall(read(path))
    elif not path.endswith(".meta"):
        for component in read(path).split(_COMPONENT_START)[1:]:
            yield _GUID.findall(component.partition("\n---")[0].partition("m_Script:")[2])
