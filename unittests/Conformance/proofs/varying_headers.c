// Headers of varying size, each with a free that is proved to remove it. Each
// pair keeps its tag in a place of its own, so that no other free fits it.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

// The tag is the size of the header.
char *sized_new(size_t n) {
  size_t header = n < 256 ? 3 : 9;
  char *p = malloc(header + n + 1);
  if (!p) return NULL;
  p += header;
  p[-1] = header;
  p[n] = 0;
  return p;
}
void sized_free(char *p) { if (p) free(p - p[-1]); }
char *sized_copy(const char *s) {
  char *p = sized_new(strlen(s));
  return p ? strcpy(p, s) : NULL;
}
void sized_drop(int unused, char *p) { sized_free(p); }

// expect: recognized kind=alloc family=sized_new+offset lifetime=manual
char *use_sized_new(void) { return sized_new(1); }
// expect: recognized kind=free family=sized_new+offset
// expect [--assume]: recognized kind=free family=sized_new+offset
void use_sized_free(char *p) { sized_free(p); }
// expect: recognized kind=alloc family=sized_new+offset lifetime=manual
char *use_sized_copy(void) { return sized_copy("a"); }
// expect: recognized kind=free family=sized_new+offset releases=arg1
void use_sized_drop(char *p) { sized_drop(0, p); }

// The size is known only at run time, and fits a field of a struct.
struct prefix { uint32_t length; uint16_t skipped, flags; };
void *wide_new(size_t n, unsigned extra) {
  if (extra > 1000) return NULL;
  size_t header = sizeof(struct prefix) + 8 * extra;
  char *p = malloc(header + n);
  if (!p) return NULL;
  struct prefix *h = (struct prefix *)(p + header) - 1;
  h->skipped = header;
  h->length = n;
  h->flags = 0;
  memset(h + 1, 0, n);
  return h + 1;
}
void wide_free(void *p) { free((char *)p - ((struct prefix *)p)[-1].skipped); }

// expect: recognized kind=free family=wide_new+offset
void use_wide_free(void *p) { wide_free(p); }

// The padding of an aligned block.
void *padded_new(size_t n) {
  unsigned char *p = malloc(n + 66);
  if (!p) return NULL;
  size_t padding = 66 - (((uintptr_t)p + 2) & 63);
  p += padding;
  p[-2] = padding;
  return p;
}
void padded_free(unsigned char *p) { if (p) free(p - p[-2]); }

void *rounded_new(size_t n, size_t align) {
  if (align < 8 || align > 128) return NULL;
  unsigned char *start = malloc(n + align + 2);
  if (!start) return NULL;
  unsigned char *p = (void *)(((uintptr_t)start + 2 + align) & ~(align - 1));
  p[-3] = p - start;
  return p;
}
void rounded_free(unsigned char *p) { if (p) free(p - p[-3]); }

void *divided_new(size_t n, size_t align) {
  if (align == 0 || align > 64) return NULL;
  unsigned char *start = malloc(n + align + 4);
  if (!start) return NULL;
  size_t padding = 4 + align - ((uintptr_t)start + 4) % align;
  start[padding - 5] = padding;
  return start + padding;
}
void divided_free(unsigned char *p) { if (p) free(p - p[-5]); }

// expect: recognized kind=free family=divided_new+offset
void use_divided_free(void *p) { divided_free(p); }
// expect: recognized kind=free family=padded_new+offset
void use_padded_free(void *p) { padded_free(p); }
// expect: recognized kind=free family=rounded_new+offset
void use_rounded_free(void *p) { rounded_free(p); }

// The tag is a type, which shares its byte with a short length.
static int type_for(size_t n) { return n < 32 ? 0 : n < 256 ? 1 : 2; }
static size_t by_switch(signed char tag) {
  switch (tag & 7) {
  case 0: return 10;
  case 1: return 13;
  case 2: return 21;
  }
  return 0;
}
char *typed_new(const char *text, size_t n) {
  int type = type_for(n);
  char *start = malloc(by_switch(type) + n + 1);
  if (!start) return NULL;
  char *p = start + by_switch(type);
  switch (type) {
  case 0: p[-9] = type | n << 3; break;
  case 1: p[-9] = type; p[-10] = n; break;
  default: p[-9] = type; *(size_t *)start = n;
  }
  memcpy(p, text, n);
  p[n] = 0;
  return p;
}
void typed_free(char *p) { if (p) free(p - by_switch(p[-9])); }

// expect: recognized kind=free family=typed_new+offset
void use_typed_free(char *p) { typed_free(p); }

static const unsigned char Sizes[] = {12, 16, 24};
char *table_new(size_t n) {
  int type = type_for(n);
  char *p = malloc(Sizes[type] + n);
  if (!p) abort();
  p += Sizes[type];
  p[-11] = type;
  return p;
}
void table_free(char *p) { free(p - Sizes[p[-11]]); }

// expect: recognized kind=free family=table_new+offset
void use_table_free(char *p) { table_free(p); }

// The caller picks the type. An optimizer makes a table of each switch.
char *picked_new(unsigned type, size_t n) {
  size_t header;
  switch (type) {
  case 0: header = 14; break;
  case 1: header = 19; break;
  case 2: header = 40; break;
  case 3: header = 27; break;
  default: return NULL;
  }
  char *p = malloc(header + n);
  if (!p) return NULL;
  p[header - 13] = type;
  return p + header;
}
void picked_free(char *p) {
  static const int Skip[] = {14, 19, 40, 27};
  free(p - Skip[p[-13]]);
}

// expect: recognized kind=free family=picked_new+offset
void use_picked_free(char *p) { picked_free(p); }

// Each side spells the choice in branches of its own.
char *branch_new(size_t n) {
  char *p = malloc(n + (n < 256 ? 16 : 32));
  if (!p) return NULL;
  if (n < 256) {
    p += 16;
    p[-12] = 'S';
  } else {
    p += 32;
    p[-12] = 'L';
  }
  return p;
}
void branch_free(char *p) {
  if (p[-12] == 'S') free(p - 16);
  else free(p - 32);
}
void choice_free(char *p) { free(p - (p[-12] == 'L' ? 32 : 16)); }

// expect: recognized kind=free family=branch_new+offset
void use_branch_free(char *p) { branch_free(p); }
// expect: recognized kind=free family=branch_new+offset
void use_choice_free(char *p) { choice_free(p); }
