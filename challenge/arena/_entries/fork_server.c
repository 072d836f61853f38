/* A fork server, as in AFL: the host without arguments forks a copy of itself for each game.
 *
 * That saves most of what a short game costs: an exec, the dynamic loader, and a supervisor in
 * Python. Each copy loads its entry anew. The server takes that supervisor's place, with the duties
 * and the protocol that _referee/processes/supervisor_main.py describes. It needs Linux. */
#ifdef __linux__
#define _GNU_SOURCE
#include <endian.h>
#include <errno.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { REFEREE = 0, STREAMS = 3, MAX_WORDS = 8 };

typedef int Main(int count, char **words);

/* The request's text, or null when the referee has gone. */
static char *receive_request(int *streams, size_t *length) {
  uint64_t word;
  union {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(STREAMS * sizeof(int))];
  } control;
  struct iovec part = {&word, sizeof word};
  struct msghdr message = {
      .msg_iov = &part, .msg_iovlen = 1, .msg_control = &control, .msg_controllen = sizeof control};
  if (recvmsg(REFEREE, &message, MSG_WAITALL) != sizeof word) return NULL;
  memcpy(streams, CMSG_DATA(&control.header), STREAMS * sizeof(int));
  char *text = malloc(*length = be64toh(word));
  return text && recv(REFEREE, text, *length, MSG_WAITALL) == (ssize_t)*length ? text : NULL;
}

static void answer(int64_t number) {
  uint64_t word = htobe64(number);
  send(REFEREE, &word, sizeof word, MSG_NOSIGNAL);
}

static char *next_string(char **text) {
  char *string = *text;
  *text += strlen(string) + 1;
  return string;
}

static void become_host(Main *host, const int *streams, char *text, const char *end) {
  char *words[MAX_WORDS];
  long long bytes = atoll(next_string(&text));
  int count = atoi(next_string(&text));
  if (count > MAX_WORDS) _exit(2);
  for (int i = 0; i < count; i++) words[i] = next_string(&text);
  while (text < end) putenv(next_string(&text));
  for (int i = 0; i < STREAMS; i++) dup2(streams[i], i);
  for (int i = 0; i < STREAMS; i++) close(streams[i]);
  setpgid(0, 0);
  signal(SIGTERM, SIG_DFL);
  if ((rlim_t)bytes == (unsigned long long)bytes)
    setrlimit(RLIMIT_DATA, &(struct rlimit){bytes, bytes});
  _exit(host(count, words));
}

/* Returns the child's wait status. As each descendant dies, its own children become ours. */
static int end_all(pid_t child) {
  int status = 0, orphan;
  kill(child, SIGKILL);
  kill(-child, SIGKILL);
  waitpid(child, &status, 0);
  while (waitpid(-1, NULL, WNOHANG) >= 0) {
    FILE *children = fopen("/proc/thread-self/children", "r");
    if (!children) break;
    while (fscanf(children, "%d", &orphan) == 1)
      if (kill(orphan, SIGKILL) == 0) waitpid(orphan, NULL, 0);
    fclose(children);
  }
  return status;
}

static void hang_up(int number) {
  (void)number;
  shutdown(REFEREE, SHUT_RDWR);
}

int challenge_fork_server(Main *host) {
  int streams[STREAMS];
  size_t length;
  char *request, sign;
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  signal(SIGCHLD, SIG_DFL);
  signal(SIGTERM, hang_up);
  /* If memory runs out, an entry goes first: it inherits this, and is larger. */
  FILE *score = fopen("/proc/self/oom_score_adj", "w");
  if (score) fputs("1000", score), fclose(score);

  while ((request = receive_request(streams, &length))) {
    pid_t child = fork();
    if (child == 0) become_host(host, streams, request, request + length);
    answer(child < 0 ? -errno : child);
    for (int i = 0; i < STREAMS; i++) close(streams[i]);
    free(request);
    if (child < 0) continue;
    recv(REFEREE, &sign, 1, 0);
    answer(end_all(child));
  }
  return 0;
}
#endif
