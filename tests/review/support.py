from challenge._games import GAMES
from challenge.records._files import dumps
from challenge.records._header import NO_HEADER
from tests.support import random_position

SMALL = {"othello": 6, "hex": 4, "go": 5, "connect4": (5, 4)}
# Yellow lets Red have both ends of a row, and Red twice passes over a win.
OPEN_ROW = "(;GM[connect4]PB[Ann]PW[Ben];B[3];W[3];B[4];W[4];B[5];W[5];B[7];W[2];B[1];W[6])"
# Black has three columns of five. White's stone at A3 is dead, and would spoil them if it counted.
DEAD_STONE = "(;GM[1]SZ[5]KM[0.5]AB[ca:ce][bb][bd]AW[da:de][ac][eb][ed];B[];W[])"
SET_UP_LATER = "(;GM[1]SZ[5];B[aa];W[bb];B[cc];AE[aa]AW[ee]C[Moved.];B[dd];W[ab])"


def random_game(name, plies=200, seed=0):
    return random_position(GAMES[name].new_board(SMALL[name]), plies, seed)


def sgf_of(board):
    return dumps(board, "sgf", NO_HEADER)
