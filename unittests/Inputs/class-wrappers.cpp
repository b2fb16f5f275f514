// Allocators as C++ programs write them, marked as in hard-wrappers.c.
#include <cstdlib>
#include <new>

struct Node {
  static void *operator new(std::size_t n);
  static void operator delete(void *p) noexcept;
  explicit Node(long Value) : Value(Value) {}
  long Value;
};

// infer: alloc family=_Znwm size=n contents=uninitialized on-failure=does-not-return touches=[]
void *Node::operator new(std::size_t n) { return ::operator new(n); }

// infer: free family=_Znwm releases=p touches=[]
void Node::operator delete(void *p) noexcept { ::operator delete(p); }

// infer: alloc family=_Znwm size=8 on-failure=does-not-return touches=[]
Node *make(long Value) { return new Node(Value); }

// infer: alloc family=_Znam size=n*4 contents=uninitialized on-failure=does-not-return touches=[]
int *makeArray(std::size_t n) { return new int[n]; }

// infer: alloc family=malloc size=n contents=uninitialized on-failure=does-not-return touches=[]
void *throws(std::size_t n) {
  while (true) {
    if (void *p = std::malloc(n))
      return p;
    std::new_handler Handler = std::get_new_handler();
    if (!Handler)
      throw std::bad_alloc();
    Handler();
  }
}

void mayThrow();

// infer: none; after an exception it returns without freeing
void freesUnlessThrown(void *p) {
  try {
    mayThrow();
    std::free(p);
  } catch (...) {
  }
}
