// libraries: postgres
// packages: libc6-dev
// unpack: postgresql-server-dev-15 libpq-dev
// targets: x86_64-linux-gnu
// flags: -I $UNPACKED/postgresql-server-dev-15/usr/include/postgresql/15/server
// flags: -I $UNPACKED/libpq-dev/usr/include/postgresql
#include <postgres_fe.h>

#include <libpq-fe.h>
