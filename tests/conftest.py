import os
import signal

import pytest
from hypothesis import settings

from support.tools import OPTIONAL

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")

# A shell's background job ignores Ctrl-C, and so would the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True, scope="session")
def _temporary_cache_folder(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SHADERLAYOUT_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """Where every tool is meant to be installed, a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("SHADERLAYOUT_NO_SKIPS"):
        reason = str(report.longrepr[2])
        if not any(reason.endswith(f"needs {tool}") for tool in OPTIONAL):
            report.outcome, report.longrepr = "failed", f"may not be skipped here: {reason}"
    return report
