"""The conversation: show the board, ask, and answer."""

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from rich.console import Console

from challenge._core.analysis.drawing import score_text, value_text
from challenge._core.board.protocol import BaseBoard
from challenge._core.messages import errors_from, excerpt, why_illegal
from challenge._core.types import PASS, AnyMove, Side
from challenge._opponent import Opponent
from challenge._play.loaded import ENGINE, PERSON, LoadedGame
from challenge._play.painting import paint
from challenge.records._files import file_text, format_for
from challenge.records._outcome import describe
from challenge.records._record import SWAP, Header, has_swap_rule
from challenge.records._text import write_text

_HELP = """\
undo         take back your last move, and the reply
redo         play them again
hint         ask what the engine would play, and what that is worth
moves        list the legal moves
board        show the board again
level NAME   {levels}
save [FILE]  write the game; `challenge play GAME --load FILE` goes on with it
resign       give up
quit         leave"""
_ENGINE_RESIGNS = "The engine resigns. You win!"

_ALIASES = {word[0]: word for word in ("undo", "redo", "hint", "save", "quit")}
_ALIASES |= {"exit": "quit", "?": "help"}


class Match:
    def __init__(
        self,
        board: BaseBoard,
        person: Side,
        level: str,
        opponent: Opponent,
        autosave: str | None,
        loaded: LoadedGame | None = None,
    ) -> None:
        self.board, self.person, self.level, self.opponent = board, person, level, opponent
        self.game, self.example = opponent.game, opponent.game.notation.example
        self.autosave = self.path = autosave
        self.loaded, self.saved_moves = loaded, board.moves
        self.resigned: Side | None = None
        # What each undo has left: the board, and who had resigned.
        self.undone: list[tuple[BaseBoard, Side | None]] = []
        self.console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
        self.commands: dict[str, Callable[[], None]] = {
            "undo": self.undo,
            "redo": self.redo,
            "hint": self.hint,
            "moves": lambda: self.say(self._names(self.board.legal_moves()) or "The game is over."),
            "board": self.draw,
            "resign": self.resign,
            "help": self.help,
        }

    def run(self) -> None:
        """Play until the person leaves, or the input ends."""
        if sys.stdin.isatty():
            with suppress(ImportError):
                import readline  # noqa: F401  (gives input() editing and history)
        if self.autosave:
            self._write(self.autosave, self._text(self.autosave))
        aim = self.game.style.goals[self.person]
        self.say(f"You are {self.game.side_label(self.person)}{': ' + aim if aim else ''}.")
        self.say(f"The level is {self.level}. Type a move such as {self.example}, or help.")
        try:
            self._advance()
            while self._execute(
                self._ask("Your move: " if self._goes_on else "undo, save or quit: ")
            ):
                pass
        except EOFError:
            self.say("")
        except KeyboardInterrupt:
            self.say("")
            raise
        finally:
            if self.board.moves and self.board.moves != self.saved_moves:
                self.say(f"The moves were: {self._names(self.board.moves)}")

    def say(self, text: str) -> None:
        encoding = self.console.encoding
        self.console.print(text.encode(encoding, "replace").decode(encoding))

    def _ask(self, prompt: str) -> str:
        try:
            return input(prompt).strip()
        except UnicodeDecodeError:
            return "?"

    def _agrees(self, question: str) -> bool:
        return self._ask(f"{question} (y/n) ").lower() in ("y", "yes")

    def _names(self, moves: list[AnyMove]) -> str:
        return " ".join(self.game.notation.format_move(move, self.board.size) for move in moves)

    @property
    def _goes_on(self) -> bool:
        return self.resigned is None and not self.board.is_over()

    def _execute(self, line: str) -> bool:
        """Carry out one line. False means leave."""
        word, _, rest = line.partition(" ")
        word, rest = _ALIASES.get(word.lower(), word.lower()), rest.strip()
        # "h 4" is a move, not a call for a hint.
        if line[1:].strip().isdigit():
            word = ""
        try:
            if word == "quit":
                return False
            if word == "save":
                self.save(rest)
            elif word == "level":
                self.set_level(rest)
            elif word in self.commands:
                self.commands[word]()
            elif line:
                self.move(line)
        except ValueError as error:
            self.say(f"Sorry: {error}.")
        return True

    def move(self, text: str) -> None:
        self._require_play()
        if not any(map(str.isdigit, text)) and text.lower() not in self._words:
            raise ValueError(
                f"{excerpt(text)!r} is neither a move such as {self.example} nor a command (help)"
            )
        move = self.game.notation.parse_move(text, self.board.size)
        try:
            self.board.push(move)
        except ValueError as error:
            raise ValueError(f"{self._names([move])} is illegal: {why_illegal(error)}") from None
        self.undone.clear()
        self._advance()

    @property
    def _words(self) -> tuple[str, ...]:
        """The moves that have no digit."""
        return ("pass", "swap", "swap-pieces") if self.game.conventions.swaps else ("pass",)

    def _require_play(self) -> None:
        if not self._goes_on:
            raise ValueError("the game is over")

    def _advance(self) -> None:
        """Play the engine's moves and all forced passes, then show where that has led."""
        board, news = self.board, []
        choose = partial(self.opponent.choose, level=self.game.levels[self.level])
        while self._goes_on:
            self._autosave()
            if board.legal_moves() == [PASS]:
                who = "You have" if board.turn == self.person else "The engine has"
                news.append(f"{who} no move, and must pass.")
                board.push(PASS)
            elif board.turn == self.person:
                break
            elif (move := self.opponent.courteously(board, choose)) is None:
                self.resigned = board.turn
            else:
                board.push(move)
                news.append(f"The engine {self._last_deed()}.")
        if self._goes_on and SWAP in board.legal_moves():
            news.append("You may type swap, to take that stone as yours in its mirror image.")
        self._autosave()
        self.draw(*news)

    def _last_deed(self) -> str:
        move = self.board.moves[-1]
        if move == SWAP:
            return f"swaps: your stone is now its own, on {self._names([self.board._last_cell()])}"
        return "passes" if move == PASS else f"plays {self._names([move])}"

    def draw(self, *news: str) -> None:
        self.say("")
        console = self.console
        if console.color_system and not console.no_color and console.encoding.startswith("utf"):
            console.print(paint(self.board, console.width, with_moves=self._goes_on))
        else:
            self.say(str(self.board))
        if self.resigned is None:
            status = describe(self.board, self._header())
        else:
            status = "You resigned." if self.resigned == self.person else _ENGINE_RESIGNS
        if status.startswith(f"{self.game.side_label(self.person)} wins"):
            status += " You win!"
        self.say("\n".join([*news, status]))

    def undo(self) -> None:
        left = self.board.copy(), self.resigned
        if self.resigned != self.person:
            board = self.board.copy()
            while True:
                if not board.moves:
                    raise ValueError("you have no move to take back")
                board.pop()
                if board.turn == self.person and board.legal_moves() not in ([], [PASS]):
                    break
            self.board = board
        self.resigned = None
        self.undone.append(left)
        self._advance()

    def redo(self) -> None:
        if not self.undone:
            raise ValueError("there is no undo to take back")
        self.board, self.resigned = self.undone.pop()
        self._advance()

    def help(self) -> None:
        self.say(f"{self.example:13}play there")
        if self.game.conventions.passes == "free":
            self.say("pass         two in a row end the game")
        if has_swap_rule(self.board):
            self.say("swap         as the second move, take over the first stone")
        self.say(_HELP.format(levels=", ".join(self.game.levels.table)))

    def hint(self) -> None:
        self._require_play()
        territory = self.game.territory
        board = territory.without_last_pass(self.board) if territory else self.board
        best = self.game.analyse(board, seed=self.opponent.seed).lines[0]
        value, score = value_text(best), score_text(best)
        if best.exact:
            worth = f"a proved {value}"
        else:
            worth = f"value {value}, so a {min(max((1 + best.value) / 2, 0.01), 0.99):.0%} chance"
        self.say(f"Hint: {self._names([best.move])} ({worth}{score and '; score ' + score})")

    def resign(self) -> None:
        self._require_play()
        self.resigned = self.person
        self.undone.clear()
        self._autosave()
        self.say("You resigned. The engine wins.")

    def set_level(self, name: str) -> None:
        self.level = self.game.levels.name_of(name) if name else self.level
        self.say(f"The level is {self.level}.")

    def save(self, name: str) -> None:
        path = name.strip("\"'") or self.path or f"{self.game.name}.sgf"
        if path.startswith("~/"):
            path = str(Path.home() / path[2:])
        try:
            text = self._text(path)
            if path != self.path and Path(path).is_file() and not self._agrees(f"Replace {path}?"):
                raise ValueError("the game is not saved")
            self._write(path, text)
        except OSError as error:
            raise ValueError(f"cannot write {path}: {error.strerror}") from None
        self.path = path
        self.say(f"Saved {'the position' if format_for(path) == 'obf' else 'the game'} in {path}.")

    def _autosave(self) -> None:
        if self.autosave:
            try:
                self._write(self.autosave, self._text(self.autosave))
            except OSError as error:
                self.say(f"Cannot write {self.autosave}: {error.strerror}. Use save FILE.")
                self.autosave = None

    def _header(self) -> Header:
        names = PERSON, f"{ENGINE} ({self.level})"
        result, rules = "", self.loaded.header.rules if self.loaded else None
        if self.resigned is not None:
            result = f"{'BW'[self.resigned.opponent]}+R"
        elif self.loaded and self.board.moves == self.loaded.moves:
            result = self.loaded.header.result
        return Header((names[self.person], names[self.person.opponent]), result, rules)

    def _text(self, path: str) -> str:
        """What to write to this file, if that is possible and loses nothing."""
        with errors_from(path):
            format = format_for(path)
            if self.loaded:
                self.loaded.check_replaceable(path, format)
            return file_text([(self.board, self._header())], format)

    def _write(self, path: str, text: str) -> None:
        write_text(path, text)
        if format_for(path) != "obf":
            self.saved_moves = self.board.moves
