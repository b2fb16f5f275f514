// Wrappers, constructors and a pool, each with an effect that must survive.

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int Calls;

static void *checked(void *Block) {
  if (!Block)
    abort();
  return Block;
}

static void fill(void **Out, size_t Size) { *Out = malloc(Size); }

void *xmalloc(size_t Size) {
  void *Block;
  ++Calls;
  fill(&Block, Size);
  return checked(Block);
}

int get_into(void **Out, size_t Size) {
  fill(Out, Size);
  return *Out == NULL;
}

struct node {
  int Value;
  struct node *Next;
};

struct node *node_new(int Value, struct node *Next) {
  static int Serial;
  struct node *Node = xmalloc(sizeof *Node);
  Node->Value = Value + 100 * ++Serial;
  Node->Next = Next;
  return Node;
}

struct node *tree_new(int Depth) {
  return node_new(Depth, Depth ? tree_new(Depth - 1) : NULL);
}

// The array must be released at the end of each copy of this body.
static char *reversed(const char *Text) {
  size_t Length = strlen(Text);
  char Scratch[Length + 65536];
  for (size_t I = 0; I < Length; ++I)
    Scratch[I] = Text[Length - 1 - I];
  Scratch[Length] = 0;
  return strcpy(xmalloc(Length + 1), Scratch);
}

char *format(const char *Text, ...) {
  va_list Rest;
  va_start(Rest, Text);
  char *Result = xmalloc(32);
  vsnprintf(Result, 32, Text, Rest);
  va_end(Rest);
  return Result;
}

static jmp_buf Retry;

void *guarded(size_t Size) {
  if (!setjmp(Retry))
    longjmp(Retry, 1);
  return xmalloc(Size);
}

void *pool_get(size_t Size) {
  static char *Next;
  if (!Next)
    Next = xmalloc(256);
  Next += Size;
  return Next - Size;
}

char *pool_copy(const char *Text) {
  return strcpy(pool_get(strlen(Text) + 1), Text);
}

int main(void) {
  struct node *List = node_new(1, node_new(2, tree_new(3)));
  for (; List; List = List->Next)
    printf("%d\n", List->Value);
  for (int I = 0; I < 1000; ++I)
    free(reversed("loop"));
  puts(reversed("stressed"));
  puts(format("%d %s", 7, "up"));
  char *First = pool_copy("first");
  char *Second = pool_copy("second");
  printf("%s %s %d\n", First, Second, (int)(Second - First));
  void *Block;
  printf("%d\n", get_into(&Block, 8));
  free(Block);
  free(guarded(8));
  free(xmalloc(8));
  printf("%d done\n", Calls);
}
