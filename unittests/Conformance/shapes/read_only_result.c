// A reader's cursor moves as a pool's does.
// flags: -g
#include <stddef.h>

struct input { const char *at; size_t left; };
struct point { long x, y; };

const void *take(struct input *in, size_t n) {
  if (in->left < n) return NULL;
  const char *p = in->at;
  in->left -= n;
  in->at += n;
  return p;
}
// expect [--assume]: unknown-name
void read_from(struct input *in, struct point **p) { *p = (struct point *)take(in, sizeof **p); (*p)->x = 0; }
void read_to(struct input *in) { struct point *p = (struct point *)take(in, sizeof *p); p->y = 0; }
void read_more(struct input *in) { struct point *p = (struct point *)take(in, sizeof *p); p->x = 0; }
