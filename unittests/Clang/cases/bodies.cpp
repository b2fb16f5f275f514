// Blocks that are made by a model and released by a body, or the reverse.
#include <stdlib.h>

struct Base {
  virtual void *get(size_t) = 0;
  virtual void put(void *) = 0;
  virtual ~Base() {}
};
struct Heap : Base {
  void *get(size_t n) override { return (char *)malloc(n + 8) + 8; }
  void put(void *p) override { free((char *)p - 8); }
};
struct Node {
  static void *operator new(size_t n) { return (char *)malloc(n + 8) + 8; }
  static void operator delete(void *p) { free((char *)p - 8); }
};
Node *make();
void drop(Node *);

void virtualFree() {
  Heap H;
  static_cast<Base &>(H).put(H.get(8));
}
void virtualAllocation() {
  Heap H;
  H.put(static_cast<Base &>(H).get(8));
}
void deleted() { delete make(); }
void dropped() { drop(new Node); }
void mismatch() { drop((Node *)malloc(8)); } // BUG: should be deallocated
void leak() { new Node; }                    // BUG: leak
