// flags: -flto -fwhole-program-vtables
// Overrides and tables of which no one entry is true.
#include <stdlib.h>

struct File { long fd; };
struct Heap {
  virtual void *resize(void *p, size_t n) = 0;
  virtual void put(void *p) = 0;
  virtual void open(File **out) = 0;
};
struct System : Heap {
  void *resize(void *p, size_t n) override { return realloc(p, n ? n : 1); }
  void put(void *p) override { if (busy) throw 1; free(p); }
  void open(File **out) override { if (busy) throw 1; *out = new File; }
  bool busy;
};
// It throws when the old block is gone, and returns when the call that it passes on has failed.
struct Careless : Heap {
  void *resize(void *p, size_t n) override { p = inner->resize(p, n); if (!--left) throw 1; return p; }
  void put(void *p) override { try { inner->put(p); } catch (...) {} }
  void open(File **out) override { try { inner->open(out); } catch (...) {} }
  Heap *inner;
  long left;
};
Heap *any_heap(int n) { if (n) return new System; return new Careless; }

// Every object has this base at a place that is known only at run time.
struct Shared { virtual ~Shared() {} virtual void run() = 0; long id; };
struct Sharer : virtual Shared { void run() override {} long more; };
Shared *any_shared() { return new Sharer; }

// One slot stands for both instances.
static char buffer[64];
static void *peek(size_t) { return buffer; }
template <class T> struct Table { void *(*get)(size_t); };
Table<long> fresh{malloc};
Table<double> stale{peek};

struct Hooks { void *(*get)(size_t) = malloc; } hooks;
void install(Hooks *h) { h->get = [](size_t) -> void * { return buffer; }; }
struct Lambdas { void *(*get)(size_t); };
void install(Lambdas *l) { l->get = [](size_t n) { return malloc(n); }; }

extern "C" {
// expect [--assume]: indirect-call
void *use_resize(Heap *h, void *p) { return h->resize(p, 8); }
// expect [--assume]: indirect-call
void use_put(Heap *h, void *p) { h->put(p); }
// expect [--assume]: indirect-call
void use_open(Heap *h, File **f) { h->open(f); }
// expect [--assume]: indirect-call
void use_delete(Shared *s) { delete s; }
void *use_fresh(Table<long> *t) { return t->get(8); }
// expect [--assume]: indirect-call
void *use_stale() { return stale.get(8); }
// expect [--assume]: indirect-call
void *use_hooks(Hooks *h) { return h->get(8); }
// expect [--assume]: assumed kind=alloc family=malloc size=8
void *use_lambda(Lambdas *l) { return l->get(8); }
}
