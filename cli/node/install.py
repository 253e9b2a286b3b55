"""Installs programs from conda-forge into the cache folder. Needs neither conda nor Java."""

import asyncio
import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock

from papersearch.errors import PapersearchError
from papersearch.progress import Progress
from papersearch.settings import Settings

SERVER = Path("libexec/opensearch")
JDK = Path("lib/jvm")


def install_server(settings: Settings, progress: Progress) -> Path:
    """Return the folder that holds `SERVER` and `JDK`, installing them the first time."""
    specs = ["opensearch ==3.5.0", "openjdk 25.*"]
    prefix = install_packages("opensearch-3.5.0", specs, settings, progress)
    # The package lacks this folder, and the server will not start without it.
    (prefix / SERVER / "plugins").mkdir(mode=0o755, exist_ok=True)
    return prefix


def install_packages(
    name: str, specs: Sequence[str], settings: Settings, progress: Progress
) -> Path:
    """Install `specs` once, in a folder called `name`. An interrupted install starts again."""
    prefix = settings.cache / name
    finished = prefix / ".installed"
    if finished.exists():
        return prefix
    progress.step(f"Downloading {name} from conda-forge (first run only)")
    umask = os.umask(0o022)  # Under root, another user runs what we install.
    try:
        settings.cache.mkdir(parents=True, exist_ok=True)
        with FileLock(settings.cache / "install.lock"):
            if not finished.exists():
                shutil.rmtree(prefix, ignore_errors=True)
                _download(name, specs, prefix, settings)
                finished.touch()
                shutil.rmtree(settings.cache / "downloads", ignore_errors=True)
    except OSError as error:
        raise PapersearchError(
            f"Cannot install into {settings.cache}: {error.strerror}. Set PAPERSEARCH_CACHE to "
            "a writable folder with 2 GB free."
        ) from error
    finally:
        os.umask(umask)
    return prefix


def _download(name: str, specs: Sequence[str], prefix: Path, settings: Settings) -> None:
    from rattler import Gateway, VirtualPackage, install, solve

    downloads = settings.cache / "downloads"

    async def run() -> None:
        records = await solve(
            [settings.conda_channel],
            specs,
            gateway=Gateway(cache_dir=downloads / "repodata"),
            virtual_packages=VirtualPackage.detect(),
        )
        await install(records, prefix, cache_dir=downloads / "packages", show_progress=False)

    try:
        asyncio.run(run())
    except Exception as error:  # rattler's errors share no base class.
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise PapersearchError(
            f"Could not download {name}: {cause}\nCheck the network and run the command again, "
            "set PAPERSEARCH_CONDA_CHANNEL to a mirror of conda-forge, or set ELASTICSEARCH_URL "
            "to use a cluster that you already have."
        ) from error
