// The usual C++ intrusive count.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <atomic>
struct Node { std::atomic<int> refs{1}; long v = 0; };
extern "C" {
Node *node_new() { return new Node; }
void node_unref(Node *n) { if (--n->refs == 0) delete n; }
// expect: recognized kind=alloc lifetime!=manual
Node *use_new() { return node_new(); }
}
