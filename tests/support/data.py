"""Other people's papers, read in place from the `shared` folder beside the project."""

import gzip
from itertools import islice
from pathlib import Path

import orjson
import pytest

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT.parent / "shared" / "data"

needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="../shared/data is absent")


def corpus(name, most=None):
    with gzip.open(DATA / "corpus" / f"{name}.jsonl.gz") as lines:
        return list(map(orjson.loads, islice(lines, most)))
