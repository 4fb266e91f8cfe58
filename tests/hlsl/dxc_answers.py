"""DXC's answers for the random shaders, recorded so that the comparison also runs without `dxc`.

After a change to a generator of shaders, or to a test's flags, record them again where `dxc` is
installed, in one process:

    SHADERLAYOUT_RECORD_DXC=1 pytest tests/hlsl
"""

import hashlib
import json
import os
import shutil
from pathlib import Path

import pytest

from support import dxc

SEEDS = range(*map(int, os.environ.get("SHADERLAYOUT_SEEDS", "0:1").split(":")))
FOLDER = Path(__file__).with_name("recorded")
HOW_TO_RECORD = "record again: SHADERLAYOUT_RECORD_DXC=1 pytest tests/hlsl"


def as_json(value):
    """A value as it would read back from a record, with lists for tuples."""
    return json.loads(json.dumps(value))


def dxc_answer(test, text, flags, ask):
    """What DXC says of a shader, and the `compiler=` that stands for that DXC.

    `test` is pytest's node, which names the record. `ask` runs `dxc` and returns the answer. An
    installed `dxc` is always asked, and must agree with a record that the same version made.
    """
    path, case = FOLDER / f"{test.originalname}.json", test.callspec.id
    records = json.loads(path.read_text()) if path.exists() else {}
    digest = hashlib.sha256(json.dumps([text, flags]).encode()).hexdigest()[:16]
    if os.environ.get("SHADERLAYOUT_RECORD_DXC"):
        records[case] = {"input": digest, "version": dxc.dxc_version(), "answer": as_json(ask())}
        _write(path, records)
    record = records.get(case)
    if record is None and "SHADERLAYOUT_SEEDS" not in os.environ:
        pytest.fail(f"{path.name} has no answer for `{case}`; {HOW_TO_RECORD}")
    if record and record["input"] != digest:
        pytest.fail(f"the shader or its flags changed since {path.name} was made; {HOW_TO_RECORD}")
    if record and not shutil.which("dxc"):
        return record["answer"], dxc.dxc_generation(record["version"])
    answer = as_json(ask())
    if record and record["version"] == dxc.dxc_version():
        assert record["answer"] == answer, f"dxc disagrees with {path.name}; {HOW_TO_RECORD}"
    return answer, dxc.dxc_generation()


def _write(path, records):
    """Write a line for each case, so that a diff shows which ones changed."""
    lines = (
        f"{json.dumps(case)}:{json.dumps(record, separators=(',', ':'))}"
        for case, record in sorted(records.items())
    )
    FOLDER.mkdir(exist_ok=True)
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n")
