import io

from challenge._core.levels import Level
from challenge._games import GAMES
from challenge._gtp import Server, serve
from challenge._opponent import Opponent


class Controller:
    def __init__(self, name, size=None, **options):
        self.server = Server(Opponent(GAMES[name], Level(nodes=20)), size, **options)

    def raw(self, data):
        output = io.BytesIO()
        serve(self.server.commands, io.BytesIO(data), output)
        return output.getvalue().decode()

    def __call__(self, line):
        return self.raw(line.encode()).rstrip()

    def play(self, names):
        for ply, name in enumerate(names.split()):
            assert name == "-" or self(f"play {'bw'[ply % 2]} {name}") == "="

    @property
    def board(self):
        return self.server.board
