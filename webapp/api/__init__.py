"""The JSON API. A route's models both validate requests and make the OpenAPI document."""

from flask import Flask

from webapp.api import assignments, lists, marks, openapi, search, searches, tags, translations


def install(app: Flask) -> None:
    for module in (assignments, lists, marks, openapi, search, searches, tags, translations):
        app.register_blueprint(module.blueprint)
