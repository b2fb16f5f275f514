// The decrement is a compare-and-swap loop.
#include <stdlib.h>
#include <string.h>
#include <stdint.h>
struct o{int rc;long x;};
struct o*o_new(void){struct o*s=malloc(sizeof*s);if(s)s->rc=1;return s;}
void o_unref(struct o*s){int v=__atomic_load_n(&s->rc,0);while(!__atomic_compare_exchange_n(&s->rc,&v,v-1,1,5,0));if(v==1)free(s);}
// expect: recognized kind=alloc lifetime!=manual
void *use_new(void) { return o_new(); }
