// Calls through each kind of slot, and through their neighbours.
#include <stddef.h>

typedef void *Get(size_t);
struct hooks { Get *other, *get; void (*put)(void *); };
struct outer { long first; struct hooks inner; };
typedef struct { Get *get; } Plain;
extern Get *get_hook, *table[2];
extern void (*put_hook)(void *);
static struct { long skipped[2]; Get *gets[2]; } own;
static Get *not_local;
void set(Get *f) { own.gets[0] = own.gets[1] = not_local = f; }

void clean(struct hooks *h) { h->put(get_hook(8)); }
void variable(void) { (*get_hook)(8); }           // BUG: leak
void field(struct hooks *h) { h->get(8); }        // BUG: leak
void nested(struct outer *o) { o->inner.get(8); } // BUG: leak
void by_typedef(Plain p) { p.get(8); }            // BUG: leak
void element(void) { table[1](8); }               // BUG: leak
void in_a_static(void) { own.gets[1](8); }        // BUG: leak
void neighbours(struct hooks *h, int i) {
  h->other(8);
  table[0](8);
  table[i](8);
  own.gets[0](8);
  not_local(8); // LEFT OUT: not_local:
}
void twice(struct hooks *h, void *p) {
  void (*const put)(void *) = h->put;
  put_hook(p);
  put(p); // BUG: Attempt to release already released
}
void hooks_are_still_read(struct hooks *h, void *p) {
  put_hook(h);
  h->put(p); // BUG: Use of memory after
}
