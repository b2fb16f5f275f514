// libraries: cpython
// packages: libpython3-dev pkgconf
// targets: x86_64-linux-gnu
// flags: $(pkg-config --cflags python3)
#include <Python.h>
