// libraries: openssl
// packages: libssl-dev
// targets: x86_64-linux-gnu
// read: CRYPTO_malloc_array CRYPTO_calloc CRYPTO_realloc_array
// read: CRYPTO_clear_realloc_array CRYPTO_secure_malloc_array
// read: CRYPTO_secure_calloc
#include <openssl/crypto.h>
