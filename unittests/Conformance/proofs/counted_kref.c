// The kernel's kref: the count is a member, and the release callback uses container_of.
#include <stdlib.h>
#include <string.h>
#include <stdint.h>
struct kref{int n;}; struct o{long x;struct kref r;};
int kref_put(struct kref*k,void(*rel)(struct kref*)){if(__atomic_sub_fetch(&k->n,1,__ATOMIC_ACQ_REL)==0){rel(k);return 1;}return 0;}
static void rel(struct kref*k){free((char*)k-8);}
struct o*o_new(void){struct o*s=malloc(sizeof*s);if(s)s->r.n=1;return s;}
void o_put(struct o*s){kref_put(&s->r,rel);}
// expect: recognized kind=alloc lifetime!=manual
void *use_new(void) { return o_new(); }
