"""Accounts for tests."""

import re

PASSWORD = "an invented secret"


def add_member(site, name, admin=False):
    """Returns the headers with which a script acts as the new member."""
    site.cli("user", "add", name, "--password-stdin", *["--admin"] * admin, input=PASSWORD + "\n")
    return {"Authorization": f"Bearer {site.cli('user', 'token', name).stdout.strip()}"}


def post(client, path, **form):
    """Submits a form as a browser would, with a CSRF token from one of our pages."""
    pages = (client.get(page).text for page in ("/login", "/account", "/members"))
    token = next(filter(None, (re.search(r'name="csrf_token" value="([^"]+)"', p) for p in pages)))
    return client.post(path, data={"csrf_token": token[1], **form})


def log_in(site, name):
    client = site.app.test_client()
    assert post(client, "/login", name=name, password=PASSWORD).status_code == 302
    return client
