// vasprintf's documented failure is -1, and programs test for just that.
#define _GNU_SOURCE
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

int must_render(char **out, const char *pattern, va_list rest) {
  int length = vasprintf(out, pattern, rest);
  if (length == -1) abort();
  return length;
}
char *rendered(const char *pattern, ...) {
  char *text;
  va_list rest;
  va_start(rest, pattern);
  must_render(&text, pattern, rest);
  va_end(rest);
  return text;
}
// The same with `< 0`.
char *number(int n) { char *text; if (asprintf(&text, "%d", n) < 0) abort(); return text; }

// expect [--assume]: recognized|assumed kind=alloc
int use_must(char **out, va_list rest) { return must_render(out, "x", rest); }
// expect [--assume]: recognized|assumed kind=alloc family=malloc
char *use_rendered(void) { return rendered("%d", 1); }
// expect: recognized kind=alloc
char *use_number(void) { return number(1); }

// Another number is no sign of failure.
char *careless(int n) { char *text; if (asprintf(&text, "%d", n) == -2) abort(); return text; }
// expect [--assume]: unknown-name
char *use_careless(void) { return careless(1); }
// An entry says only that the status is negative.
// expect: unknown-name
char *use_unproved(void) { return rendered("%d", 1); }
