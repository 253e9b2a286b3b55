"""The JSON API. A route's models both validate requests and make the OpenAPI document."""

from flask import Flask

from webapp.api import lists, marks, openapi, search, searches


def install(app: Flask) -> None:
    for module in (lists, marks, openapi, search, searches):
        app.register_blueprint(module.blueprint)
