"""One self-contained HTML file round a page's own parts, with the board and its replay built in."""

import base64
import hashlib
from html import escape
from importlib.resources import files
from string import Template

from challenge.arena._report.replay import compact_json


def asset(name: str) -> str:
    """The text of a file in this folder."""
    return (files("challenge.arena._report") / name).read_text("utf-8")


def html_document(*, title: str, body: str, data: object, style: str, script: str) -> str:
    """The script runs after board.js and replay.js, in their scope, and has the data as `data`.

    Nothing else may run or load, and `style` attributes are ignored.
    """
    style = "\n".join([asset("document.css"), asset("replay.css"), style])
    prelude = 'const data = JSON.parse(document.getElementById("data").textContent);\n'
    script = "\n".join([asset("board.js"), asset("replay.js"), prelude, script])
    return Template(asset("document.html")).substitute(
        title=escape(title),
        body=body,
        replay=asset("replay.html"),
        # With no "<" in it, nothing in the data can end its element.
        data=compact_json(data).replace("<", "\\u003c"),
        style=style,
        style_hash=_hash(style),
        script=script,
        script_hash=_hash(script),
    )


def _hash(source: str) -> str:
    """The page's security policy allows its own script and style by these, and nothing else."""
    return "sha256-" + base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
