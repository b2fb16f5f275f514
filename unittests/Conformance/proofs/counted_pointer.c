// The count is in a block of its own.
#include <stdlib.h>
#include <string.h>
#include <stdint.h>
struct o{int*rc;long x;};
struct o*o_new(void){struct o*s=malloc(sizeof*s);if(!s)abort();s->rc=malloc(4);*s->rc=1;return s;}
void o_unref(struct o*s){if(--*s->rc==0){free(s->rc);free(s);}}
// expect: recognized kind=alloc lifetime!=manual
void *use_new(void) { return o_new(); }
