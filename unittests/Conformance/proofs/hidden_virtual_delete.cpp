// `delete b` with a virtual destructor releases the argument.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
struct Box { virtual ~Box() {} int v; };
extern "C" {
Box *box_new() { return new Box; }
int *unbox(Box *b) { int *r = new int(b->v); delete b; return r; }
// expect: recognized|unknown-name kind=realloc releases=arg0
int *use_unbox(Box *b) { return unbox(b); }
}
