// The helpers that generated wrappers call. Inference sees their bodies.

#include "world.h"

static void require(int holds) {
  if (!holds)
    exit(3);
}

static void raise_unless(int holds) {
  if (!holds)
    longjmp(on_error, 1);
}

static void poll_in_helper(void) { poll_events(); }
static void count_unless(int holds) { counter += !holds; }

static void *checked(void *block) {
  if (!block)
    abort();
  return block;
}

static void *try_get(size_t n, int may_fail) {
  void *block = malloc(n);
  if (!block && !n)
    block = malloc(1);
  if (!block && !may_fail)
    abort();
  return block;
}

static void *same(void *block) { return block; }
static void *from_storage(size_t n) { return storage; }
static void *get_cleared(size_t n) { return calloc(n, 1); }
static void clear(void *block, size_t n) { memset(block, 0, n); }
static void copy(void *to, const void *from, size_t n) { memcpy(to, from, n); }
static void keep(void *block) { kept = block; }
static void put(void **slot, void *block) { *slot = block; }
static void link_to_itself(void *block) { *(void **)block = block; }
static void keep_link(void *block) { kept = *(void **)block; }
static size_t least(size_t a, size_t b) { return a < b ? a : b; }

static void keep_if(void *block, int wanted) {
  if (wanted)
    kept = block;
}

static void free_if(void *block, int wanted) {
  if (wanted)
    free(block);
}

static void free_and_raise(void *block) {
  free(block);
  longjmp(on_error, 1);
}

static void free_after_header(char *block, size_t header) {
  if (block)
    free(block - header);
}

static void free_after_8(char *block) { free_after_header(block, 8); }

static void free_after_16(char *block) {
  if (block)
    free(block - 16);
}

// A name of the C library, with a body that does something else.
void *valloc(size_t n) { return calloc(n, 2); }

// Hooks that nothing sets, and one that choose_hook() does.
static void *(*fixed_get)(size_t) = malloc;
static void *(*fixed_resize)(void *, size_t) = realloc;
static void (*fixed_put)(void *) = free;
static const struct {
  void *(*get)(size_t);
  void *(*get_cleared)(size_t);
  void (*put)(void *);
} methods = {malloc, get_cleared, free};
static void *(*chosen_get)(size_t) = malloc;

static void choose_hook(int shared) {
  chosen_get = shared ? from_storage : malloc;
}

// A header whose last byte is a tag that gives its size.
static size_t header_size(unsigned char tag) {
  switch (tag & 3) {
  case 0:
    return 3;
  case 1:
    return 9;
  default:
    return 17;
  }
}

// Text that grows. While `room` is 0, `text` is null or borrowed.
struct builder {
  char *text;
  size_t length, room;
};

static void builder_borrow(struct builder *t) {
  t->text = storage;
  t->length = t->room = 0;
}

static int builder_try(struct builder *t, const char *s) {
  size_t n = strlen(s);
  if (t->length + n >= t->room) {
    char *text = realloc(t->room ? t->text : NULL, t->length + n + 8);
    if (!text)
      return 0;
    t->text = text;
    t->room = t->length + n + 8;
  }
  memcpy(t->text + t->length, s, n + 1);
  t->length += n;
  return 1;
}

static void builder_add(struct builder *t, const char *s) {
  require(builder_try(t, s));
}

static void builder_append(struct builder *t, const char *s) {
  size_t n = strlen(s);
  t->text = checked(realloc(t->text, t->length + n + 1));
  memcpy(t->text + t->length, s, n + 1);
  t->length += n;
}

static char *builder_detach(struct builder *t) {
  builder_add(t, "");
  char *text = t->text;
  builder_borrow(t);
  return text;
}

static void builder_release(struct builder *t) {
  if (t->room)
    free(t->text);
}
