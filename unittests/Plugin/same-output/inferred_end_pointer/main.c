// options: infer
// The usable size comes back as an end pointer, and in a global.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *xmalloc(size_t n);
char *end_of(char *p);
void note_room(char *p);
extern size_t room;

int main(int argc, char **argv) {
  char *p = xmalloc(10);
  memset(p, 'x', end_of(p) - p);
  char *q = xmalloc(10);
  note_room(q);
  memset(q, 'y', room);
  printf("%c%c\n", p[argc], q[argc]);
  free(p);
  free(q);
}
