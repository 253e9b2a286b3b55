"""Keeps the names of earlier releases working from their old paths. `moved.py` lists them."""

import importlib
import pkgutil
import sys
from collections.abc import Sequence
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType

from papersearch.released.moved import MOVED

_MODULES = {old.partition(":")[0] for old in MOVED}


def install() -> None:
    if _Finder not in sys.meta_path:
        sys.meta_path.insert(0, _Finder)


def _forwarded(module: str, name: str) -> object:
    if new := MOVED.get(f"{module}:{name}"):
        return pkgutil.resolve_name(new if ":" in new else f"{new}:{name}")
    if module in MOVED:
        target = importlib.import_module(MOVED[module])
        if name == "__all__":
            return [known for known in vars(target) if not known.startswith("_")]
        if not name.startswith("__"):
            return getattr(target, name)
    raise AttributeError(f"module {module!r} has no attribute {name!r}")


class _Loader(SourceFileLoader):
    """Loads a module if it still has a file, and gives it a fallback for the names it lost."""

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = partial(_forwarded, self.name)
        if self.path:
            super().exec_module(module)


class _Finder:
    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in _MODULES:
            return None
        spec = PathFinder.find_spec(name, path)
        if not (spec and spec.origin):
            is_package = any(other.startswith(f"{name}.") for other in _MODULES)
            spec = ModuleSpec(name, None, is_package=is_package)
        spec.loader = _Loader(name, spec.origin or "")
        return spec
