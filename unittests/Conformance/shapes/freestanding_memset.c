// flags: --target=thumbv7m-none-eabi -ffreestanding
// With -ffreestanding, memset is a call and not an intrinsic. The compiler itself requires its standard meaning.
#include <stddef.h>
void *pvPortMalloc(size_t n);
void *memset(void *p, int byte, size_t n);
void *bare(size_t n) { return pvPortMalloc(n); }
void *cleared(size_t n) { void *p = pvPortMalloc(n); if (p) memset(p, 0, n); return p; }

// expect [--assume --use freertos]: recognized kind=alloc
void *use_bare(void) { return bare(24); }
// expect [--assume --use freertos]: recognized|assumed kind=alloc
void *use_cleared(void) { return cleared(24); }

void *memcpy(void *to, const void *from, size_t n);
void *memmove(void *to, const void *from, size_t n);
void *last;
void *copied(const void *from, size_t n) { void *p = pvPortMalloc(n); return p ? memcpy(p, from, n) : p; }
void *published(size_t n) { void *p = pvPortMalloc(n); memmove(&last, &p, sizeof p); return p; }

// expect [--use freertos]: recognized kind=alloc contents=zeroed
void *use_zeroed(void) { return cleared(24); }
// expect [--use freertos]: recognized kind=alloc copies=arg0
void *use_copied(void) { return copied("abc", 4); }
// expect [--assume --use freertos]: unknown-name
void *use_published(void) { return published(24); }
