/* What a Macintosh compiler of 1997 gave an entry without being asked.
 *
 * `challenge tournament` includes this ahead of every C and C++ entry. Include it yourself to
 * compile an entry on its own. An entry defines one of:
 *
 *   Boolean Othello(long boardSize, long oppRow, long oppCol, long *moveRow, long *moveCol,
 *                   void *privStorage, long storageSize, Boolean newGame, Boolean playBlack);
 *   Boolean Hex(long boardSize, long oppRow, long oppCol, long *moveRow, long *moveCol,
 *               void *privStorage, Boolean newGame, Boolean playFirst);
 *   Boolean Go(long boardSize, long oppRow, long oppCol, long *moveRow, long *moveCol,
 *              void *privStorage, long storageSize, Boolean newGame, Boolean playBlack);
 *   Boolean ConnectFour(long numCols, long numRows, long numToWin, long oppCol, long *moveCol,
 *                       void *privStorage, long storageSize, Boolean newGame, Boolean playFirst);
 *
 * Router Rules is no game, and its entries bring their own struct Rule:
 *
 *   long RouterRules(long allowedValues[], long numAllowedValues, long numBits,
 *                    Rule rulesArray[], long maxRules, void *privStorage, long storageSize);
 *
 * An entry that declares some of these names itself can turn a part off with its CHALLENGE_OWN_
 * macro. No system header is included, so every other name stays free. */
#ifndef CHALLENGE_H
#define CHALLENGE_H

#ifndef CHALLENGE_OWN_BOOLEAN
typedef unsigned char Boolean;
#endif

#if !defined(CHALLENGE_OWN_UPPER_TRUE) && !defined(TRUE)
#define TRUE 1
#define FALSE 0
#endif

#if !defined(CHALLENGE_OWN_LOWER_TRUE) && !defined(__cplusplus) && !defined(true)
#define true 1
#define false 0
#endif

#ifndef CHALLENGE_OWN_TICKS
#define CHALLENGE_QUOTE_(text) #text
#define CHALLENGE_QUOTE(text) CHALLENGE_QUOTE_(text)
/* The C library's clock(), in microseconds, under a name that no entry uses. */
extern unsigned long challenge_clock(void) __asm__(CHALLENGE_QUOTE(__USER_LABEL_PREFIX__) "clock");

#ifdef __ELF__
/* The referee's clock, from arena/_entries/ticks.c. They are null in any other program. */
#ifdef __cplusplus
extern "C" {
#endif
extern volatile unsigned long challenge_ticks __attribute__((weak, visibility("default")));
extern unsigned long challenge_tick_count(void) __attribute__((weak, visibility("default")));
#ifdef __cplusplus
}
#endif
#endif

/* Sixtieths of a second of the entry's CPU time, times the contest's tick rate. */
static __inline__ unsigned long TickCount(void) {
#ifdef __ELF__
  if (challenge_tick_count) {
    unsigned long challenge_cached = challenge_ticks;
    return ~challenge_cached ? challenge_cached : challenge_tick_count();
  }
#endif
  return (unsigned long)(challenge_clock() * 60ULL / 1000000);
}

static __inline__ unsigned long LMGetTicks(void) { return TickCount(); }
#endif

#endif
