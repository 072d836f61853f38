import os
import shutil

import pytest

from challenge.arena import write_report

OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("needs chromium on PATH")
    with api.sync_playwright() as playwright:
        # Chromium refuses to sandbox itself as root.
        yield playwright.chromium.launch(
            executable_path=program, args=OFFLINE, chromium_sandbox=os.geteuid() != 0
        )


@pytest.fixture
def open_report(browser, tmp_path):
    """Opens a result's report. The test fails if the page logs an error or fetches anything."""
    page = browser.new_page(viewport={"width": 1366, "height": 800}, offline=True)
    path, problems = tmp_path / "report.html", []
    page.on("console", lambda message: problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(error))
    page.on("request", lambda each: each.url.startswith(path.as_uri()) or problems.append(each))

    def open_report(result, address=""):
        write_report(result, path)
        page.goto(path.as_uri() + address)
        page.wait_for_selector("#board path" if result.games else "#games")
        return page

    yield open_report
    page.close()
    assert problems == []
