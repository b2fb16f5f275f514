// Bugs: overrun use-after-realloc leak
// Needs its profile, which has only a hook. The pool reads its header.
#include "../bug.h"

struct Head { size_t size, spare; };
alignas(16) static char store[4096];
static size_t used;
static void *carve(void *old, size_t n) {
  if (!n) return static_cast<Head *>(old)[-1].spare = 1, nullptr;
  Head *h = reinterpret_cast<Head *>(store + used);
  used += sizeof *h + (n + 15) / 16 * 16;
  h->size = n;
  if (old) memcpy(h + 1, old, static_cast<Head *>(old)[-1].size);
  return h + 1;
}
extern "C" { void *(*resize)(void *, size_t) = carve; }

struct Text { char *start, bytes[8]; };
static void run() {
  Text *first = static_cast<Text *>(resize(nullptr, sizeof(Text)));
  first->start = strcpy(first->bytes, "short");
  sink = first->start[7 + bug("overrun")];
  CHECK(!resize(resize(nullptr, 3), 0));
  Text *second = static_cast<Text *>(resize(first, 40));
  CHECK(!strcmp(second->bytes, "short"));
  if (bug("use-after-realloc")) sink = first->bytes[0];
  if (!bug("leak")) resize(second, 0);
}
