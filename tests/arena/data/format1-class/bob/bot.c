Boolean Hex(long boardSize, long oppRow, long oppCol, long *moveRow, long *moveCol,
            void *privStorage, Boolean newGame, Boolean playFirst) {
  char *taken = (char *)privStorage;
  long cell = boardSize * boardSize - 1;
  if (oppRow >= 0) taken[oppRow * boardSize + oppCol] = 1;
  while (taken[cell]) cell--;
  taken[cell] = 1;
  *moveRow = cell / boardSize;
  *moveCol = cell % boardSize;
  return 1;
}
