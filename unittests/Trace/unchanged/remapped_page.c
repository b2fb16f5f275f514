// A pool gives half of its mapping back, and a new mapping takes that place. The other half stays in use.
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
enum { Half = 1 << 20 };
static char *next;
void *get(size_t n) { return (next += n) - n; }
void put(void *p) {}
static char *map(size_t n) { return mmap(0, n, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0); }
int main(void) {
  char *chunk = next = map(2 * Half);
  char *kept = strcpy(get(16), "kept");
  munmap(chunk + Half, Half);
  for (int i = 0; i < 1000 && map(Half) != chunk + Half; i++) {}
  puts(kept);
  put(kept);
}
