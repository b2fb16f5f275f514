// flags: -flto -fwhole-program-vtables
// Hierarchies as programs have them: many overriders, thunks, decorators, and classes with their own operator delete.
#include <cstdlib>
using std::size_t;

struct Node {
  virtual ~Node() {}
  virtual Node *clone() const = 0;
  virtual Node *simplified() = 0;
  virtual void drop() { delete this; }
  virtual void unref() { if (--count == 0) delete this; }
  long count = 1;
};
template <int N> struct Leaf : Node {
  Node *clone() const override { return new Leaf; }
  Node *simplified() override { if (N == 17) return this; return new Leaf<0>; }
  long data[N + 1];
};
template <int N> Node *leaf(int n) { return n == N ? new Leaf<N> : leaf<N - 1>(n); }
template <> Node *leaf<0>(int) { return new Leaf<0>; }
Node *any_leaf(int n) { return leaf<40>(n); }

// One class has its own allocator, and in another the base is not at the start.
struct Item { virtual ~Item() {} };
struct Plain : Item {};
struct Own : Item {
  static void *operator new(size_t n) { return malloc(n); }
  static void operator delete(void *p) { free(p); }
};
struct First { virtual void first() {} long pad; };
struct Second : First, Item {};
Item *any_item(int n) { if (n == 0) return new Plain; if (n == 1) return new Own; return new Second; }

// The operator delete of one class releases nothing.
struct Token { virtual ~Token() {} };
struct Kept : Token { static void operator delete(void *) {} };
Token *any_token(int n) { if (n) return new Token; return new Kept; }

struct Heap {
  virtual void *get(size_t n) = 0;
  virtual void put(void *p) = 0;
  virtual void *get_more(size_t n) = 0;
  virtual void put_one(void *p) = 0;
};
struct System : First, Heap {
  void *get(size_t n) override { return malloc(n); }
  void put(void *p) override { free(p); }
  void *get_more(size_t n) override { return malloc(n); }
  void put_one(void *p) override { free(p); }
};
struct Counting : Heap {
  void *get(size_t n) override { total += n; return inner->get(n); }
  void put(void *p) override { inner->put(p); }
  // These two do not pass on what they are given.
  void *get_more(size_t n) override { return last = inner->get_more(n); }
  void put_one(void *p) override { inner->put_one(last); }
  Heap *inner;
  size_t total;
  void *last;
};
Heap *any_heap(int n) { if (n) return new System; return new Counting; }

struct File { long fd; };
struct Opener { virtual int open(int fd, File **out) = 0; };
struct Disk : Opener {
  int open(int fd, File **out) override { if (fd < 0) { *out = nullptr; return 1; } *out = new File{fd}; return 0; }
};
struct Memory : Opener { int open(int, File **out) override { *out = new File{0}; return 0; } };
Opener *any_opener(int n) { if (n) return new Disk; return new Memory; }

// No input has this override.
struct Maker { virtual void *make() { return malloc(8); } };
struct Elsewhere : Maker { virtual void key() {} void *make() override; };
struct Further : Elsewhere {};
Maker *any_maker(int n) { if (n) return new Maker; return new Further; }

namespace {
struct Hidden { virtual void *get(size_t n) { return calloc(n, 1); } };
}

extern "C" {
void *hidden_get(void *h, size_t n) { static Hidden only; return (h ? (Hidden *)h : &only)->get(n); }
void *clone_first(Node **all) { return all[0]->clone(); }

// expect: indirect-call
// expect [--assume]: assumed kind=alloc family=_Znwm size=null hook=Node->vtable+16
void *use_clone(Node *n) { return n->clone(); }
// expect [--assume]: assumed kind=alloc family=_Znwm
void *use_clone_first(Node **all) { return clone_first(all); }
// expect [--assume]: indirect-call
void *use_simplified(Node *n) { return n->simplified(); }
// expect [--assume]: assumed kind=free family=_Znwm releases=arg0
void use_drop(Node *n) { n->drop(); }
// expect [--assume]: indirect-call
void use_unref(Node *n) { n->unref(); }
// expect [--assume]: indirect-call
void use_destructor(Node *n) { n->~Node(); }
// expect [--assume]: assumed kind=free releases=arg0 families=["_Znwm","_Znwm+16","malloc"]
void use_delete_item(Item *i) { delete i; }
// expect [--assume]: indirect-call
void use_delete_token(Token *t) { delete t; }
// expect [--assume]: assumed kind=alloc family=malloc size=24
void *use_get(Heap *h) { return h->get(24); }
// expect [--assume]: assumed kind=free family=malloc releases=arg1
void use_put(Heap *h, void *p) { h->put(p); }
// expect [--assume]: indirect-call
void *use_get_more(Heap *h) { return h->get_more(24); }
// expect [--assume]: indirect-call
void use_put_one(Heap *h, void *p) { h->put_one(p); }
// expect [--assume]: assumed kind=alloc size=8 result=arg2
int use_open(Opener *o, File **f) { return o->open(1, f); }
// expect [--assume]: indirect-call
void *use_make(Maker *m) { return m->make(); }
// expect [--assume]: assumed kind=alloc size=8
void *use_hidden(void *h) { return hidden_get(h, 8); }
}
