// Methods, overloads, templates and virtual calls.
#include <stddef.h>

namespace ns {
struct Pool {
  void *get(size_t n) { return Next += n; }
  void *get(int);
  void put(void *);
  static void *shared(size_t);
  char *Next;
};
struct Node { void destroy() const; };
struct Base {
  virtual void *take(size_t);
  virtual void *allocate(size_t);
};
template <typename T> T *make(size_t);
Node *fresh();
} // namespace ns
using namespace ns;

void clean(Pool &P) { P.put(P.get(sizeof(int))); }
void method(Pool &P) { P.get(sizeof(int)); } // BUG: leak
void overload(Pool &P) { P.get(8); }
void staticMethod(Pool &P) { P.shared(8); } // BUG: leak
void instance() { make<int>(8); }           // BUG: leak
void otherInstance() { make<char>(8); }
template <typename T> void twice(T &P, void *Block) {
  P.put(Block);
  [&] { P.put(Block); }(); // BUG: Attempt to release already released
}
void instantiate(Pool &P, void *Block) { twice(P, Block); }
void slot(Base &B) { B.allocate(8); } // BUG: leak
void mayBeOverridden(Base &B) { B.take(8); }
void qualified(Base &B) { B.Base::take(8); } // BUG: leak
void releasesThis(Pool &P) {
  if (auto *N = static_cast<Node *>(P.get(sizeof(Node))))
    N->destroy(); // LEFT OUT: ns::Node::destroy() const: it releases 'this'
}
void factory() { delete fresh(); } // LEFT OUT: ns::fresh(): the analyzer cannot pair
