// libraries: glib
// packages: libglib2.0-dev pkgconf
// targets: x86_64-linux-gnu
// flags: $(pkg-config --cflags glib-2.0)
// read: g_free_sized g_aligned_free_sized
#include <glib.h>
#include <glib/gprintf.h>
