// A pool that fills its free list with the elements of containers.
#include <algorithm>
#include <deque>
#include <vector>

struct Node {
  Node *Next;
  long Value;
};

static Node *Spare, *Held;
static Node &held() { return *Held; }

extern "C" void put(void *Block) {
  static_cast<Node *>(Block)->Next = Spare;
  Spare = static_cast<Node *>(Block);
}

extern "C" void *get() {
  Node *Block = Spare;
  Spare = Block->Next;
  return Block;
}

int main() {
  std::vector<Node> First(4);
  for (Node &Part : First)
    put(&Part);
  std::deque<Node> Second(4);
  std::for_each(Second.begin(), Second.end(), [](Node &Part) { put(&Part); });

  std::vector<void *> Twice(2, get());
  for (void *Block : Twice)
    put(Block); // double free
  Held = static_cast<Node *>(get());
  for (int I = 0; I < 2; ++I)
    put(&held()); // double free
}
