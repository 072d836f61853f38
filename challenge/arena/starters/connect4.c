/* A first Connect Four entry: it drops its disc as near the middle as there is room. */
#include <stdlib.h>

#include "challenge.h"

typedef struct {
  unsigned char height[64];
} State;

Boolean ConnectFour(long numCols, long numRows, long numToWin, long oppCol, long *moveCol,
                    void *privStorage, long storageSize, Boolean newGame, Boolean playFirst) {
  State *state = privStorage; /* all zero on the first call, and kept between calls */
  long nearest = numCols;

  if (oppCol >= 0) state->height[oppCol]++;
  for (long col = 0; col < numCols; col++)
    if (state->height[col] < numRows && labs(col - numCols / 2) < nearest) {
      nearest = labs(col - numCols / 2);
      *moveCol = col;
    }
  state->height[*moveCol]++;
  return true;
}
