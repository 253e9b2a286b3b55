"""Steps that the browser tests share."""

from tests.support.team import PASSWORD


def log_in(page, name):
    page.locator("[name=name]").fill(name)
    page.locator("[name=password]").fill(PASSWORD)
    with page.expect_navigation():
        page.keyboard.press("Enter")
    return page


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)
