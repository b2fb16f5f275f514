// An allocator of each shape, described by shapes.yaml. The comments mark what a
// leak tracer must report.
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct slice {
  size_t length;
  void *data;
};

uintptr_t as_integer(int count, uint8_t log2_unit) {
  return (uintptr_t)malloc((size_t)count << log2_unit);
}
void drop_integer(uintptr_t address) { free((void *)address); }
bool through_slot(void **slot, size_t size) {
  return size > 0 && (*slot = malloc(size));
}
void drop_slot(void **slot) { free(slot ? *slot : NULL); }
struct slice as_field(size_t size) { return (struct slice){size, malloc(size)}; }
void *marked(size_t size, long error) { return error ? (void *)error : malloc(size); }
char *copy(const char *text) { return text ? strdup(text) : NULL; }
void *from_pool(int pool) {
  void **header = malloc(32);
  *header = pool == 1 ? malloc(7) : NULL; // leak: 1 block, 7 bytes
  return header + 2;
}
void reset(int pool) { (void)pool; }
void *collected(size_t size) { return malloc(size); }

int main(void) {
  int three = 3;
  char text[] = "hello";
  void *slot = text;

  as_integer(three, 4); // leak: 1 block, 48 bytes
  drop_integer(as_integer(three, 1));

  through_slot(&slot, 0);
  through_slot(NULL, 0);
  through_slot(&slot, 10); // leak: 1 block, 10 bytes
  through_slot(&slot, 11);
  drop_slot(&slot);
  drop_slot(NULL);

  as_field(12); // leak: 1 block, 12 bytes
  marked(13, 0); // leak: 1 block, 13 bytes
  marked(14, -12);

  copy(text); // leak: 1 block, 6 bytes
  copy(NULL);
  slot = strndup(text, three); // leak: 1 block, 4 bytes
  slot = calloc(three, 5); // leak: 1 block, 15 bytes
  slot = realloc(malloc(1), 0);
  slot = marked(15, 0); // mismatch: released by free
  free(slot);

  from_pool(1);
  from_pool(2); // leak: 1 block, at least 0 bytes
  reset(1);
  collected(16);
  puts("done");
}
