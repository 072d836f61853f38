/* A first Othello entry: it keeps the board, and plays its first legal move. */
#include "challenge.h"

enum { EMPTY, BLACK, WHITE };

typedef struct {
  char at[66][66]; /* counted from 1, so that every run ends at an empty border */
} State;

/* Puts a disc there and turns what it encloses. False, with no change, if that is nothing. */
static Boolean play(State *state, long row, long col, char side) {
  if (state->at[row][col] != EMPTY) return false;
  for (long down = -1; down <= 1; down++)
    for (long right = -1; right <= 1; right++) {
      long steps = 1;
      while (state->at[row + steps * down][col + steps * right] == BLACK + WHITE - side) steps++;
      if (steps > 1 && state->at[row + steps * down][col + steps * right] == side)
        while (steps--) state->at[row + steps * down][col + steps * right] = side;
    }
  return state->at[row][col] == side;
}

Boolean Othello(long boardSize, long oppRow, long oppCol, long *moveRow, long *moveCol,
                void *privStorage, long storageSize, Boolean newGame, Boolean playBlack) {
  State *state = privStorage; /* all zero on the first call, and kept between calls */
  long half = boardSize / 2;

  if (newGame) {
    state->at[half][half] = state->at[half + 1][half + 1] = WHITE;
    state->at[half][half + 1] = state->at[half + 1][half] = BLACK;
  }
  if (oppRow >= 0 && !play(state, oppRow + 1, oppCol + 1, playBlack ? WHITE : BLACK)) return false;
  for (*moveRow = 0; *moveRow < boardSize; ++*moveRow)
    for (*moveCol = 0; *moveCol < boardSize; ++*moveCol)
      if (play(state, *moveRow + 1, *moveCol + 1, playBlack ? BLACK : WHITE)) return true;
  *moveRow = *moveCol = -1;
  return true;
}
