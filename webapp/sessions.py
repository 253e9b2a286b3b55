"""The signed cookie that holds a login, the CSRF token and messages for the next page."""

from contextlib import suppress

from flask import Flask, request
from flask.sessions import SecureCookieSessionInterface
from flask_wtf.csrf import CSRFProtect
from itsdangerous import URLSafeTimedSerializer

from papersearch.errors import PapersearchError
from papersearch.store.credentials import LOGIN_LASTS, cookie_key


class _StoreSigned(SecureCookieSessionInterface):
    """The key lives in the store, so every worker and every server has the same one."""

    def get_signing_serializer(self, app: Flask) -> URLSafeTimedSerializer | None:
        if not app.secret_key:
            # While the store is down there is no session, and the request ends in a 503.
            with suppress(PapersearchError):
                app.secret_key = cookie_key(app.extensions["papersearch"].store)
        return super().get_signing_serializer(app)

    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure


def install(app: Flask) -> None:
    app.session_interface = _StoreSigned()
    app.config.update(
        SESSION_COOKIE_NAME="papersearch",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=LOGIN_LASTS,
        WTF_CSRF_CHECK_DEFAULT=False,  # `webapp.access` checks, once it knows who is asking.
        WTF_CSRF_TIME_LIMIT=None,
    )
    CSRFProtect(app)
