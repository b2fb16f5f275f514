// Correct code that a bare "returns a block" or "frees it" would report.
#include <stddef.h>

struct builder { void *text; };
struct status { int code; };
struct pair { long a, b; };
void *get(size_t), *wrap(const void *), *describe(const void *), *get_sized(size_t *);
void *finish(struct builder *), *format(int, ...), *get_checked(struct status *);
void *collected(size_t), *map(size_t), *in_zone(void *), *by_value(struct pair);
void *other_prototype(int);
int get_into(void **), try_put(void *);
void put(void *), put_and_clear(void **), unref(const void *), zone_reset(void *);
void put_if(const void *, int);
static void *not_local(size_t n) { return (void *)n; }

void *kept(void) { return wrap(get(8)); }
void *kept_by_ellipsis(void) { return format(1, get(8)); }
void *only_read(void) { return describe(get(8)); } // BUG: leak
void *loaded(void) {
  struct builder b = {get(8)};
  return finish(&b);
}
size_t written(void) {
  size_t n;
  put(get_sized(&n));
  return n + 1;
}
void failure_by_argument(void) {
  struct status s = {0};
  void *p = get_checked(&s);
  if (!s.code)
    put(p);
}
void failure_ignored(struct status *s) { get_checked(s); } // BUG: leak

void through_parameters(void) {
  void *p;
  if (get_into(&p)) // LEFT OUT: get_into: the new pointer is not its result
    return;
  put_and_clear(&p); // LEFT OUT: put_and_clear: it is given the address
}
int counted(int *p) {
  unref(get(8)); // LEFT OUT: unref: by its lifetime
  unref(p);
  return *p;
}
void retried(void *p) {
  if (try_put(p)) // LEFT OUT: try_put: it may fail
    put(p);
}
void conditions(int flag, void *p) {
  put_if(get(8), flag); // LEFT OUT: put_if:
  put_if(p, 0);
  put_if(p, 1);
  put(p); // BUG: Attempt to release already released
}
void no_leaks(void *zone, struct pair both) {
  collected(8);       // LEFT OUT: collected: its lifetime is not 'manual'
  map(8);             // LEFT OUT: map: its result on failure
  other_prototype(8); // LEFT OUT: other_prototype:
  not_local(8);       // LEFT OUT: not_local:
  by_value(both);     // LEFT OUT: by_value:
  in_zone(zone);      // LEFT OUT: in_zone: a free-all
  zone_reset(zone);   // LEFT OUT: zone_reset: it does not name the blocks
}

extern const char *last_error;
extern void *current;
char failure_by_global(void) {
  last_error = NULL;
  void *p = get(8);
  if (!p)
    return *last_error;
  put(p);
  return *last_error; // BUG: null pointer
}
void other_globals_stay(void) {
  last_error = NULL;
  put(current);
  void *p = get(8);
  if (!p)
    put(current); // BUG: Attempt to release already released
  put(p);
}
