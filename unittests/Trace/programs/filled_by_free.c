// Pools that fill their free list by calling their own free.
#include <stdint.h>
#include <stdlib.h>

typedef struct Node {
  struct Node *Next;
  long Value;
} Node;

static Node *Spare, Table[4], Other[4], Third[4], Fourth[8], Fifth[8], Stray, *Cursor;

static Node *slot(Node *All, int Index) { return All + Index; }

void put(void *Block) {
  ((Node *)Block)->Next = Spare;
  Spare = Block;
}

void checked_put(void *Block) { put(Block); }

void *get(void) {
  if (!Spare)
    for (int I = 0; I < 4; ++I)
      put(&Table[I]);
  Node *Block = Spare;
  Spare = Block->Next;
  return Block;
}

static void add(Node *Part) { put(Part); }
static void addAt(int Index) { put(&Fifth[Index]); }

static void drop(Node *Block) {
  put(Block); // double free
}

int main(void) {
  put(get());
  Node *Chunk = malloc(4 * sizeof *Chunk);
  for (Node *Part = Chunk; Part < Chunk + 4; ++Part)
    checked_put(Part);
  for (int Round = 0; Round < 2; ++Round) {
    Spare = NULL;
    for (int I = 0; I < 4; ++I) {
      Node *Part = Other + I;
      put(Part);
    }
    put(get());
  }
  for (uintptr_t At = (uintptr_t)Third; At < (uintptr_t)(Third + 4); At += 16)
    put((Node *)At); // NOLINT(performance-no-int-to-ptr)
  for (int I = 0; I < 4; ++I)
    put(slot(Fourth, I));
  for (Cursor = Fourth + 4; Cursor < Fourth + 8;)
    put(Cursor++);
  for (int I = 0; I < 4; ++I)
    add(&Fifth[I]);
  for (int I = 4; I < 8; ++I)
    addAt(I);

  Node *Twice[2] = {get()};
  Twice[1] = Twice[0];
  for (int I = 0; I < 2; ++I)
    drop(Twice[I]);
  free(Chunk);

  for (int I = 0; I < 1; ++I)
    put(&Stray); // false claim: put: kind
}
