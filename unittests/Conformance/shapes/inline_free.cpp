// with: inline_free.other.cpp
// Each file has a copy of an inline free, and only the callers in the other show what it is.
#include "inline_free.h"
extern "C" {
// expect [--assume]: assumed kind=free releases=arg1
void use_put(Heap &h, void *p) { h.put(p, 24); }
// expect [--assume]: unknown-name
void use_note(Heap &h, void *p) { h.note(p); }
}
