"""Komi, handicap and the rule sets of Go records. A board's komi is all that White is given."""

import re
from dataclasses import dataclass
from decimal import Decimal

from challenge._core.board.protocol import BaseBoard
from challenge._core.types import Side

HANDICAP_KOMI = 0.5


@dataclass(frozen=True)
class Rules:
    names: str
    """A pattern for what SGF's RU calls them."""
    by_territory: bool = False
    """Whether territory and prisoners count, rather than area."""
    free_stones: int | None = None
    """White gets a point for each handicap stone beyond so many. None: for none of them."""
    all_alive: bool = False
    """Whether dead stones must be captured, rather than taken off by agreement."""

    def compensation(self, handicap: int) -> int:
        return 0 if self.free_stones is None or handicap < 2 else handicap - self.free_stones


UNSTATED = Rules("")
_RULES = (
    Rules(r"chin|cn\b|中[国國]", free_stones=0),
    Rules(r"[ab]ga\b|french", free_stones=1),
    Rules(r"japan|korea|jpn?\b|kr\b|日本|한국", by_territory=True),
    Rules(r"nz\b|new.?zealand|goe\b|ing\b"),
    Rules(r"tromp", all_alive=True),
)

_FOX_KOMIS = (275, 325, 375, 550, 650, 700, 750)
_STONES = "s"
_WORDS = {"又3/4": ".75", "又1/4": ".25", "半": ".5", "반": ".5", "½": ".5", "子": _STONES}
_WORDS |= dict.fromkeys(["黒", "黑", "贴", "貼", "コミ", "덤", "目", "집"], "")
_LEGACY_ENCODINGS = ("cp932", "gbk", "big5", "cp949")


def rules_named(name: str) -> Rules:
    return next((rules for rules in _RULES if re.match(rules.names, name, re.I)), UNSTATED)


def handicap_of(start: BaseBoard) -> int:
    """The number of Black's stones, if this start is a handicap."""
    black, white = map(start.cells, Side)
    return len(black) if len(black) > 1 and not white and start.turn == Side.SECOND else 0


def add_points(komi: float, points: int) -> Decimal:
    """In decimal, so that a komi such as 0.1 reads back the same."""
    return (Decimal(repr(komi)) + points).normalize()


def parse_komi(text: str, application: str) -> float | None:
    """In points, however the program that wrote it counts. None if any of it is not understood."""
    if not text.isascii():
        text = _without_words(text)
    match = re.fullmatch(
        rf"([-+]?(?:[0-9]*[.,])?[0-9]+)[.\s]*(?:({_STONES})|points?|pts?|moku)?", text, re.I
    )
    if not match:
        return None
    komi = float(match[1].replace(",", "."))
    if application.startswith("challenge:"):
        return komi
    # Fox counts in hundredths.
    if komi in _FOX_KOMIS or ("foxwq" in application and abs(komi) >= 25):
        komi /= 100
    # Chinese records count in stones, which are two points each.
    return 2 * komi if match[2] or (komi % 0.5 == 0.25 and 2 < komi < 5) else komi


def _without_words(text: str) -> str:
    """6目半 is 6.5. A file with no CA has been read as Latin-1, so the words' bytes count too."""
    meanings = dict(_WORDS)
    for word, meaning in _WORDS.items():
        for encoding in _LEGACY_ENCODINGS:
            if b"?" not in (spelling := word.encode(encoding, "replace")):
                meanings[spelling.decode("latin-1")] = meaning
    words = "|".join(map(re.escape, sorted(meanings, key=len, reverse=True)))
    return re.sub(words, lambda match: meanings[match[0]], text).strip()
