// A class's operator new, an STL allocator and a memory resource are wrappers like any other.
// flags: -std=c++17
#include <cstdlib>
#include <memory>
#include <memory_resource>
#include <string>
inline void *must_get(size_t n) { void *p = malloc(n); if (!p) abort(); return p; }
struct Node {
  static void *operator new(size_t n) { return must_get(n); }
  static void operator delete(void *p) { free(p); }
  long id = 0;
};
template <typename T> struct Adaptor {
  T *allocate(size_t n) { return static_cast<T *>(must_get(n * sizeof(T))); }
  void deallocate(T *p, size_t) { free(p); }
};
struct Resource final : std::pmr::memory_resource {
  void *do_allocate(size_t n, size_t) override { return must_get(n); }
  void do_deallocate(void *p, size_t, size_t) override { free(p); }
  bool do_is_equal(const memory_resource &other) const noexcept override { return this == &other; }
};
struct Shape { virtual ~Shape() {} };
struct Label : Shape { std::string text; };
extern "C" {
Node *make_node() { return new Node; }
std::unique_ptr<Node> own_node() { return std::unique_ptr<Node>(new Node); }
std::unique_ptr<Node> own_filled() { auto node = std::make_unique<Node>(); node->id = 1; return node; }
std::unique_ptr<Shape> own_label() { return std::make_unique<Label>(); }

// expect: recognized kind=alloc family=malloc size=8
Node *use_new() { return new Node; }
// expect: recognized kind=alloc family=malloc size=8
Node *use_node() { return make_node(); }
// expect: recognized kind=alloc family=malloc size=8 result=arg0
std::unique_ptr<Node> use_owned() { return own_node(); }
// expect: recognized kind=alloc family=malloc size=8 result=arg0
std::unique_ptr<Node> use_filled() { return own_filled(); }
// expect [--assume]: recognized|assumed kind=alloc family=_Znwm result=arg0
std::unique_ptr<Shape> use_label() { return own_label(); }
// expect: recognized kind=alloc family=malloc size=24
long *use_allocate(Adaptor<long> &a) { return a.allocate(3); }
// expect: recognized kind=free family=malloc
void use_deallocate(Adaptor<long> &a, long *p) { a.deallocate(p, 3); }
// expect: recognized kind=alloc family=malloc size=24
void *use_resource(Resource &r) { return r.do_allocate(24, 8); }
}
