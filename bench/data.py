"""The public data that the benchmarks read in place."""

import gzip
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"

Item = dict[str, Any]


def json_lines(name: str) -> Iterator[Item]:
    path = DATA / name
    if not path.exists():
        sys.exit(f"This benchmark needs {path}.")
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as lines:
        yield from map(json.loads, lines)


def corpus() -> Iterator[Item]:
    for path in sorted(DATA.glob("corpus/*.jsonl.gz")):
        yield from json_lines(f"corpus/{path.name}")


def listed(name: str) -> list[list[str]]:
    """Both sides of each "a = b" in one of this folder's text files."""
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return [line.rsplit(" = ", 1) for line in lines if not line.startswith("#")]


def iclr_2024() -> Iterator[Item]:
    """The only other papers whose authors chose an area and a subarea."""
    papers = json_lines("corpus/virtual_sites_2020_2024.jsonl.gz")
    return (paper for paper in papers if paper.get("subarea") and paper.get("abstract"))
