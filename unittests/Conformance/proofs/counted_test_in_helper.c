// The decrement is in the caller and the test in a helper.
#include <stdlib.h>
#include <string.h>
#include <stdint.h>
struct o{int rc;long x;};
struct o*o_new(void){struct o*s=malloc(sizeof*s);if(s)s->rc=1;return s;}
struct o*o_clone(const struct o*a){struct o*s=malloc(sizeof*s);if(s){memcpy(s,a,sizeof*s);s->rc=1;}return s;}
void o_maybe_free(struct o*s){if(s->rc==0)free(s);}
void o_unref(struct o*s){s->rc--;o_maybe_free(s);}
// expect: recognized kind=alloc lifetime!=manual
void *use_new(void) { return o_new(); }
