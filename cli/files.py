"""The FILE arguments of `parse`, `index` and `up`."""

from collections.abc import Sequence
from pathlib import Path

import click

from indexer.readers import Source
from papersearch.errors import InputError

FILES = click.Path(path_type=Path, readable=False)


def sources(paths: Sequence[Path]) -> list[Source]:
    """A misspelt name fails the command before any work is done."""
    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: no such file.")
    return [Source(path, click.format_filename(path)) for path in paths]
