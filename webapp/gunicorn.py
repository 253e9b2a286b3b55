"""Gunicorn's settings: `gunicorn -c python:webapp.gunicorn`."""

wsgi_app = "webapp:create_app()"
worker_class = "gthread"
threads = 4
graceful_timeout = 3
loglevel = "warning"
control_socket_disable = True
# A pasted abstract is a valid query, and in Chinese it is nine bytes a character in the URL.
limit_request_line = 0
limit_request_field_size = 65_536
