// flags: -flto -fwhole-program-vtables
// Allocators and factories behind an interface, whose implementations differ.
#include <cstdlib>
using std::size_t;

struct Heap {
  virtual ~Heap() {}
  virtual void *get(size_t n) = 0;
  virtual void put(void *p) = 0;
};
struct System : Heap {
  void *get(size_t n) override { return malloc(n); }
  void put(void *p) override { free(p); }
};
struct Operators : Heap {
  void *get(size_t n) override { return ::operator new(n); }
  void put(void *p) override { ::operator delete(p); }
};
// Its deleting destructor calls that of another, and must not be taken to pass its own call on.
struct Owning : Heap {
  ~Owning() override { delete inner; }
  void *get(size_t n) override { return inner->get(n); }
  void put(void *p) override { inner->put(p); }
  Heap *inner;
};
Heap *any_heap(int n) { if (n == 0) return new System; if (n == 1) return new Operators; return new Owning; }

// The base class's methods are placeholders.
struct Optional {
  virtual void *get(size_t) { return nullptr; }
  virtual void put(void *) {}
};
struct Present : Optional {
  void *get(size_t n) override { return malloc(n); }
  void put(void *p) override { free(p); }
};
Optional *any_optional(int n) { if (n) return new Optional; return new Present; }

// A factory with an out-parameter, and its decorator.
struct File { long fd; };
struct Opener { virtual void open(int fd, File **out) = 0; };
struct Disk : Opener { void open(int fd, File **out) override { *out = new File{fd}; } };
struct Wrapper : Opener { void open(int fd, File **out) override { inner->open(fd, out); } Opener *inner; };
Opener *any_opener(int n) { if (n) return new Disk; return new Wrapper; }

// No free goes with these two families, so the factory cannot have one of its own.
struct Mixed { virtual ~Mixed() {} virtual void *make() { return new long; } };
struct MixedMore : Mixed { void *make() override { return malloc(8); } };
Mixed *any_mixed(int n) { if (n) return new Mixed; return new MixedMore; }

// Where a virtual base lies in its object is known only at run time.
struct Shared { virtual ~Shared() {} long id; };
struct Sharer : virtual Shared { long more; };
Shared *any_shared() { return new Sharer; }

extern "C" {
// expect [--assume]: assumed kind=alloc family=Heap->vtable+16 size=24
void *use_get(Heap *h) { return h->get(24); }
// expect [--assume]: assumed kind=free family=Heap->vtable+16 releases=arg1
void use_put(Heap *h, void *p) { h->put(p); }
// expect [--assume]: assumed kind=free family=_Znwm releases=arg0
void use_delete(Heap *h) { delete h; }
// expect [--assume]: assumed kind=alloc family=malloc size=24
void *use_optional_get(Optional *o) { return o->get(24); }
// expect [--assume]: assumed kind=free family=malloc releases=arg1
void use_optional_put(Optional *o, void *p) { o->put(p); }
// expect [--assume]: assumed kind=alloc family=_Znwm size=8 result=arg2
void use_open(Opener *o, File **f) { o->open(1, f); }
// expect [--assume]: indirect-call
void *use_mixed(Mixed *m) { return m->make(); }
// expect [--assume]: indirect-call
void use_delete_shared(Shared *s) { delete s; }
}
