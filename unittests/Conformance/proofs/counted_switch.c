// The test is a switch.
#include <stdlib.h>
#include <string.h>
#include <stdint.h>
struct o{int rc;long x;};
int o_create(struct o**out){struct o*s=malloc(sizeof*s);if(!s)return -1;s->rc=1;*out=s;return 0;}
void o_unref(struct o*s){switch(--s->rc){case 0:free(s);break;case -1:abort();}}
// expect: recognized kind=alloc lifetime!=manual
int use_new(struct o **p) { return o_create(p); }
