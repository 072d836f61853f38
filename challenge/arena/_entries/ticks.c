/* The clock behind TickCount(): a cached reading of CPU time, which a one-shot timer invalidates.
 *
 * On a Macintosh the tick count was a word in low memory, so entries read it in their inner loops.
 * A CPU clock costs a system call. But a thread's CPU time cannot outrun the wall clock, so a
 * reading stays right for at least as long as the next tick is away. Until then challenge.h reads
 * `challenge_ticks`. An entry that seldom asks gets no timer, and so no signal. */
#define _GNU_SOURCE
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>

#define STALE (~0UL)

enum {
  OFTEN_NS = 100000,      /* two readings as close as this start the timer */
  SHORTEST_NS = 250000,   /* a timer costs some 10 microseconds, so faster ticks come in steps */
  LONGEST_NS = 100000000,
};

volatile unsigned long challenge_ticks = STALE;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static double tick_ns;
static long long last_reading = -OFTEN_NS;

#ifdef __linux__
static timer_t timer;
static int has_timer;

static void expire(int number) {
  (void)number;
  challenge_ticks = STALE;
}

/* A child of fork has a clock of its own, and no timer. */
static void start_afresh(void) {
  pthread_mutex_init(&lock, NULL);
  challenge_ticks = STALE;
  has_timer = 0;
}

static void cache(unsigned long ticks, double nanoseconds) {
  /* Programs have little use for SIGURG, and gdb passes it on in silence. */
  struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGURG};
  struct sigaction action = {.sa_handler = expire, .sa_flags = SA_RESTART};
  sigset_t blocked;
  pthread_sigmask(SIG_BLOCK, NULL, &blocked);
  if (sigismember(&blocked, SIGURG)) return;
  if (!has_timer) {
    if (sigaction(SIGURG, &action, NULL) || timer_create(CLOCK_MONOTONIC, &event, &timer)) return;
    pthread_atfork(NULL, NULL, start_afresh);
    has_timer = 1;
  }
  if (nanoseconds < SHORTEST_NS) nanoseconds = SHORTEST_NS;
  if (nanoseconds > LONGEST_NS) nanoseconds = LONGEST_NS;
  struct itimerspec once = {.it_value.tv_nsec = (long)nanoseconds};
  challenge_ticks = ticks; /* first, so that the signal cannot come too soon */
  if (timer_settime(timer, 0, &once, NULL)) challenge_ticks = STALE;
}
#else
#define cache(ticks, nanoseconds)
#endif

unsigned long challenge_tick_count(void) {
  unsigned long cached = challenge_ticks;
  struct timespec time;
  if (cached != STALE) return cached;

  pthread_mutex_lock(&lock);
  if (!tick_ns) {
    const char *rate = getenv("CHALLENGE_TICK_RATE");
    tick_ns = 1e9 / 60 / (rate ? atof(rate) : 1);
  }
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
  long long now = time.tv_sec * 1000000000LL + time.tv_nsec, ticks = (long long)(now / tick_ns);
  if (now - last_reading < OFTEN_NS) cache((unsigned long)ticks, (ticks + 1) * tick_ns - now);
  last_reading = now;
  pthread_mutex_unlock(&lock);
  return (unsigned long)ticks;
}
