"""The ways in which a game can fail to be played out."""


class EntryError(ValueError):
    """An entry cannot take part: it is missing, does not compile or does not start.

    `failures` has the reason for each such entry of a contest, by the entry's name.
    """

    __module__ = "challenge.arena"

    def __init__(self, *args: object) -> None:
        super().__init__(*args)
        self.failures: dict[str, str] = {}


class Forfeit(Exception):
    """An entry loses the game. The message says what it did, and follows its name."""


class Crash(Forfeit):
    """An entry's process died of a signal."""


class Cancelled(Exception):
    """The tournament no longer wants this game."""


def out_of_time(limit: float) -> Forfeit:
    return Forfeit(f"ran out of time: it used over {limit:g} s")
