"""A Hex engine for tests, which takes the first empty cell.

Each argument is COMMAND=RESPONSE, to answer that command differently, or log=FILE.
"""

import itertools
import os
import sys
from string import ascii_lowercase

quirks = dict(argument.split("=", 1) for argument in sys.argv[1:])
columns = [*ascii_lowercase, *map("".join, itertools.product("ab", ascii_lowercase))]
empty = []

print("===== a banner =====")
for line in sys.stdin:
    command, *words = line.split()
    if "log" in quirks:
        with open(quirks["log"], "a") as log:  # noqa: PTH123
            log.write(line)
    response = quirks.get(line.strip(), quirks.get(command))
    if response == "abort":
        print("the engine's last words", file=sys.stderr, flush=True)
        os.abort()
    if response is None:
        response = "= "
        if command == "boardsize":
            size = int(words[0])
            empty = [f"{column}{row + 1}" for row in range(size) for column in columns[:size]]
        elif command == "play":
            empty.remove(words[1])
        elif command == "genmove":
            response += empty.pop(0).upper()
    print(f"{response}\r\n\r", flush=True)
    if command == "quit":
        break
