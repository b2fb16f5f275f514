// The test is made under a lock and kept in a flag.
#include <stdlib.h>
#include <string.h>
#include <stdint.h>
#include <pthread.h>
struct o{pthread_mutex_t m;int rc;};
struct o*o_new(void){struct o*s=calloc(1,sizeof*s);if(s)s->rc=1;return s;}
void o_unref(struct o*s){int last=0;pthread_mutex_lock(&s->m);s->rc--;if(!s->rc)last=1;pthread_mutex_unlock(&s->m);if(last)free(s);}
// expect: recognized kind=alloc lifetime!=manual
void *use_new(void) { return o_new(); }
