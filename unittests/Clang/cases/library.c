// A shipped library in a system header. Clang knows g_malloc and g_free by name.
#include "library.h"

void clean(void) {
  g_free(g_strdup("a"));
  g_free(g_malloc(8));
}
void kept(void) { table_insert(g_strdup("a")); }
void only_read(void) { show(g_strdup("a")); } // BUG: leak
