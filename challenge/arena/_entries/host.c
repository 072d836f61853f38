/* Runs a compiled entry for one game. _referee/players/hosted.py describes the
 * lines that it exchanges.
 *
 * As a program it loads a shared library; as a library it serves python_host.py for a Cython one.
 * CHALLENGE_FOLDER names a folder to run in, and CHALLENGE_CALLS a file of requests, for gdb.
 *
 *     | guard, read-only | privStorage | canary, to the end of the page | guard, read-only |
 *
 * A write to a guard faults at once, and the canary is checked after each call. Reading past the
 * storage stays harmless, as it was on a Macintosh. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>
#ifdef CHALLENGE_DEBUG
#include <sanitizer/asan_interface.h>
#endif
#ifdef __linux__
#include <sys/prctl.h>
#endif

enum { MAX_ARGUMENTS = 16, LINE_BYTES = 512, CANARY = 0xA5 };
enum { HUGE_PAGE = 2 << 20 };
enum { HIGH_DESCRIPTOR = 60 }; /* clear of the entry's, and within a new process's table of 64 */

typedef int (*Call)(const long *arguments, long *move, void *storage);

static int replies;
static unsigned char *storage;
static size_t storage_size, mapped_size, guard_size;

static void say(const char *text) {
  if (write(replies, text, strlen(text)) < 0) _exit(1);
}

static void give_up(const char *line) {
  say(line);
  _exit(0);
}

static void on_fault(int number, siginfo_t *fault, void *context) {
  size_t offset = (size_t)fault->si_addr - (size_t)storage;
  (void)context;
  if (offset < mapped_size + guard_size) give_up("overrun after\n");
  if (-offset <= guard_size) give_up("overrun before\n");
  signal(number, SIG_DFL);
  raise(number);
}

static size_t round_up(size_t number, size_t unit) { return (number + unit - 1) / unit * unit; }

/* Make the storage writable and resident, so that the entry does not pay for page faults. One huge
 * page costs half of what 256 small ones do, even though its end goes back to the guard. */
static int populate(size_t page) {
  size_t huge_size = round_up(mapped_size, HUGE_PAGE);
  if (mmap(storage, huge_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON | MAP_FIXED, -1, 0) ==
      MAP_FAILED)
    return 0;
#if defined MADV_HUGEPAGE && defined MADV_POPULATE_WRITE
  madvise(storage, huge_size, MADV_HUGEPAGE);
  madvise(storage, mapped_size, MADV_POPULATE_WRITE);
#endif
  for (size_t i = 0; i < mapped_size; i += page) ((volatile unsigned char *)storage)[i] = 0;
  return mprotect(storage + mapped_size, huge_size - mapped_size, PROT_READ) == 0;
}

static void map_storage(void) {
  size_t page = (size_t)sysconf(_SC_PAGESIZE);
  unsigned char *start = MAP_FAILED;
  mapped_size = round_up(storage_size, page);
  /* As wide as the address space allows, so that even a wild index lands in a guard. */
  for (guard_size = (size_t)1 << (sizeof(void *) == 4 ? 28 : 34); guard_size >= HUGE_PAGE;
       guard_size /= 2) {
    start = mmap(NULL, mapped_size + 2 * guard_size + HUGE_PAGE, PROT_READ,
                 MAP_PRIVATE | MAP_ANON | MAP_NORESERVE, -1, 0);
    if (start != MAP_FAILED) break;
  }
  storage = (unsigned char *)round_up((size_t)start + guard_size, HUGE_PAGE);
  if (storage_size > LONG_MAX || start == MAP_FAILED || !populate(page))
    give_up("fault has no room for its storage\n");
  memset(storage + storage_size, CANARY, mapped_size - storage_size);

#ifdef CHALLENGE_DEBUG
  /* Faults are left to the sanitizer, which names their line. */
  __asan_poison_memory_region(storage + storage_size, mapped_size - storage_size);
#else
  struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO};
  sigaction(SIGSEGV, &action, NULL);
  sigaction(SIGBUS, &action, NULL);
#endif
}

__attribute__((no_sanitize_address)) static void check_canary(void) {
  for (size_t i = storage_size; i < mapped_size; i++)
    if (storage[i] != CANARY) give_up("overrun after\n");
}

static long long thread_nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static int read_arguments(FILE *requests, long *arguments) {
  char line[LINE_BYTES], *next = line;
  if (!fgets(line, sizeof line, requests)) return 0;
  for (int i = 0; i < MAX_ARGUMENTS; i++) arguments[i] = strtol(next, &next, 10);
  return 1;
}

void challenge_serve(int request_stream, int reply_stream, Call call, size_t size, unsigned seed) {
  FILE *requests = fdopen(request_stream, "r");
  long arguments[MAX_ARGUMENTS];
  char line[LINE_BYTES];
  long long inside = 0;
  replies = reply_stream;
  storage_size = size;
  map_storage();
  srand(seed);
  srandom(seed);
  srand48(seed);
  long long ready = thread_nanoseconds();
  say("ready\n");
  while (read_arguments(requests, arguments)) {
    long move[2] = {LONG_MIN, LONG_MIN};
    int is_pair = arguments[0] == 2;
    long long called = thread_nanoseconds();
    int legal = call(arguments + 1, move, storage);
    long long returned = thread_nanoseconds();
    inside += returned - called;
    check_canary();
    if (legal && (move[0] == LONG_MIN || move[is_pair] == LONG_MIN))
      give_up("fault gave a malformed answer: it returned true without setting its move\n");
    snprintf(line, sizeof line, is_pair ? "move %lld %lld %d %ld %ld\n" : "move %lld %lld %d %ld\n",
             inside, returned - ready - inside, legal, move[0], move[1]);
    say(line);
  }
  _exit(0);
}

/* A ready library has no glue. Its prototype takes only integers and pointers, each of which is
 * passed in a word, and words beyond its last do no harm. */
static unsigned char (*prototype)(long, long, long, long, long, long, long, long, long, long);
static long move_index; /* of its first pointer */

static int call_prototype(const long *arguments, long *move, void *private_storage) {
  long words[MAX_ARGUMENTS], count = 0, move_length = arguments[-1];
  while (count < move_index) words[count++] = *arguments++;
  for (long i = 0; i < move_length; i++) words[count++] = (long)&move[i];
  words[count++] = (long)private_storage;
  while (count < MAX_ARGUMENTS) words[count++] = *arguments++;
  return prototype(words[0], words[1], words[2], words[3], words[4], words[5], words[6], words[7],
                   words[8], words[9]) != 0;
}

/* host LIBRARY STORAGE_SIZE SEED [FUNCTION MOVE_INDEX] */
static int host(int count, char **words) {
  const char *calls = getenv("CHALLENGE_CALLS"), *folder = getenv("CHALLENGE_FOLDER");
  if (count != 4 && count != 6) return 2;
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, SIGKILL); /* in case the supervisor is killed with the referee */
#endif
  /* The standard streams become the entry's: nothing to read, and both others to the log. */
  int requests = calls ? open(calls, O_RDONLY) : fcntl(0, F_DUPFD_CLOEXEC, HIGH_DESCRIPTOR);
  replies = fcntl(1, F_DUPFD_CLOEXEC, HIGH_DESCRIPTOR);
  dup2(open("/dev/null", O_RDONLY), 0);
  dup2(2, 1);
  setvbuf(stdout, NULL, _IONBF, 0); /* so that its last words survive a crash */
  if (folder && chdir(folder)) give_up("fault cannot enter its folder\n");

  void *library = dlopen(words[1], RTLD_NOW);
  if (!library) {
    fprintf(stderr, "%s\n", dlerror());
    give_up("fault cannot be linked\n");
  }
  Call call = call_prototype;
  if (count == 4) {
    call = (Call)dlsym(library, "challenge_call");
  } else if ((prototype = dlsym(library, words[4]))) {
    move_index = atol(words[5]);
  } else {
    dprintf(replies, "fault exports no function %s with C linkage\n", words[4]);
    _exit(0);
  }
  challenge_serve(requests, replies, call, strtoul(words[2], NULL, 10),
                  (unsigned)strtoul(words[3], NULL, 10));
  return 0;
}

int main(int count, char **words) {
#ifdef __linux__
  int challenge_fork_server(int (*)(int, char **));
  if (count == 1) return challenge_fork_server(host);
#endif
  return host(count, words);
}
