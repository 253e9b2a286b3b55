"""Thin views: each reads the request, calls one service, and draws the answer.

Every module here has a `blueprint`, and may have a `menu()` of items for the masthead.
"""

import importlib
import pkgutil
from typing import NamedTuple

from flask import Flask


class MenuItem(NamedTuple):
    order: int
    endpoint: str
    label: str


def install(app: Flask) -> None:
    names = (module.name for module in pkgutil.iter_modules(__path__))
    modules = [importlib.import_module(f"{__name__}.{name}") for name in names]
    for module in modules:
        app.register_blueprint(module.blueprint)
    menus = [module.menu for module in modules if hasattr(module, "menu")]
    app.jinja_env.globals["menu"] = lambda: sorted(item for menu in menus for item in menu())
