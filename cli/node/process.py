"""Starts, finds and stops the local node's process."""

import json
import os
import socket
import subprocess
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import psutil
import urllib3
from filelock import FileLock

from cli.node.install import JDK, SERVER, install_server
from cli.node.layout import node_user, prepare_folder
from papersearch.cluster import node_state_file
from papersearch.errors import PapersearchError
from papersearch.progress import SILENT, Progress
from papersearch.settings import Settings

START_TIMEOUT = 300
STOP_TIMEOUT = 30


@dataclass(frozen=True)
class NodeState:
    pid: int
    url: str
    folder: str

    def process(self) -> psutil.Process | None:
        """The node's process, unless it has ended or its id now belongs to another program."""
        with suppress(psutil.Error):
            process = psutil.Process(self.pid)
            if f"-Epath.logs={Path(self.folder, 'logs')}" in process.cmdline():
                return process
        return None


class LocalNode:
    def __init__(
        self,
        settings: Settings,
        progress: Progress = SILENT,
        overrides: Mapping[str, object] | None = None,
        java_options: str = "",
    ) -> None:
        """`overrides` replace settings of the server, as for joining nodes into a cluster."""
        self.overrides = overrides or {}
        self.java_options = java_options
        self.settings = settings
        self.progress = progress
        self.state_file = node_state_file(settings)
        self.log_file = settings.home / "node.log"

    def state(self) -> NodeState | None:
        try:
            state = NodeState(**json.loads(self.state_file.read_text()))
        except (OSError, ValueError, TypeError):
            return None
        return state if state.process() else None

    def start(self) -> tuple[NodeState, bool]:
        """Return once the node is ready, with whether this call started it."""
        with self._locked():
            state = self.state()
            if state:
                self._wait_until_ready(state)
                return state, False
            if self.state_file.exists():
                self.progress.note("The local node did not stop cleanly; cleared its stale lock.")
            state = self._launch()
            try:
                self._wait_until_ready(state)
            except BaseException:
                self._end(state)
                raise
            return state, True

    def stop(self) -> bool:
        """Return whether there was a node to stop."""
        state = self.state()
        self._end(state)
        return state is not None

    @contextmanager
    def _locked(self) -> Iterator[None]:
        self.settings.home.mkdir(parents=True, exist_ok=True)
        with FileLock(self.settings.home / "node.lock"):
            yield

    def _launch(self) -> NodeState:
        prefix = install_server(self.settings, self.progress)
        port = free_port()
        folder = prepare_folder(self.settings, prefix, port, self.overrides)
        heap = self.settings.node_heap
        user = node_user()
        identity: dict[str, Any] = (
            {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []} if user else {}
        )
        with self.log_file.open("wb") as log:
            # The log path on the command line is how `NodeState.process` knows the node again.
            process = subprocess.Popen(
                [prefix / SERVER / "bin/opensearch", f"-Epath.logs={folder / 'logs'}"],
                env={
                    "PATH": os.environ.get("PATH", os.defpath),
                    "LC_ALL": "C.UTF-8",
                    "OPENSEARCH_JAVA_HOME": str(prefix / JDK),
                    "OPENSEARCH_JAVA_OPTS": f"-Xms{heap} -Xmx{heap} {self.java_options}",
                    "OPENSEARCH_PATH_CONF": str(folder / "config"),
                    "OPENSEARCH_TMPDIR": str(folder / "tmp"),
                },
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=subprocess.STDOUT,
                start_new_session=True,
                **identity,
            )
        state = NodeState(process.pid, f"http://127.0.0.1:{port}", str(folder))
        self.state_file.write_text(json.dumps(asdict(state)))
        return state

    def _wait_until_ready(self, state: NodeState) -> None:
        deadline = time.monotonic() + START_TIMEOUT
        while not is_ready(state.url):
            self.progress.step("Starting the local search node (about half a minute)")
            time.sleep(0.25)
            if not _is_alive(state.pid):
                raise PapersearchError(f"The local node stopped while starting. {self._cause()}")
            if time.monotonic() > deadline:
                raise PapersearchError(
                    f"The local node was not ready after {START_TIMEOUT} s. {self._cause()}"
                )

    def _cause(self) -> str:
        lines = self.log_file.read_text(errors="replace").splitlines()
        if any("failed to obtain node lock" in line for line in lines):
            cause = "Another node holds the lock on its data folder; stop that one first."
        else:
            errors = [line for line in lines if "Exception" in line or "Error" in line]
            cause = (errors or lines or ["It wrote nothing."])[-1].strip()[:300]
        return f"{cause}\nIts log is {self.log_file}"

    def _end(self, state: NodeState | None) -> None:
        if state and (process := state.process()):
            self.progress.step("Stopping the local search node")
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                process.terminate()
                deadline = time.monotonic() + STOP_TIMEOUT
                while _is_alive(process.pid) and time.monotonic() < deadline:
                    time.sleep(0.1)
                for member in family:
                    with suppress(psutil.NoSuchProcess):
                        member.kill()
        self.state_file.unlink(missing_ok=True)


def is_ready(url: str) -> bool:
    health = f"{url}/_cluster/health?wait_for_status=yellow&timeout=1s"
    try:
        return urllib3.request("GET", health, timeout=3, retries=False).status == 200
    except urllib3.exceptions.HTTPError:
        return False


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def _is_alive(pid: int) -> bool:
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
