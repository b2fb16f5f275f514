#pragma clang system_header
char *g_strdup(const char *);
void *g_malloc(unsigned long), g_free(void *);
void table_insert(void *value), show(const char *text);
