/* A first Go entry. It needs no rules: a point that has never had a stone repeats no position,
 * and another such point beside it is a liberty. When none is left, it passes. */
#include "challenge.h"

typedef struct {
  Boolean used[19][19];
} State;

Boolean Go(long boardSize, long oppRow, long oppCol, long *moveRow, long *moveCol,
           void *privStorage, long storageSize, Boolean newGame, Boolean playBlack) {
  State *state = privStorage; /* all zero on the first call, and kept between calls */

  if (oppRow >= 0) state->used[oppRow][oppCol] = true;
  for (long row = 0; row < boardSize; row++)
    for (long col = 1; col < boardSize; col++)
      if (!state->used[row][col] && !state->used[row][col - 1]) {
        state->used[row][col] = true;
        *moveRow = row;
        *moveCol = col;
        return true;
      }
  *moveRow = *moveCol = -1;
  return true;
}
