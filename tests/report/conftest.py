from functools import partial

import pytest
from browser import PROGRAMS, opened
from commands import needs
from pages import Page


@pytest.fixture(
    scope="session", params=[pytest.param(name, marks=needs(*PROGRAMS[name])) for name in PROGRAMS]
)
def browser(request, tmp_path_factory):
    with opened(request.param, tmp_path_factory.mktemp("downloads")) as running:
        yield running


@pytest.fixture
def report(browser):
    """Makes a report with a command, and opens it. Its script may raise no error."""
    browser.errors.clear()
    yield partial(Page, browser)
    assert browser.errors == []
