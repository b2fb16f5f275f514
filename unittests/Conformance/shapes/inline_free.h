#include <cstddef>
struct Heap {
  struct Link { Link *next; };
  Link *bins[8];
  void *last;
  void *get(size_t n);
  void put_large(void *p);
  void put(void *p, size_t n) {
    if (n >= 128) return put_large(p);
    static_cast<Link *>(p)->next = bins[n / 16];
    bins[n / 16] = static_cast<Link *>(p);
  }
  void note(void *p) { last = p; }
};
