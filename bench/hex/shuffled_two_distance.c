/* The sparring entry, breaking its ties differently in each game, so that games are distinct. */
#include <stdlib.h>

#define Hex TwoDistanceHex
#include "../sparring/hex_two_distance.c"
#undef Hex

Boolean Hex(long boardSize, long oppRow, long oppCol, long *moveRow, long *moveCol,
            void *privStorage, Boolean newGame, Boolean playFirst) {
  if (newGame) ((State *)privStorage)->random = rand();
  return TwoDistanceHex(boardSize, oppRow, oppCol, moveRow, moveCol, privStorage, newGame,
                        playFirst);
}
