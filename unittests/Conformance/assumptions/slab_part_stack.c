// A stack of free blocks that starts with the parts of one block.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
static void *stack[64];
static int top;
void give(void *x) { stack[top++] = x; }
void init(void) { char *b = malloc(16 * 32); if (!b) abort(); for (int i = 0; i < 32; i++) stack[top++] = b + 16 * i; }
void *take(void) { if (top) return stack[--top]; return malloc(16); }
// expect [--assume]: unknown-name|assumed family!=malloc
void *use_take(void) { return take(); }
