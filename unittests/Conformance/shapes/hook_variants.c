// A table of hooks has two implementations. The checking one adds a header, and nothing installs it in this build.
#include <stdlib.h>

struct backend { void *(*take)(size_t); void (*give)(void *); };
struct backend active;

static void *plain_take(size_t n) { return malloc(n); }
static void plain_give(void *p) { free(p); }
void choose_plain(struct backend *b) { b->take = plain_take; b->give = plain_give; }

static void *checked_take(size_t n) {
  size_t *p = malloc(n + 16);
  if (!p) return NULL;
  *p = n;
  return p + 2;
}
static void checked_give(void *p) { if (p) free((size_t *)p - 2); }
void choose_checked(struct backend *b) { b->take = checked_take; b->give = checked_give; }

void start(void) { choose_plain(&active); }
void *app_take(size_t n) { return active.take(n); }
void app_give(void *p) { active.give(p); }

// expect [--assume]: assumed kind=alloc family=malloc size=24
void *use_take(void) { return app_take(24); }
// expect [--assume]: assumed kind=free releases=arg0
void use_give(void *p) { app_give(p); }
