/* A first Hex entry: it builds a straight line down the middle, as best it can. */
#include <stdlib.h>

#include "challenge.h"

typedef struct {
  Boolean taken[64][64];
} State;

Boolean Hex(long boardSize, long oppRow, long oppCol, long *moveRow, long *moveCol,
            void *privStorage, Boolean newGame, Boolean playFirst) {
  State *state = privStorage; /* all zero on the first call, and kept between calls */
  long nearest = boardSize;

  if (oppRow >= 0) {
    if (state->taken[oppRow][oppCol]) return false;
    state->taken[oppRow][oppCol] = true;
  }
  for (long row = 0; row < boardSize; row++)
    for (long col = 0; col < boardSize; col++) {
      long distance = labs((playFirst ? col : row) - boardSize / 2);
      if (!state->taken[row][col] && distance < nearest) {
        nearest = distance;
        *moveRow = row;
        *moveCol = col;
      }
    }
  state->taken[*moveRow][*moveCol] = true;
  return true;
}
