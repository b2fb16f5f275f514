// libraries: mbedtls
// packages: libc6-dev
// unpack: libmbedtls-dev
// targets: x86_64-linux-gnu
// flags: -I $UNPACKED/libmbedtls-dev/usr/include -DMBEDTLS_PLATFORM_MEMORY
// read: mbedtls_zeroize_and_free
#include <mbedtls/memory_buffer_alloc.h>
#include <mbedtls/platform.h>
