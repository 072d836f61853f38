/* Hex up to 7x7 by plain minimax with a transposition table. A cell is bit 8 * row + col. */
#include <stdint.h>

enum { TABLE_BITS = 20 };

static struct {
  uint64_t stones[2];
  int size, turn, wins;
} table[1 << TABLE_BITS];

static int size;
static uint64_t board, edges[2][2];

static int joins(uint64_t stones, int side) {
  uint64_t reached = stones & edges[side][0], before = 0;
  while (reached != before) {
    before = reached;
    reached |= stones & (before << 1 | before >> 1 | before << 7 | before >> 7 | before << 8 |
                         before >> 8);
  }
  return (reached & edges[side][1]) != 0;
}

static int search(uint64_t own, uint64_t other, int turn) {
  uint64_t empty = board & ~(own | other);
  uint64_t slot = (own * 0x9E3779B97F4A7C15 + other * 0xBF58476D1CE4E5B9) >> (64 - TABLE_BITS);
  int wins = 0;
  if (joins(other, !turn)) return 0;
  if (table[slot].stones[0] == own && table[slot].stones[1] == other && table[slot].size == size &&
      table[slot].turn == turn)
    return table[slot].wins;
  /* Only a move that ends the game, or stops one that would, is ever forced. */
  for (uint64_t rest = empty; rest; rest &= rest - 1)
    if (joins(own | (rest & -rest), turn)) return 1;
  for (uint64_t rest = empty; rest; rest &= rest - 1)
    if (joins(other | (rest & -rest), !turn)) {
      empty = rest & -rest;
      break;
    }
  for (; empty && !wins; empty &= empty - 1) wins = !search(other, own | (empty & -empty), !turn);
  table[slot].stones[0] = own, table[slot].stones[1] = other;
  table[slot].size = size, table[slot].turn = turn, table[slot].wins = wins;
  return wins;
}

int mover_wins(int side_length, uint64_t v, uint64_t h, int turn) {
  size = side_length;
  edges[0][0] = ((uint64_t)1 << size) - 1;
  edges[0][1] = edges[0][0] << 8 * (size - 1);
  edges[1][0] = 0x0101010101010101 >> 8 * (8 - size);
  edges[1][1] = edges[1][0] << (size - 1);
  board = edges[0][0] * edges[1][0];
  return turn ? search(h, v, 1) : search(v, h, 0);
}
