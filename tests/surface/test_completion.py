"""Completion, in the shells themselves."""

import shlex
import subprocess
import sys

import pytest

from shaderlayout.cli.main import COMMANDS, command_parser
from support.command import shaderlayout
from support.tools import run_tool

_BASH = """
source ./script
COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
[[ $(complete -p shaderlayout) =~ -F\\ ([^ ]+) ]] && ${BASH_REMATCH[1]}
printf '%s\\n' "${COMPREPLY[@]}"
"""
# zsh completes only in its line editor, so a second one runs on a terminal of its own.
_ZSH = r"""
cp script _shaderlayout
zmodload zsh/zpty
zpty inner zsh -fi
zpty -w inner 'fpath=($PWD $fpath); autoload compinit; compinit -uD; bindkey -e
keep() { print -r -- $BUFFER > completed; BUFFER=exit; zle accept-line }
zle -N keep; bindkey ^G keep; print RE""ADY'
zpty -r inner seen '*READY*'
zpty -wn inner "$1"$'\t\C-g'
zpty -r inner > /dev/null
cat completed
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "lit.frag").touch()


def completions(shell, line):
    with open("script", "wb") as file:
        file.write(shaderlayout("--completion", shell).data)
    line = f"shaderlayout {line}"
    if shell == "zsh":
        return run_tool("zsh", "-fc", _ZSH, "zsh", line).stdout.split()[-1:]
    if shell == "bash":
        return run_tool("bash", "-c", _BASH, "bash", *line.split(" ")).stdout.split()
    found = run_tool("fish", "-Nc", f"source ./script; complete -C {shlex.quote(line)}").stdout
    return [each.partition("\t")[0] for each in found.splitlines()]


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
@pytest.mark.parametrize(
    ("line", "word"),
    [
        ("gene", "generate"),
        ("show lit.frag --expl", "--explain"),
        ("show --rules d3d-c", "d3d-cbuffer"),
        ("link --stage frag", "fragment"),
        ("generate lit.frag --to types", "typescript"),
        ("lint --format sar", "sarif"),
        ("show --json lit.frag lit.frag lit.", "lit.frag"),
        ("save lit.frag -o lit.", "lit.frag"),
        ("check -DN=4 -spirv lit.frag lit.", "lit.frag"),
    ],
)
def test_a_word_is_completed(shell, line, word):
    assert completions(shell, line) == [word]


@pytest.mark.parametrize("command", COMMANDS)
def test_bash_offers_every_flag_of_the_parser(command):
    flags = command_parser(command)._option_string_actions
    assert sorted(completions("bash", f"{command} -")) == sorted(flags)


def test_other_commands_do_not_pay_for_it():
    command = [sys.executable, "-X", "importtime", "-m", "shaderlayout", "show", "lit.frag"]
    imports = subprocess.run(command, capture_output=True, text=True).stderr
    assert "shaderlayout.cli.inputs" in imports and "shtab" not in imports
