"""Chromium and Firefox behind one small interface, with real keys and clicks and no network."""

import base64
import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

import pytest

DESKTOP, PHONE = (1366, 800), (360, 700)


def until(condition, seconds=60):
    """Its first true value. The limit is only there to end a test that has failed."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.03)
    return value


class Browser:
    """A subclass has goto, evaluate, press, point, resize, screenshot, saved_by and problems."""

    def each(self, selector, expression):
        """The expression's value for each element, which it knows as `node`."""
        nodes = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.evaluate(f"{nodes}.map((node) => {expression})")

    def one(self, selector, expression):
        return self.each(selector, expression)[0]

    def texts(self, selector):
        return self.each(selector, "node.textContent")

    def text(self, selector):
        return self.texts(selector)[0]

    def is_shown(self, selector):
        return any(self.each(selector, "node.checkVisibility()"))

    def boxes(self, selector):
        """Of those that are shown, in the window."""
        box = "node.checkVisibility() && node.getBoundingClientRect().toJSON()"
        return list(filter(None, self.each(selector, box)))

    def box(self, selector):
        return self.boxes(selector)[0]

    def click(self, selector):
        self.one(selector, "node.scrollIntoView({block: 'nearest', inline: 'nearest'})")
        self.point(*centre(self.box(selector)), click=True)

    def choose(self, selector, value):
        """As from the list's own window, which no driver reaches. The list keeps the focus."""
        change = "node.dispatchEvent(new Event('change', {bubbles: true}))"
        self.one(selector, f"(node.focus(), node.value = {json.dumps(value)}, {change})")


def centre(box):
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def _installed(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"needs {names[0]}")


class Chromium(Browser):
    """Driven by Playwright."""

    OFFLINE = (
        *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
        *("--disable-background-networking", "--disable-component-update"),
    )

    @classmethod
    @contextmanager
    def started(cls, folder):
        api = pytest.importorskip("playwright.sync_api")
        program = _installed("chromium", "chromium-browser")
        with api.sync_playwright() as playwright:
            # Chromium refuses to sandbox itself as root.
            browser = playwright.chromium.launch(
                executable_path=program, args=cls.OFFLINE, chromium_sandbox=os.geteuid() != 0
            )
            yield cls(browser.new_page(offline=True))

    def __init__(self, page):
        self._page, self._problems = page, []
        self.goto, self.evaluate, self.press = page.goto, page.evaluate, page.keyboard.press
        self.screenshot = page.screenshot
        page.on("console", lambda message: self._problems.append(message.text))
        page.on("pageerror", lambda error: self._problems.append(error))
        page.on("request", lambda each: each.is_navigation_request() or self._problems.append(each))

    def point(self, x, y, *, click=False):
        (self._page.mouse.click if click else self._page.mouse.move)(x, y)

    def resize(self, width, height):
        self._page.set_viewport_size({"width": width, "height": height})

    def saved_by(self, selector):
        """The name and the bytes of the file that a click saves."""
        with self._page.expect_download() as download:
            self.click(selector)
        return download.value.suggested_filename, download.value.path().read_bytes()

    def problems(self):
        """What pages have logged, thrown or fetched since the last call."""
        self.evaluate("0")  # Lets the last events arrive.
        found, self._problems = self._problems, []
        return found


class Firefox(Browser):
    """Driven by Marionette, as Playwright needs a Firefox of its own.

    A message is its length, a colon and JSON; the commands are WebDriver's.
    """

    PREFERENCES = (
        ("marionette.port", 0),
        ("network.dns.disabled", True),
        ("network.proxy.type", 0),
        ("browser.download.folderList", 2),
        ("browser.download.alwaysOpenPanel", False),
        ("toolkit.legacyUserProfileCustomizations.stylesheets", True),
        ("focusmanager.testmode", True),
        # Work that the tests have no use for.
        ("dom.ipc.processPrelaunch.enabled", False),
        ("browser.newtabpage.enabled", False),
        ("layout.frame_rate", 10),
    )
    KEYS = (
        *(("Tab", "\ue004"), ("Enter", "\ue007"), ("Shift", "\ue008"), ("Space", " ")),
        *(("End", "\ue010"), ("Home", "\ue011"), ("ArrowLeft", "\ue012")),
        *(("ArrowRight", "\ue014"), ("ArrowDown", "\ue015")),
    )

    @classmethod
    @contextmanager
    def started(cls, folder):
        program = _installed("firefox-esr", "firefox")
        for name in ("chrome", "downloads"):
            (folder / name).mkdir()
        # Or else the window could not be as narrow as a phone.
        (folder / "chrome/userChrome.css").write_text(
            ":root { min-width: 0 !important } #navigator-toolbox { display: none }"
        )
        preferences = *cls.PREFERENCES, ("browser.download.dir", str(folder / "downloads"))
        (folder / "user.js").write_text(
            "".join(f"user_pref({json.dumps(each)[1:-1]});\n" for each in preferences)
        )
        command = program, "--headless", "--marionette", "--no-remote", "--profile", folder
        environment = os.environ | {"HOME": str(folder), "MOZ_CRASHREPORTER_DISABLE": "1"}
        port = folder / "MarionetteActivePort"
        with (
            (folder / "log").open("w") as log,
            subprocess.Popen(command, env=environment, stdout=log, stderr=log) as process,
        ):
            try:
                number = int(until(lambda: port.exists() and port.read_text(), 180))
                with socket.create_connection(("127.0.0.1", number), 180) as connection:
                    yield cls(connection.makefile("rwb"), folder)
            finally:
                process.kill()

    def __init__(self, stream, folder):
        self._stream, self._folder, self._logged = stream, folder, 0
        self._receive()
        self._call("NewSession")

    def _receive(self):
        length = b""
        while (letter := self._stream.read(1)).isdigit():
            length += letter
        return json.loads(self._stream.read(int(length)))

    def _call(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%b" % (len(message), message))
        self._stream.flush()
        _, _, error, answer = self._receive()
        assert not error, error
        return (answer or {}).get("value")

    def _act(self, kind, actions):
        self._call("PerformActions", actions=[{"type": kind, "id": kind, "actions": actions}])

    def goto(self, url):
        self._call("Navigate", url=url)

    def evaluate(self, expression):
        return self._call("ExecuteScript", script=f"return {expression}", args=[])

    def press(self, keys):
        values = [dict(self.KEYS).get(key, key) for key in keys.split("+")]
        downs = [{"type": "keyDown", "value": value} for value in values]
        self._act("key", downs + [each | {"type": "keyUp"} for each in reversed(downs)])

    def point(self, x, y, *, click=False):
        button = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._act("pointer", [{"type": "pointerMove", "x": int(x), "y": int(y)}, *button * click])

    def resize(self, width, height):
        border = self.evaluate("[outerWidth - innerWidth, outerHeight - innerHeight]")
        self._call("SetWindowRect", width=width + border[0], height=height + border[1])
        until(lambda: self.evaluate("[innerWidth, innerHeight]") == [width, height])

    def screenshot(self, *, full_page=False):
        return base64.b64decode(self._call("TakeScreenshot", full=full_page))

    def saved_by(self, selector):
        def whole():
            # An empty file holds the name while a .part file is written.
            files = list((self._folder / "downloads").iterdir())
            return len(files) == 1 and files[0].suffix != ".part" and files[0].stat().st_size

        self.click(selector)
        until(whole)
        (file,) = (self._folder / "downloads").iterdir()
        saved = file.name, file.read_bytes()
        file.unlink()
        return saved

    def problems(self):
        """What pages have thrown since the last call."""
        lines = (self._folder / "log").read_text(errors="replace").splitlines()
        new, self._logged = lines[self._logged :], len(lines)
        return [line for line in new if line.startswith("JavaScript error: file:")]


BROWSERS = Chromium, Firefox
