#include <stddef.h>

struct buffer {
  char *data;
  size_t room;
};

struct pool {
  char *next, *end_of_last;
  size_t room_of_last, slot;
  struct buffer history[8];
};

extern struct pool pool;
extern size_t noted_room;
extern char *current;

void *get(size_t n), *get_and_tell(size_t n, size_t *room);
void *resize(void *p, size_t n), put(void *p);

size_t round_up(size_t n), room_of_current(void);
double room_as_double(void *p);
char *end_of(void *p);
const char *text_that_fills(void *p);
_Bool has_room(void *p, size_t n);
void adopt(struct buffer *b, char *p), note_room(void *p);
void extend(void *p, size_t n), extend_last(size_t n);

static inline size_t room_in_header(void *p) { return ((size_t *)p)[-1]; }
