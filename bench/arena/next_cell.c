/* A Hex entry that does next to nothing, so that a game's time is the referee's. It takes the
 * cells in reading order, which against itself fills the board. */

typedef struct {
  long next;
  Boolean taken[64 * 64];
} State;

Boolean Hex(long boardSize, long oppRow, long oppCol, long *moveRow, long *moveCol,
            void *privStorage, Boolean newGame, Boolean playFirst) {
  State *state = privStorage;
  if (oppRow >= 0) state->taken[oppRow * boardSize + oppCol] = true;
  while (state->taken[state->next]) state->next++;
  *moveRow = state->next / boardSize;
  *moveCol = state->next++ % boardSize;
  return true;
}
