// Arenas of one shape. A sanitizer knows a pool by its address, so the one that is moved is not movable.
#include <cstdlib>

struct Point { long x, y; };
template <int> struct Arena {
  struct Chunk { Chunk *next; } *chunks = nullptr;
  char *at = nullptr, *end = nullptr;
  Arena() = default;
  Arena(Arena &&o) : chunks(o.chunks), at(o.at), end(o.end) { o.chunks = nullptr; o.at = o.end = nullptr; }
  void *get(size_t n) {
    if (n > size_t(end - at)) {
      Chunk *c = (Chunk *)malloc(4096);
      c->next = chunks; chunks = c; at = (char *)(c + 1); end = (char *)c + 4096;
    }
    at += n;
    return at - n;
  }
};

// expect [--assume]: assumed kind=alloc movable=true
extern "C" void stays(Arena<0> &a) { ((Point *)a.get(sizeof(Point)))->x = 1; ((Point *)a.get(sizeof(Point)))->y = 1; }
// expect [--assume]: assumed kind=alloc movable=false
extern "C" void moves(Arena<1> &a) { ((Point *)a.get(sizeof(Point)))->x = 1; ((Point *)a.get(sizeof(Point)))->y = 1; }
Arena<1> take(Arena<1> &a) { return static_cast<Arena<1> &&>(a); }

// The destructor of another class rewinds this one.
struct Scope { Arena<2> &a; char *mark; ~Scope() { a.at = mark; } };
// expect [--assume]: assumed kind=alloc movable=false
extern "C" void rewound(Arena<2> &a) { ((Point *)a.get(sizeof(Point)))->x = 1; Scope s{a, a.at}; ((Point *)a.get(sizeof(Point)))->y = 1; }
