#include "inline_free.h"
void *Heap::get(size_t n) {
  if (n >= 128 || !bins[n / 16]) return nullptr;
  Link *first = bins[n / 16];
  bins[n / 16] = first->next;
  return first;
}
struct Point { long x, y, z; };
void show(Point *);
void plot(Heap &h) {
  Point *a = static_cast<Point *>(h.get(sizeof(Point))); a->y = 1; show(a);
  Point *b = static_cast<Point *>(h.get(sizeof(Point))); b->y = 2; show(b);
  h.put(a, sizeof *a);
  h.note(b);
}
