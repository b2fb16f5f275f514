// Bugs: overrun-of-slot overrun-of-span overrun-of-address use-after-realloc use-after-free
// Needs its profile.
#include "../bug.h"
#include <stdint.h>
struct span { char *start; size_t size; } get_span(size_t);
int get_into(void **, size_t), resize(void **, size_t, size_t), was_real(void);
uintptr_t get_address(size_t);
void put_and_clear(void **), put_address(uintptr_t);

static void run(void) {
  void *block;
  get_into(&block, 10);
  char *first = strcpy(block, "contents");
  CHECK((uintptr_t)first % 64 == 0);
  sink = first[9 + bug("overrun-of-slot")];
  CHECK(resize(&block, 10, 5000) == -1 && block == first);
  CHECK(resize(&block, 10, 20) == 0 && !strcmp(block, "contents"));
  if (bug("use-after-realloc")) sink = first[0];
  put_and_clear(&block);
  CHECK(!block && was_real());

  block = get_span(3).start;
  sink = ((char *)block)[2 + bug("overrun-of-span")];
  put_and_clear(&block);

  uintptr_t address = get_address(5);
  sink = ((char *)address)[4 + bug("overrun-of-address")];
  put_address(address);
  CHECK(was_real());
  if (bug("use-after-free")) sink = *(char *)address;
}
