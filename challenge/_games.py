"""The table of games. A new game adds its folder and one line here."""

from challenge._core.game import Game
from challenge.hex import _game as hex_game
from challenge.othello import _game as othello

GAMES: dict[str, Game] = {game.name: game for game in (othello.GAME, hex_game.GAME)}
