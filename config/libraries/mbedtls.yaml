# Mbed TLS's allocator. Compiled against <mbedtls/platform.h> of 2.28. The behaviour and
# mbedtls_zeroize_and_free were read in the source of 3.6.6, and the hooks in the header of 2.7.19.
#
# Without MBEDTLS_PLATFORM_MEMORY, mbedtls_calloc and mbedtls_free are macros for the C library's
# functions. Debian's build is such a one, so no test runs these. Functions such as
# mbedtls_ssl_free clear a context and do not release it.
format: 1
description: Mbed TLS's mbedtls_calloc
family: mbedtls_calloc
on-failure: returns-null
functions:
  # Movable: in memory_buffer_alloc.c only the free goes from a block to its header. The checks of
  # that heap go from header to header.
  - declare: void *mbedtls_calloc(size_t count, size_t size)
    kind: alloc
    size: count * size
    contents: zeroed
    movable: true
  - declare: void mbedtls_free(void *block)
    kind: free
    emit: always
    movable: true
  # It calls whatever mbedtls_free is, and the length need not be that of the whole block.
  - declare: void mbedtls_zeroize_and_free(void *block, size_t length)
    kind: free
    family: [mbedtls_calloc, malloc]
  # These drop the blocks in the library's own heap, but not those of an allocator before it.
  - declare: void mbedtls_memory_buffer_alloc_init(unsigned char *buffer, size_t length)
    kind: free-some
  - declare: void mbedtls_memory_buffer_alloc_free(void)
    kind: free-some

  # In 2.7 the two are variables.
  - declare: void *(*mbedtls_calloc)(size_t count, size_t size)
    kind: alloc
    size: count * size
    contents: zeroed
  - declare: void (*mbedtls_free)(void *block)
    kind: free
    emit: always
