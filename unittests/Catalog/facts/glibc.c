// libraries: libc posix glibc
// packages: libc6-dev
#define _GNU_SOURCE
#include "probe.h"
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <wchar.h>

// glibc exports these, but no header declares them.
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void *__libc_memalign(size_t alignment, size_t size);
void *__libc_valloc(size_t size);
void *__libc_pvalloc(size_t size);
void __libc_free(void *block);
char *__strdup(const char *s);
char *__strndup(const char *s, size_t n);

#define TEXT "a string that is longer than the smallest block"

int main(void) {
  probe_usable_size = malloc_usable_size;

  PROBE(p = malloc(200), free(p));
  PROBE(p = calloc(3, 200), free(p));
  PROBE(p = aligned_alloc(256, 512), free(p));
  PROBE(p = realloc(malloc(8), 200), free(p));
  PROBE(p = strdup(TEXT), free(p));
  PROBE(p = strndup(TEXT, 30), free(p));
  PROBE(p = strndup(TEXT, 200), free(p));

  PROBE(posix_memalign(&p, 256, 200), free(p));
  PROBE(p = wcsdup(L"wide"), free(p));
  PROBE(p = reallocarray(malloc(8), 3, 200), free(p));

  PROBE(p = memalign(256, 200), free(p));
  PROBE(p = valloc(200), free(p));
  PROBE(p = pvalloc(200), free(p));
  PROBE(p = __libc_malloc(200), __libc_free(p));
  PROBE(p = __libc_calloc(3, 200), __libc_free(p));
  PROBE(p = __libc_realloc(__libc_malloc(8), 200), __libc_free(p));
  PROBE(p = __libc_memalign(256, 200), __libc_free(p));
  PROBE(p = __libc_valloc(200), __libc_free(p));
  PROBE(p = __libc_pvalloc(200), __libc_free(p));
  PROBE(p = __strdup(TEXT), free(p));
  PROBE(p = __strndup(TEXT, 30), free(p));

  probe_usable_size = 0;
  int access = PROT_READ | PROT_WRITE, flags = MAP_PRIVATE | MAP_ANONYMOUS;
  PROBE(p = mmap(0, 5000, access, flags, -1, 0), munmap(p, 5000));
  PROBE(p = mmap64(0, 5000, access, flags, -1, 0), munmap(p, 5000));
  return 0;
}
