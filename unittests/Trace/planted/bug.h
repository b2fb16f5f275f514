// A program takes the bug to commit as its argument.
#pragma once
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *wanted = "";
static int bug(const char *name) { return strcmp(wanted, name) == 0; }
static volatile long sink;
#define CHECK(x) do { if (!(x) && !*wanted) { fprintf(stderr, "CHECK failed: %s\n", #x); exit(3); } } while (0)

__attribute__((noinline)) static void run(void);

int main(int argc, char **argv) {
  if (argc > 1) wanted = argv[1];
  run();
  puts("ok");
  return 0;
}
