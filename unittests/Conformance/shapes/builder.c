// Text is built in a local struct that a callback fills, and is then handed out.
#include <stdlib.h>

struct rope { char *bytes; size_t used; };
void rope_add(struct rope *r, char c) {
  char *grown = realloc(r->bytes, r->used + 2);
  if (!grown) abort();
  grown[r->used++] = c;
  grown[r->used] = 0;
  r->bytes = grown;
}

struct sink { struct rope *target; int count; };
static void to_rope(char c, void *context) { struct sink *s = context; s->count++; rope_add(s->target, c); }
void each_char(const char *in, void (*emit)(char, void *), void *context) { while (*in) emit(*in++, context); }

char *collect(const char *in) {
  struct rope r = {NULL, 0};
  struct sink s = {&r, 0};
  each_char(in, to_rope, &s);
  return r.bytes;
}

// expect [--assume]: recognized|assumed kind=alloc family=malloc
char *use_collect(void) { return collect("abc"); }

// expect: unknown-name
char *use_unproved(void) { return collect("abc"); }

// It starts in a local array, and the last step moves that to the heap.
struct text { char *bytes; size_t used; int is_heap; };
static void text_start(struct text *t, char *room) { t->bytes = room; t->used = t->is_heap = 0; }
static void text_move(struct text *t) { t->bytes = realloc(t->is_heap ? t->bytes : NULL, t->used + 9); t->is_heap = 1; }
static void to_text(char c, void *context) { struct text *t = context; if (t->used > 6) text_move(t); t->bytes[t->used++] = c; }
static char *text_finish(struct text *t) { if (!t->is_heap) text_move(t); return t->bytes; }
char *finished(const char *in) { char room[8]; struct text t; text_start(&t, room); each_char(in, to_text, &t); return text_finish(&t); }
// expect [--assume]: assumed kind=alloc family=malloc
char *use_finished(void) { return finished("abc"); }

// It takes the buffer out of its caller's struct.
char *rope_detach(struct rope *r) { if (!r->used) rope_add(r, 0); char *bytes = r->bytes; r->bytes = NULL; r->used = 0; return bytes; }
// expect [--assume]: assumed kind=alloc family=malloc touches=["arg0"]
char *use_detach(struct rope *r) { return rope_detach(r); }

// Its realloc may return the old pointer, and a blank struct resets it.
static char *more(char *p, size_t n) { return p && n < 8 ? p : realloc(p, n); }
static void rope_reset(struct rope *r) { struct rope blank = {NULL, 1}; *r = blank; }
char *rope_close(struct rope *r) { r->bytes = more(r->bytes, r->used + 1); char *bytes = r->bytes; rope_reset(r); return bytes; }
// expect [--assume]: assumed kind=alloc family=malloc
char *use_close(struct rope *r) { return rope_close(r); }

// The result of each of these is, or may be, someone else's too.
char *last, spare[8];
struct rope shared;
static void remember(struct rope *r) { last = r->bytes; }
#define FILL(r) struct sink s = {&r, 0}; each_char(in, to_rope, &s)
char *remembered(const char *in) { struct rope r = {NULL, 0}; FILL(r); remember(&r); return r.bytes; }
char *copied_out(const char *in) { struct rope r = {NULL, 0}; FILL(r); shared = r; return r.bytes; }
char *copied_in(const char *in) { struct rope r = shared; FILL(r); return r.bytes; }
char *borrowed(char *in) { struct rope r = {in, 0}; FILL(r); return r.bytes; }
char *unfinished(const char *in) { struct text t; text_start(&t, spare); each_char(in, to_text, &t); return t.bytes; }
char *peeked(struct rope *r) { rope_add(r, 0); return r->bytes; }

// expect [--assume]: unknown-name
char *use_remembered(void *p) { return remembered(p); }
// expect [--assume]: unknown-name
char *use_copied_out(void *p) { return copied_out(p); }
// expect [--assume]: unknown-name
char *use_copied_in(void *p) { return copied_in(p); }
// expect [--assume]: unknown-name
char *use_borrowed(void *p) { return borrowed(p); }
// expect [--assume]: unknown-name
char *use_unfinished(void *p) { return unfinished(p); }
// expect [--assume]: unknown-name
char *use_peeked(void *p) { return peeked(p); }

static void shift(struct rope *r, int n) { ((char *)r)[n] = 0; }
char *still_held(struct rope *r) { rope_add(r, 0); char *bytes = r->bytes; shift(r, 9); return bytes; }
// expect [--assume]: unknown-name
char *use_still_held(struct rope *r) { return still_held(r); }
