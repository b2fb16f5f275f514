// The count is of extra holders, and starts at calloc's 0.
#include <stdlib.h>
#include <string.h>
#include <stdint.h>
struct o{int rc;long x;};
struct o*o_new(void){struct o*s=calloc(1,sizeof*s);return s;}
void o_ref(struct o*s){s->rc++;}
void o_unref(struct o*s){if(s->rc--==0)free(s);}
// expect: recognized kind=alloc lifetime!=manual
void *use_new(void) { return o_new(); }
