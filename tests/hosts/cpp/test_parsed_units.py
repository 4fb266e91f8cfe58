"""Parsing is the reader's main cost, so a unit is parsed once, and freed when room is needed."""

import gc
import weakref

import pytest

from shaderlayout import Error
from shaderlayout.hosts.cpp import parsing
from shaderlayout.hosts.host_type import Sources, Toolchain
from shaderlayout.hosts.reading import Hosts
from support.cpp_hosts import write_files

SOURCES = 24


@pytest.fixture
def units(monkeypatch):
    """A weak reference to each unit that is parsed. No cycle is collected meanwhile."""
    made, real = [], parsing.Unit

    def parse(*arguments):
        made.append(weakref.ref(unit := real(*arguments)))
        return unit

    monkeypatch.setattr(parsing, "Unit", parse)
    gc.disable()
    yield made
    gc.enable()


def test_the_types_of_a_header_share_the_parses_of_all_its_sources(units):
    write_files({"a.h": "struct A { char a[N]; }; struct B { char b[2 * N]; };"})
    write_files({f"s{n}.cpp": f'#define N {n + 1}\n#include "a.h"' for n in range(SOURCES)})
    hosts = Hosts(Sources())
    for name in "AB":
        assert len(hosts.read("a.h", name, Toolchain())) == SOURCES
    assert len(units) == SOURCES


def test_neither_a_layout_nor_a_refusal_keeps_its_unit_alive(units, monkeypatch):
    monkeypatch.setattr(parsing, "_MOST_BYTES", 0)
    code = '#include "gone.h"\nstruct Good { int a; }; struct Bad { Gone a; };'
    write_files({f"s{n}.cpp": code for n in range(5)})
    hosts = Hosts(Sources())
    for n in range(5):
        assert hosts.read(f"s{n}.cpp", "Good", Toolchain())[0].layout.size == 4
        with pytest.raises(Error):
            hosts.read(f"s{n}.cpp", "Bad", Toolchain())
    assert [each() is not None for each in units] == [False, False, False, True, True]
