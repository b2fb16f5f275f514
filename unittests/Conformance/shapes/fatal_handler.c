// try_grow frees the old block on only some failures. That does not matter to a caller that then ends the process.
#include <setjmp.h>
#include <stdlib.h>

static void *try_grow(void *p, size_t n) {
  if (n > 1000) { free(p); return NULL; }
  return realloc(p, n ? n : 1);
}
jmp_buf recover;
long failures;
static void give_up(size_t n) { abort(); }
static void unwind(void) { longjmp(recover, 1); }
static void jump_out(size_t n) { unwind(); }
static void count(size_t n) { failures++; }
void (*on_fatal)(size_t) = give_up, (*on_jump)(size_t) = jump_out, (*on_count)(size_t) = count;

void *grow_or_stop(void *p, size_t n) { p = try_grow(p, n); if (!p) on_fatal(n); return p; }
void *grow_or_jump(void *p, size_t n) { p = try_grow(p, n); if (!p) on_jump(n); return p; }
void *grow_or_count(void *p, size_t n) { p = try_grow(p, n); if (!p) on_count(n); return p; }

// expect: unknown-name
// expect [--assume]: assumed kind=realloc on-failure=does-not-return
void *use_stop(void *p) { return grow_or_stop(p, 8); }
// expect [--assume]: unknown-name
void *use_jump(void *p) { return grow_or_jump(p, 8); }
// expect [--assume]: unknown-name
void *use_count(void *p) { return grow_or_count(p, 8); }
