"""Programs written against a release keep working."""

import importlib
import subprocess
import sys

import pytest

from tests.support.data import DATA

RELEASED = DATA.parent / "released"


@pytest.mark.parametrize("release", sorted(RELEASED.glob("*.json")), ids=lambda path: path.stem)
def test_nothing_that_a_release_offered_is_gone(listing, release):
    command = [sys.executable, RELEASED / "surface.py", release]
    run = subprocess.run(command, env=listing.environ, cwd=listing.folder, capture_output=True, text=True)  # fmt: skip
    assert run.stdout.strip() == "[]", run.stderr


def test_a_moved_name_is_the_same_object_at_its_old_path():
    from papersearch.search import compiler
    from papersearch.search.query import parse

    assert compiler.compile_query.__module__ == "papersearch.search.engine.compiler"
    assert parse is importlib.import_module("papersearch.search.query.parser").parse
    with pytest.raises(ImportError):
        from papersearch.search.compiler import no_such_name  # noqa: F401
