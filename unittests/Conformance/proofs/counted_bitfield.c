// The count is a bit-field.
#include <stdlib.h>
#include <string.h>
#include <stdint.h>
struct o{unsigned kind:4,rc:28;long x;};
struct o*o_new(void){struct o*s=malloc(sizeof*s);if(s){s->rc=1;s->kind=2;}return s;}
void o_unref(struct o*s){if(--s->rc==0)free(s);}
// expect: recognized kind=alloc lifetime!=manual
void *use_new(void) { return o_new(); }
