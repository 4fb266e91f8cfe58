"""The set-up of real editors. The VS Code extension is run by the test in its own folder."""

import json
import os
import re
import sysconfig

import pytest

from shaderlayout.readers import detection
from shaderlayout.readers.containers import CONTAINERS
from shaderlayout.shader.host_languages import HOST_LANGUAGES
from support.command import shaderlayout
from support.editor_projects import ADD_MEMBER, FOG, write
from support.tools import ROOT, run_tool

# Uses the editor as a person would, and writes down what is shown.
USE_NEOVIM = """
local function wait_for(what, find)
  assert(vim.wait(120000, function() return find() ~= nil end, 20), "no " .. what)
  return find()
end
local seen = {}

vim.cmd.edit(arg[1])
seen.hint = wait_for("hints", function() return vim.lsp.inlay_hint.get({ bufnr = 0 })[2] end)
vim.fn.search("density")
vim.cmd.normal("K")
local popup = wait_for("hover", function() return vim.b.lsp_floating_preview end)
seen.hover = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(popup), 0, -1, true)

if arg[2] then
  vim.fn.append(vim.fn.line("."), { "    float height;", "    float falloff;" })
  vim.cmd.edit(arg[2])
  wait_for("server", function() return vim.lsp.get_clients({ bufnr = 0 })[1] end)
  seen.diagnostic = wait_for("diagnostic", function() return vim.diagnostic.get(0)[1] end)
  vim.fn.cursor(seen.diagnostic.lnum + 1, seen.diagnostic.col + 1)
  vim.ui.select = function(choices, _, choose) choose(choices[1]) end
  vim.cmd.normal("gra")
  wait_for("match", function() return #vim.diagnostic.get() == 0 or nil end)
  vim.cmd.write()
end
io.write(vim.json.encode(seen))
"""


@pytest.fixture
def neovim(root, tmp_path):
    manual = (ROOT / "docs/editor-setup.md").read_text()
    (set_up,) = re.findall(r"^```lua\n(.*?)^```", manual, re.DOTALL | re.MULTILINE)
    write(tmp_path, {"init.lua": set_up, "use.lua": USE_NEOVIM})
    environment = {
        **os.environ,
        **{f"XDG_{kind}_HOME": str(tmp_path) for kind in ("CONFIG", "DATA", "STATE", "CACHE")},
        "PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]]),
    }

    def use(*files):
        words = ["--headless", "-u", tmp_path / "init.lua", "-l", tmp_path / "use.lua", *files]
        return json.loads(run_tool("nvim", *words, cwd=root, env=environment).stdout)

    return use


def test_neovim_shows_a_hover_and_fixes_the_host_of_an_unsaved_shader(neovim, root):
    seen = neovim("fog.frag", "fog.hpp")
    assert "offset 16" in "\n".join(seen["hover"])
    assert seen["diagnostic"]["code"] == "missing-member"
    assert ADD_MEMBER[1] in (root / "fog.hpp").read_text()
    write(root, {"fog.frag": FOG["fog.frag"].replace(*ADD_MEMBER)})
    assert shaderlayout("check", root / "fog.frag", root / "fog.hpp").status == 0


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.hlsl", "cbuffer A { float2 wind; float density; };"),
        ("a.slang", "cbuffer A { float2 wind; float density; };"),
        ("a.wgsl", "struct A { wind: vec2f, density: f32 }"),
    ],
)
def test_neovim_starts_the_server_for_each_language(neovim, root, name, text):
    write(root, {name: text})
    seen = neovim(name)
    assert "offset 8" in "\n".join(seen["hover"])
    assert seen["hint"]["inlay_hint"]["label"].startswith("offset")


def test_the_extension_knows_the_suffix_of_every_source_that_is_read():
    listed = json.loads((ROOT / "editors/vscode/src/suffixes.json").read_text())
    read = {*detection._LANGUAGE_SUFFIXES, *detection._STAGE_SUFFIXES} - {"spv", "spirv"}
    read.update(suffix for each in CONTAINERS for suffix in each.suffixes)
    read.update(suffix[1:] for each in HOST_LANGUAGES.values() for suffix in each.suffixes)
    assert sorted(suffix for group in listed.values() for suffix in group) == sorted(read)
