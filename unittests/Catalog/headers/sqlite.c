// libraries: sqlite
// packages: libsqlite3-dev
// targets: x86_64-linux-gnu i686-linux-gnu aarch64-linux-gnu x86_64-w64-mingw32
// flags: -ffreestanding -idirafter /usr/include
#include <sqlite3.h>
