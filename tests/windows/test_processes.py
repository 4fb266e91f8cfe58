"""Spawned workers, Ctrl-C, and the library in a program of the user's."""

from support.windows import write

MANY = {f"{n:03}.hlsl": f"cbuffer B{n} {{ float4 v[{n + 1}]; }};" for n in range(100)}


def test_a_pipe_delivers_the_empty_message_that_wakes_a_pool(windows):
    """If this fails under Wine, the prefix claims to be Windows 7: run `.ci/set-up-wine` again."""
    assert windows.script("""
import faulthandler, multiprocessing
faulthandler.dump_traceback_later(20, exit=True)
reader, writer = multiprocessing.Pipe(duplex=False)
writer.send_bytes(b"")
print(reader.poll(), reader.recv_bytes())
""") == ["True b''"]


def test_spawned_workers_give_each_command_its_results(windows):
    write("many", MANY)
    printed = windows.script("""
import contextlib, io, os
from shaderlayout.cli import batch
from shaderlayout.cli.main import main

def counted(*arguments, real=batch._result):
    read_here.append(arguments[-1])
    return real(*arguments)

if __name__ == "__main__":
    batch._result = counted
    for command in ("show many --json", "lint many --json", "generate many --to c"):
        outputs = []
        for cores in (1, 2):
            batch.usable_cores, read_here = lambda: cores, []
            with contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO())) as out:
                assert main(command.split()) == 0
                out.flush()
            outputs.append(out.buffer.getvalue())
        print(outputs[0] == outputs[1], len(read_here))
else:
    read_here = []
""")
    assert printed == ["True 1"] * 3  # The workers read all but the first file.


def test_a_machine_with_more_cores_than_a_pool_may_have_is_served(windows):
    assert windows.script("""
from concurrent.futures import ProcessPoolExecutor
from shaderlayout.cli import batch
from shaderlayout.project.workspace import Workspace

def without_starting_them(job, items, processes):
    ProcessPoolExecutor(processes).shutdown()
    return [processes]

batch.usable_cores, batch.parallel_map = lambda: 128, without_starting_them
print(list(batch.for_each_shader(Workspace(), ["a.hlsl"] * 10_000, str))[-1])
""") == ["61"]


def test_ctrl_c_ends_the_command_quietly(windows):
    write(
        ".",
        {
            "host.py": """import ctypes, time
ctypes.windll.kernel32.GenerateConsoleCtrlEvent(0, 0)
time.sleep(30)
""",
            "command.py": """import ctypes
from shaderlayout.cli.main import run
ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)  # A test runner may ignore Ctrl-C.
run()
""",
        },
    )
    # The command has a console of its own, so that the key reaches nothing else.
    assert windows.script(r"""
import subprocess, sys
words = [sys.executable, "command.py", "check", r"shaders\sky.hlsl:Sky", "host.py:Sky"]
done = subprocess.run(words, capture_output=True, creationflags=subprocess.CREATE_NO_WINDOW)
print(done.returncode, done.stderr)
""") == ["130 b''"]


def test_the_library_packs_what_it_loads(windows):
    assert windows.script("""
import pathlib, struct
import shaderlayout
block = shaderlayout.load(pathlib.Path("shaders", "step.comp")).block("Counts")
print(struct.unpack("<II", block.pack({"first": 4_000_000_000, "second": 7})))
print(shaderlayout.link(*pathlib.Path("shaders").glob("lit.*")).ok)
""") == ["(4000000000, 7)", "True"]


def test_deep_nesting_is_refused_within_the_smaller_stack(windows):
    write(".", {"deep.hlsl": f"cbuffer A {{ float4 v[{'(' * 5000}1{')' * 5000}]; }};"})
    refused = windows.shaderlayout("show", "deep.hlsl")
    assert refused.status == 2
    assert "deep.hlsl:1" in refused.err
