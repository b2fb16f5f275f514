// Bugs: leak use-after-free double-free
#include "alloc.h"
#include "../bug.h"

static void run(void) {
  struct message *m[4];
  for (int i = 0; i < 4; i++) { m[i] = message_new(); m[i]->id = i; }
  for (int i = bug("leak"); i < 4; i++) message_delete(m[i]);
  if (bug("use-after-free")) sink = m[1]->id;
  if (bug("double-free")) message_delete(m[3]);
  message_delete(message_new());
}
