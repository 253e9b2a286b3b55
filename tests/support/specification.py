"""A pytest plugin: a test fails if it, or a fixture or process of its own, sends the engine a
request that breaks Elastic's specification or would not work on both engines."""

import os
import subprocess
import tarfile
import tempfile
from collections import deque
from functools import cache
from pathlib import Path

import orjson
import pytest

from papersearch.settings import load_settings
from tests.support.endpoints import Endpoints
from tests.support.programs import path_with

VERSION = "9.5.0"
PACKAGE = f"@elastic/request-converter@{VERSION}"


@cache
def endpoints():
    file = load_settings(os.environ).cache / f"elasticsearch-specification-{VERSION}.json"
    if not file.exists():
        _download(file)
    return Endpoints(orjson.loads(file.read_bytes()))


def _download(file):
    file.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=file.parent) as name:
        folder = Path(name)
        packing = subprocess.run(
            ["npm", "pack", "--ignore-scripts", PACKAGE],
            cwd=folder,
            env=os.environ | {"PATH": path_with("npm")},
            capture_output=True,
            text=True,
        )
        if packing.returncode:
            pytest.exit(f"Could not download {PACKAGE}:\n{packing.stderr}", returncode=1)
        with tarfile.open(next(folder.glob("*.tgz"))) as archive:
            (folder / "schema").write_bytes(archive.extractfile("package/dist/schema.json").read())
        (folder / "schema").replace(file)


class Log(list):
    """Becomes `relay.requests`. A test may clear it without hiding anything from the check."""

    def __init__(self):
        super().__init__()
        self.unchecked = deque()

    def append(self, request):
        self.unchecked.append(request)
        super().append(request)

    def drain(self):
        self.clear()
        while self.unchecked:
            yield self.unchecked.popleft()


LOG = pytest.StashKey[Log]()


def pytest_configure(config):
    config.stash[LOG] = Log()


@pytest.hookimpl(wrapper=True)
def pytest_fixture_setup(fixturedef, request):
    """Waits for the relay, since asking for it would start an engine for tests that need none."""
    value = yield
    if fixturedef.argname == "relay":
        value.requests = request.config.stash[LOG]
    return value


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    outcome = yield
    _check(item)
    return outcome


@pytest.hookimpl(wrapper=True)
def pytest_runtest_teardown(item):
    """Covers what fixtures send as they close, and what a test sent before it failed."""
    try:
        return (yield)
    finally:
        _check(item)


def _check(item):
    faults = [endpoints().fault_in(request) for request in item.config.stash[LOG].drain()]
    if faults := list(dict.fromkeys(filter(None, faults))):
        pytest.fail("\n".join(["Bad requests were sent to the engine:", *faults]), pytrace=False)
