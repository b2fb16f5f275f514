// Flags, checks, out-parameters and builders, each beside a look-alike.
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { CLEAR = 1, MUST = 4 };
void *flagged(size_t n, unsigned flags) {
  void *p = flags & CLEAR ? calloc(n, 1) : malloc(n);
  if (!p && (flags & MUST)) abort();
  return p;
}
void *pass_on(size_t n, unsigned flags) { return flagged(n, flags); }
void *must_clear(size_t n) { return pass_on(n, CLEAR | MUST); }
void *may_fail(size_t n) { return pass_on(n, CLEAR); }

enum mode { TRY, DIE, WARN };
void *by_mode(size_t n, enum mode mode, const char *name) {
  void *p = malloc(n);
  if (p) return p;
  switch (mode) { case DIE: abort(); case WARN: if (name) exit(1); default: return NULL; }
}
void *or_die(size_t n) { return by_mode(n, DIE, NULL); }
void *or_warn(size_t n) { return by_mode(n, WARN, "node"); }
size_t product(size_t a, size_t b) { if (a && b > (size_t)-1 / a) abort(); return a * b; }
void *array_of(size_t count, size_t size) { return malloc(product(count, size)); }

bool is_null(const void *p) { return !p; }
void *asked(size_t n) { void *p = malloc(n); if (is_null(p)) abort(); return p; }
void *at_least(size_t n) { if (n < 16) n = 16; return malloc(n); }
void *at_most(size_t n) { if (n > 16) n = 16; return malloc(n); }

bool open_flag(char **out, size_t n) { *out = calloc(n, 1); return *out != NULL; }
int open_once(char **out, size_t n) { if (!*out) *out = malloc(n); return *out ? 0 : -1; }
char *last;
int open_kept(char **out, size_t n) { return (last = *out = malloc(n)) ? 0 : -1; }
int open_maybe(char **out, size_t n) { if (n > 8) *out = malloc(n); return 0; }

// An empty builder points to static storage, which its capacity of 0 shows.
static char nothing[1];
struct text { size_t room, length; char *bytes; };
void text_grow(struct text *t, size_t more) {
  if (!t->room) t->bytes = NULL;
  if (t->length + more >= t->room) {
    t->room = 2 * (t->length + more + 1);
    t->bytes = realloc(t->bytes, t->room);
    if (!t->bytes) abort();
  }
}
void text_add(struct text *t, const char *s) {
  size_t n = strlen(s);
  text_grow(t, n);
  memcpy(t->bytes + t->length, s, n + 1);
  t->length += n;
}
char *text_take(struct text *t) { text_grow(t, 0); char *bytes = t->bytes; t->bytes = nothing; t->room = 0; return bytes; }
void text_publish(struct text *t) { last = t->bytes; }
char *repeated(const char *s, int times) {
  struct text t = {0, 0, nothing};
  while (times--) text_add(&t, s);
  return text_take(&t);
}
void text_init(struct text *t) { t->room = t->length = 0; t->bytes = nothing; }
void text_clear(struct text *t) { memset(t, 0, sizeof *t); }
char *after_init(const char *s) { struct text t; text_init(&t); text_add(&t, s); return text_take(&t); }
char *after_clear(const char *s) { struct text t; text_clear(&t); text_add(&t, s); return t.bytes; }
char *maybe_static(const char *s, int times) {
  struct text t = {0, 0, nothing};
  while (times--) text_add(&t, s);
  return t.bytes;
}
char *published(const char *s) {
  struct text t = {0, 0, nothing};
  text_add(&t, s);
  text_publish(&t);
  return text_take(&t);
}

// expect: recognized size=8 contents=zeroed on-failure=does-not-return
void *use_must_clear(void) { return must_clear(8); }
// expect: recognized size=8 contents=zeroed on-failure=returns-null
void *use_may_fail(void) { return may_fail(8); }
// expect: recognized size=8 on-failure=does-not-return
void *use_die(void) { return or_die(8); }
// expect: recognized size=8 on-failure=does-not-return
void *use_warn(void) { return or_warn(8); }
// expect: recognized size=40
void *use_array(void) { return array_of(4, 10); }
// expect: recognized size=8 on-failure=does-not-return
void *use_asked(void) { return asked(8); }
// expect: recognized size=null min-size=8
void *use_at_least(void) { return at_least(8); }
// expect: recognized size=null min-size=null
void *use_at_most(void) { return at_most(32); }
// expect: recognized kind=alloc result=arg0 size=8 on-failure=returns-zero
bool use_flag(char **out) { return open_flag(out, 8); }
// expect: unknown-name
int use_once(char **out) { return open_once(out, 8); }
// expect: unknown-name
int use_kept(char **out) { return open_kept(out, 8); }
// expect: unknown-name
int use_maybe(char **out, size_t n) { return open_maybe(out, n); }
// expect: recognized kind=alloc family=malloc
char *use_repeated(int n) { return repeated("a", n); }
// expect: recognized kind=alloc
char *use_init(void) { return after_init("a"); }
// expect: recognized kind=alloc
char *use_clear(void) { return after_clear("a"); }
// expect: unknown-name
char *use_static(int n) { return maybe_static("a", n); }
// expect: unknown-name
char *use_published(void) { return published("a"); }
// expect: unknown-name
char *use_take(struct text *t) { return text_take(t); }
