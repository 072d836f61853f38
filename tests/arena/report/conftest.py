import pytest

from challenge.arena import write_report
from tests.browsers import BROWSERS, DESKTOP, until


@pytest.fixture(scope="module", params=BROWSERS, ids=lambda kind: kind.__name__.lower())
def browser(request, tmp_path_factory):
    """One for all the tests, as each new one starts processes."""
    with request.param.started(tmp_path_factory.mktemp("browser")) as browser:
        browser.resize(*DESKTOP)
        yield browser


@pytest.fixture
def page(browser):
    """The test fails if a page logs an error or fetches anything."""
    yield browser
    assert browser.problems() == []


@pytest.fixture
def open_report(page, tmp_path):
    def open_report(result, address=""):
        write_report(result, tmp_path / "report.html")
        page.goto((tmp_path / "report.html").as_uri() + address)
        until(lambda: page.is_shown("#viewer, #notice" if result.games else "#games"))
        return page

    return open_report
