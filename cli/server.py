"""Runs gunicorn, and the worker beside it, as child processes."""

import errno
import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from ipaddress import ip_address

import urllib3

from papersearch.errors import PapersearchError

_STOP_TIMEOUT = 15


def listen(host: str, port: int) -> socket.socket:
    """Take the port now, so that a taken one is reported before any slow work."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise PapersearchError(
                f"Port {port} is already in use. Stop what uses it, or choose another with "
                f"`--port {port + 1}` or `make run PORT={port + 1}`."
            ) from error
        raise PapersearchError(f"Cannot listen on {host}:{port}: {error.strerror}.") from error


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


@contextmanager
def child(
    module: str, *arguments: str, fds: Sequence[int] = ()
) -> Iterator[subprocess.Popen[bytes]]:
    # -P: a folder called `cli` or `webapp` in the user's working folder must not shadow ours.
    process = subprocess.Popen([sys.executable, "-P", "-m", module, *arguments], pass_fds=fds)
    try:
        yield process
    finally:
        process.terminate()
        try:
            process.wait(_STOP_TIMEOUT)
        except (subprocess.TimeoutExpired, KeyboardInterrupt):
            process.kill()


@contextmanager
def gunicorn(listener: socket.socket, workers: int | None) -> Iterator[subprocess.Popen[bytes]]:
    """Yields once the site answers."""
    options = {
        "config": "python:webapp.gunicorn",
        "bind": f"fd://{listener.fileno()}",
        "workers": workers or min(4, max(2, os.cpu_count() or 2)),
    }
    arguments = [f"--{name}={value}" for name, value in options.items()]
    with child("gunicorn", *arguments, fds=[listener.fileno()]) as process:
        while not _answers(address_of(listener)):
            if process.poll() is not None:
                raise PapersearchError("The web server stopped while starting; see above.")
            time.sleep(0.1)
        yield process


def _answers(address: str) -> bool:
    try:
        urllib3.request("OPTIONS", address, timeout=1, retries=False)
    except urllib3.exceptions.HTTPError:
        return False
    return True
