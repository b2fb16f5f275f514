// Bugs: use-after-free
// Needs its profile.
#include "../bug.h"
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>
void *get(size_t), put(void *);

static char *_Atomic passed[4];
static atomic_int stop;
static void pass_on(int i) {
  char *old = atomic_exchange(&passed[i % 4], strcpy(get(5 + i % 40), "kept"));
  CHECK(!old || !strcmp(old, "kept"));
  if (old) put(old);
  if (old && bug("use-after-free")) sink = *old;
}
static void *work(void *unused) {
  for (int i = 0; !stop; i++) pass_on(i);
  return unused;
}

static sigjmp_buf again;
static volatile sig_atomic_t ticks, may_jump;
static void tick(int signal) {
  pass_on(ticks++);
  if (may_jump) siglongjmp(again, 1);
}

static void run(void) {
  pthread_t threads[2];
  for (int i = 0; i < 2; i++) pthread_create(&threads[i], 0, work, 0);
  for (int i = 0, status = 0; i < 10; i++) {
    char *own = strcpy(get(4), "own");
    if (!fork()) { put(own); put(get(8)); _exit(0); }
    CHECK(wait(&status) > 0 && !status);
    put(own);
  }
  stop = 1;
  for (int i = 0; i < 2; i++) pthread_join(threads[i], 0);

  signal(SIGALRM, tick);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 300}, {0, 300}}, 0);
  for (int i = 0; ticks < 60; i++) pass_on(i);
  // The handler now interrupts the sanitizer's own allocator.
  while (ticks < 200) { void *volatile large = malloc(1 << 20); free(large); }
  // A jump loses the block that is being made, so this asks for none.
  sigsetjmp(again, 1);
  for (may_jump = 1; ticks < 260;) put(get(0));
  signal(SIGALRM, SIG_IGN);
}
