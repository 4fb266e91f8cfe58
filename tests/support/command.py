"""Running our own command, in this process."""

import contextlib
import io
import json
from typing import NamedTuple

from shaderlayout.cli.main import main


class Outcome(NamedTuple):
    status: int
    data: bytes
    err: str

    @property
    def out(self):
        return self.data.decode()

    @property
    def json(self):
        return json.loads(self.data)


def shaderlayout(*words):
    out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2))
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = main([str(word) for word in words])
    return Outcome(status, out.buffer.getvalue(), err.buffer.getvalue().decode())
