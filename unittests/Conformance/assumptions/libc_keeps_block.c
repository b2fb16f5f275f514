// putenv and insque are specified to keep their first argument.
#include <search.h>
#include <stdlib.h>
#include <string.h>
char *env_set(char *s) { char *p = strdup(s); if (p) putenv(p); return p; }
void *q_new(void *head) { void *e = malloc(32); if (!e) abort(); insque(e, head); return e; }
// expect [--assume]: unknown-name
char *use_env(char *s) { return env_set(s); }
// expect [--assume]: unknown-name
void *use_q(void *h) { return q_new(h); }
