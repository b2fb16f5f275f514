// An exception or a longjmp may start in a callee, or behind a hook.
#include <cstdlib>
#include <new>

static void *must(size_t n) { if (void *p = malloc(n)) return p; throw 1; }
static void *must_too(size_t n) { if (void *p = malloc(n)) return p; throw 2; }
static void *(*hook)(size_t) = must;
void *last;
void *operator new(size_t n) { return last = malloc(n); }

extern "C" {
char reserve[64];
void change_hook() { hook = must_too; }
void *never_throws(size_t n) noexcept { return hook(n); }
void *or_reserve(size_t n) { try { return hook(n); } catch (int) { return reserve; } }

void (*on_failure)() noexcept;
void *checked(size_t n) { void *p = malloc(n); if (!p) { on_failure(); abort(); } return p; }
void *renew(void *old, size_t n) { free(old); return checked(n); }

// The array form passes on to the one that the program has replaced.
void *raw_array(size_t n) { return ::operator new[](n); }

// expect: unknown-name
void *use_reserve(void) { return or_reserve(8); }
// expect: recognized kind=realloc releases-on-failure=true
void *use_renew(void *p) { return renew(p, 8); }
// expect: unknown-name
void *use_array(void) { return raw_array(8); }
}
