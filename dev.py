"""Run a command in this checkout's own environment, which is made on first use.

python3 dev.py shaderlayout show examples/lit.frag
python3 dev.py pytest
"""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".venv"
PROGRAMS = HOME / ("Scripts" if os.name == "nt" else "bin")


def install(extras: str) -> None:
    """Done again only when `pyproject.toml` has changed."""
    stamp, wanted = HOME / f"installed{extras}", (ROOT / "pyproject.toml").read_bytes()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("setting up .venv ...", file=sys.stderr)
    if not shutil.which("pip", path=PROGRAMS):
        venv.create(HOME, with_pip=True)
    pip = [str(PROGRAMS / "python"), "-m", "pip", "--disable-pip-version-check"]
    if subprocess.run([*pip, "install", "-q", "-e", f"{ROOT}{extras}"]).returncode:
        sys.exit("could not install the project into .venv")
    stamp.write_bytes(wanted)


def main(words: list[str]) -> int:
    if not words:
        sys.exit(__doc__)
    install("" if words[0] == "shaderlayout" else "[test,lint]")
    os.environ["PATH"] = f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}"
    program = shutil.which(words[0]) or sys.exit(f"there is no program `{words[0]}`")
    return subprocess.run([program, *words[1:]]).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
