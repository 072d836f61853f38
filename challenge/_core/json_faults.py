"""Why the json module refused a text, in words for a file's owner."""

import json


def json_fault(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return "the JSON is nested too deeply"
    if isinstance(error, json.JSONDecodeError):
        return f"not valid JSON: {error}"
    # This has no class of its own, and a `parse_int` that caught it would slow every number.
    if "set_int_max_str_digits" in str(error):
        return "a number has thousands of digits"
    return str(error)
