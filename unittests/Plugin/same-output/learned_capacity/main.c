// options: config=profile.yaml
// The profile says `size`, yet each function finds out in its own way that its
// block is larger, and uses all of it.
#include "pool.h"
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define WAY(name) __attribute__((noinline)) static char *name(size_t n)
#define FILL(length) return memset(p, 'x', length)

WAY(in_a_struct) { struct buffer b; char *p = get(5); adopt(&b, p); FILL(b.room); }
WAY(as_an_end_pointer) { char *p = get(n); FILL(end_of(p) - p); }
WAY(as_a_double) { char *p = get(5); FILL(room_as_double(p)); }
WAY(in_a_global) { char *p = get(5); note_room(p); FILL(noted_room); }
WAY(of_a_global) { char *p = current = get(5); FILL(room_of_current()); }
WAY(in_the_header) { char *p = get(5); FILL(room_in_header(p)); }
WAY(by_masking) { char *p = get(5); FILL(*(size_t *)(((uintptr_t)p & ~15) - 8)); }
WAY(in_the_block) { char *p = get(5); FILL(p[0]); }
WAY(by_measuring) { char *p = get(5); FILL(strlen(p)); }
WAY(left_by_the_allocator) { char *p = get(5); FILL(pool.room_of_last); }
WAY(from_the_pools_end) { char *p = get(n); FILL(pool.end_of_last - p); }
WAY(through_a_parameter) { size_t room; char *p = get_and_tell(5, &room); FILL(room); }
WAY(asked_beforehand) { size_t room = round_up(n); char *p = get(n); FILL(room); }
WAY(read_beforehand) { size_t room = pool.slot; char *p = get(5); FILL(room); }
WAY(kept_in_a_volatile) { volatile size_t room = round_up(5); char *p = get(5); FILL(room); }
WAY(from_the_next_block) { char *p = get(5), *q = get(5); FILL(q - p - 16); }
WAY(extended) { char *p = get(5); extend(p, 32); FILL(32); }
WAY(extended_as_the_last) { char *p = get(5); extend_last(32); FILL(32); }
WAY(resized_in_place) { char *p = get(5), *q = resize(p, 32); if (q != p) return q; FILL(32); }
WAY(by_a_yes_or_no) { char *p = get(5); if (!has_room(p, 32)) return p; FILL(32); }
WAY(by_a_test_of_the_pool) { char *p = get(5); if (pool.room_of_last < 32) return p; FILL(32); }
WAY(by_a_test_of_the_end) { char *p = get(5); if (pool.end_of_last < p + 32) return p; FILL(32); }
WAY(as_a_text) { char *p = get(5); return strcpy(p, text_that_fills(p)); }
WAY(for_printing) { char *p = get(5); snprintf(p, room_in_header(p), "%*s", 31, "x"); return p; }
WAY(after_a_first_check) { char *p = get(5); memset(p, 0, n); FILL(room_in_header(p)); }

WAY(in_a_copy_of_the_pool) {
  char *p = get(5);
  struct pool copy = pool;
  FILL(copy.history[n - 2].room);
}

WAY(in_the_previous_round) {
  char *p = get(5);
  for (size_t i = 0, room = 1; i < n; i++) {
    memset(p, 'x', room);
    note_room(p);
    room = noted_room;
  }
  return p;
}

// At -O3 the sanitizer's test moves out of the loop, ahead of the question.
WAY(inside_a_loop) {
  struct wide { char first, rest[31]; } *p = get(5);
  for (size_t i = 0; i < n * 9; i++)
    if (has_room(p, sizeof *p)) p->rest[i % 31] = 'x';
  return &p->first;
}

WAY(before_one_field_is_used) {
  struct wide { char first, rest[31]; } *p = get(5);
  if (pool.room_of_last >= sizeof *p) p->first = 'x';
  put(p);
  return get(32);
}

__attribute__((noinline)) static char *
fill_all(char *const p __attribute__((pass_object_size(0)))) {
  return __builtin___memset_chk(p, 'x', room_in_header(p), __builtin_object_size(p, 0));
}
WAY(in_a_callee_that_is_told_the_size) { return fill_all(get(5)); }

int main(int argc, char **argv) {
  char *(*ways[])(size_t) = {
      in_a_struct, as_an_end_pointer, as_a_double, in_a_global, of_a_global,
      in_the_header, by_masking, in_the_block, by_measuring, left_by_the_allocator,
      from_the_pools_end, through_a_parameter, asked_beforehand, read_beforehand,
      kept_in_a_volatile, from_the_next_block, extended, extended_as_the_last,
      resized_in_place, by_a_yes_or_no, by_a_test_of_the_pool, by_a_test_of_the_end,
      as_a_text, for_printing, after_a_first_check, in_a_copy_of_the_pool,
      in_the_previous_round, inside_a_loop, before_one_field_is_used,
      in_a_callee_that_is_told_the_size};
  for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
    printf("%zu:%d ", i, ways[i](argc + 4)[30]);
    fflush(stdout);
  }
  puts("");
}
