// Several references are dropped at once.
#include <stdlib.h>
#include <string.h>
#include <stdint.h>
struct o{int rc;long x;};
struct o*o_new(void){struct o*s=malloc(sizeof*s);if(s)s->rc=1;return s;}
void o_unref(struct o*s,int n){s->rc-=n;if(s->rc<=0)free(s);}
// expect: recognized kind=alloc lifetime!=manual
void *use_new(void) { return o_new(); }
