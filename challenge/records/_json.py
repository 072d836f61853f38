"""The values of a JSON file one by one, whether they stand in an array or each on its own."""

import json
import re
from collections.abc import Iterator
from typing import Any

from challenge.records._record import has_moves
from challenge.records._source import Source, Window
from challenge.records._text import below_title

_VALUE = re.compile(r"(?m)^[^\S\n]*(?:#|//|```).*|([^\s,\]])")
# An array of objects or of whole boards. Any other is a value itself.
_ARRAY = re.compile(r"\[\s*(?=\{|\[(?:[^\[\],]{1,20},){41})")


def first_text(source: Source) -> str:
    """The start of the text below any title."""
    lines = source.head.split("\n")
    return "\n".join(line for _, line in below_title(lines, _is_data)).lstrip()


def values(source: Source) -> Iterator[tuple[int, Any] | ValueError]:
    """Each with the line on which it starts."""
    start = first_text(source)
    blocks = source.blocks()
    if '"' not in start:
        # As Python prints a dict.
        blocks = (block.replace("'", '"') for block in blocks)
    window, decoder = Window(blocks), json.JSONDecoder()
    window.extend()
    window.advance(len(source.head) - len(start))
    while match := window.search(_VALUE):
        array = _ARRAY.match(window.text, match.start())
        window.advance(array.end() if array else match.start() if match[1] else match.end())
        if match[1] and not array:
            yield _next_value(window, decoder)


def _is_data(line: str) -> bool:
    """SGF is no title, whatever its comments quote."""
    return line[:1] == "[" or "(;" in line or bool(has_moves(line))


def _next_value(window: Window, decoder: json.JSONDecoder) -> tuple[int, Any] | ValueError:
    line = window.line
    while True:
        try:
            value, end = decoder.raw_decode(window.text, window.position)
        except json.JSONDecodeError as error:
            if window.text.find("\n", error.pos) < 0 and window.extend():
                continue
            cause = error.msg.removesuffix(" at").removesuffix(" starting")
        except (ValueError, RecursionError):
            cause = "it is nested too deeply, or has too long a number"
        else:
            window.advance(end)
            return line, value
        # Only a value at the very start of a line cannot be a part of this one.
        window.advance(window.position + 1)
        following = window.search(re.compile(r"\n(?=[{\[])"))
        window.advance(following.end() if following else len(window.text))
        return ValueError(f"line {line}: the JSON is cut short or damaged: {cause}")


def member(value: Any, name: str, kind: type[Any]) -> Any:
    """An object's member of this type, or the type's empty value if there is none."""
    found = value.get(name) if isinstance(value, dict) else None
    if found is not None and type(found) is not kind:
        word = {dict: "an object", list: "an array", str: "a string", int: "a whole number"}[kind]
        raise ValueError(f'"{name}" must be {word}, not {json.dumps(found):.40}')
    return kind() if found is None else found
