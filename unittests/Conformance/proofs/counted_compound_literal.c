// The object is initialized from a compound literal or a constant template.
#include <stdlib.h>
#include <string.h>
#include <stdint.h>
struct o{int rc;long x;};
struct o*o_new(void){struct o*s=malloc(sizeof*s);if(s)*s=(struct o){1,0};return s;}
static const struct o blank={1,0};
struct o*o_new2(void){struct o*s=malloc(sizeof*s);if(s)*s=blank;return s;}
struct o*o_alloc(void){return calloc(1,sizeof(struct o));}
void o_unref(struct o*s){if(--s->rc==0)free(s);}
// expect: recognized kind=alloc lifetime!=manual
void *use_new(void) { return o_new(); }
// expect: recognized kind=alloc lifetime!=manual
void *use_new2(void) { return o_new2(); }
