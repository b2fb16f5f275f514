// Wrappers that take more than one look, and look-alikes that must never be
// reported. "infer:" gives the entry for the next function at -O0 and -O2 alike:
// its kind and then all its other keys, or "none".
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

struct list {
  struct list *next;
  long value;
};
void *kept;
jmp_buf recovery;
int make_room(void);
void unknown(void *);

static void die(void) { exit(1); }
static void *fail(void) { return fputs("no memory", stderr) ? NULL : NULL; }
static void init(struct list *l, struct list *next) { l->next = next; }
static void keep(void *p) { kept = p; }

// infer: alloc family=malloc size=n contents=uninitialized on-failure=does-not-return touches=[]
void *dies_in_a_helper(size_t n) {
  void *p = malloc(n);
  if (!p && n)
    die();
  return p;
}

// infer: alloc family=malloc size=n contents=uninitialized on-failure=returns-null touches=[]
void *retries(size_t n) {
  void *p;
  while (!(p = malloc(n)) && make_room())
    ;
  return p ? p : fail();
}

// infer: alloc family=malloc size=n contents=zeroed on-failure=returns-null touches=[]
void *clears(size_t n) {
  void *p = malloc(n);
  if (__builtin_expect(p != NULL, 1))
    memset(p, 0, n);
  return p;
}

// infer: alloc family=malloc size=n on-failure=returns-null touches=[]
char *writes_after_calloc(size_t n) {
  char *p = calloc(n, 1);
  if (p)
    p[0] = 1;
  return p;
}

// infer: alloc family=malloc size=strlen(s)+1 on-failure=does-not-return touches=[]
char *copies(const char *s) { return strcpy(dies_in_a_helper(strlen(s) + 1), s); }

// infer: alloc family=malloc copies=s on-failure=returns-null touches=[s]
char *cuts_then_copies(char *s) {
  s[1] = 0;
  return strdup(s);
}

// infer: alloc family=malloc size=n*8+16 contents=uninitialized on-failure=returns-null touches=[]
void *widens_first(int n) { return malloc(16 + n * sizeof(long)); }

// infer: alloc family=malloc contents=uninitialized on-failure=returns-null touches=[]
void *may_wrap(unsigned a, unsigned b) { return malloc(a * b); }

// infer: alloc family=malloc contents=uninitialized on-failure=returns-null touches=[]
void *truncates(size_t n) { return malloc((unsigned)n); }

// infer: alloc family=malloc min-size=n contents=uninitialized on-failure=returns-null touches=[]
void *at_least_one(size_t n) { return malloc(n ? n : 1); }

// infer: alloc family=malloc copies=none on-failure=returns-null touches=[]
void *either(size_t n, int zero) { return zero ? calloc(n, 2) : malloc(n); }

// infer: alloc family=malloc size=16 touches=[]
struct list *never_checks(void) {
  struct list *l = malloc(sizeof *l);
  l->value = 1;
  return l;
}

// infer: alloc family=malloc size=16 on-failure=returns-null touches=[]
struct list *points_to_itself(void) {
  struct list *l = malloc(sizeof *l);
  if (l)
    init(l, l);
  return l;
}

// infer: alloc family=operands_first+offset on-failure=returns-null lifetime=unknown touches=[]
void *operands_first(size_t size, unsigned count) {
  struct list *start = malloc(size + count * sizeof *start);
  if (!start)
    return NULL;
  struct list *end = start + count;
  for (; start != end; ++start)
    init(start, end);
  return end;
}

// infer: alloc family=mmap min-size=n accessible=false on-failure=returns-null lifetime=unknown touches=[]
void *maps(size_t n) {
  void *p = mmap(NULL, n, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return p == MAP_FAILED ? NULL : p;
}

// infer: realloc family=malloc releases=p size=n contents=uninitialized on-failure=returns-null releases-on-failure=true touches=[]
void *grows_or_frees(void *p, size_t n) {
  void *q = realloc(p, n);
  if (!q)
    free(p);
  return q;
}

// infer: realloc family=malloc releases=p size=n contents=uninitialized on-failure=returns-null on-zero-size=frees touches=[], free family=malloc only-if=n==0 releases=p touches=[]
void *does_everything(void *p, size_t n) {
  if (n == 0) {
    free(p);
    return NULL;
  }
  return p ? realloc(p, n) : malloc(n);
}

// infer: realloc family=malloc releases=p size=n copies=unknown on-failure=returns-null touches=[]
void *moves(void *p, size_t old, size_t n) {
  void *q = malloc(n);
  if (!q)
    return NULL;
  memcpy(q, p, old);
  free(p);
  return q;
}

// infer: realloc family=malloc+8 releases=p copies=unknown touches=[]
void *grows_with_header(void *p, size_t n) {
  size_t *q = realloc((size_t *)p - 1, n + 8);
  if (!q)
    return NULL;
  *q = n;
  return q + 1;
}

// infer: free family=malloc+8 releases=p touches=[]
void frees_by_integer_arithmetic(void *p) { free((void *)((size_t)p - 8)); }

// infer: alloc family=malloc size=64 touches=[]
void *null_for_another_size(size_t n) {
  if (!n)
    return NULL;
  void *p = realloc(dies_in_a_helper(n), 64);
  if (!p)
    abort();
  return p;
}

// infer: free family=malloc releases=l touches=[]
void frees_a_list(struct list *l) {
  while (l) {
    struct list *next = l->next;
    free(l);
    l = next;
  }
}

// infer: none; null plus 16 is neither null nor a block
void *unchecked_header(size_t n) { return (char *)malloc(n + 16) + 16; }

// infer: none; it fails with -1
void *maps_raw(size_t n) { return mmap(NULL, n, PROT_READ, MAP_PRIVATE, 0, 0); }

// infer: none; the slot is undefined after a failure
char *ignores_status(int n) {
  char *p;
  int asprintf(char **, const char *, ...);
  asprintf(&p, "%d", n);
  return p;
}

// infer: none
void *returns_freed(size_t n, int early) {
  void *p = malloc(n);
  if (early)
    free(p);
  return p;
}

// infer: none
void *keeps_in_a_helper(size_t n) {
  char *p = malloc(n);
  keep(p + 1);
  return p;
}

// infer: none
void *keeps_as_an_integer(size_t n, unsigned long *log) {
  void *p = malloc(n);
  *log = ~(unsigned long)p;
  return p;
}

// infer: none
struct list *links_in(struct list *head) {
  struct list *l = malloc(sizeof *l);
  init(head, l);
  return l;
}

// infer: none
struct list *leaks_through_itself(void) {
  struct list *l = malloc(sizeof *l);
  init(l, l);
  unknown(l->next);
  return l;
}

// infer: none; the earlier round's block was kept
void *returns_an_earlier_block(int rounds) {
  void *earlier = NULL, *latest = NULL;
  while (rounds-- > 0) {
    kept = earlier = latest;
    latest = malloc(8);
  }
  return earlier;
}

// infer: none; two families
void *small_or_mapped(size_t n) { return n < 4096 ? malloc(n) : maps(n); }

// infer: none; it resizes a field
void *grows_a_field(struct list *l, size_t n) { return realloc(l->next, n); }

// infer: none; it may return its argument
void *grows_if_needed(void *p, size_t old, size_t n) {
  return n > old ? realloc(p, n) : p;
}

// infer: none; the new block is kept
void *grows_and_keeps(void *p, size_t n) {
  void *q = realloc(p, n);
  if (!q)
    abort();
  return kept = q;
}

// infer: none; which one it frees depends on the flag
void frees_either(void *a, void *b, int first) { free(first ? a : b); }

// infer: none; the offset varies
void frees_at_an_offset(char *p) { free(p - p[-1]); }

// infer: none; the linker may replace it
__attribute__((weak)) void *replaceable(size_t n) { return malloc(n); }

// infer: none
void *wraps_replaceable(size_t n) { return replaceable(n); }

// infer: none; it may come back with a block that was handed out
void *jumps(size_t n) {
  void *volatile p = malloc(n);
  if (setjmp(recovery))
    return p;
  unknown(p);
  abort();
}
