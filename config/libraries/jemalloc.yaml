# jemalloc's extended interface, and the whole interface of a build with the prefix je_. Compiled
# against jemalloc/jemalloc.h of 5.3.0, with and without its renaming macros. je_pvalloc and the
# sized frees of C23 were read in the development branch at commit 295e48944b20.
#
# Failure is unknown: the xmalloc option turns a null result into an abort. A request is no bound:
# sallocx reports the real size, and xallocx grows a block in place. Resizing to 0 bytes is
# undefined for rallocx, and the zero_realloc option decides it for je_realloc.
format: 1
description: jemalloc's mallocx interface and its je_ prefixed names
family: je_malloc
size-queries:
  - declare: size_t malloc_usable_size(void *block)
    family: malloc
  - declare: size_t sallocx(const void *block, int flags)
    family: malloc
  - declare: size_t je_malloc_usable_size(void *block)
  - declare: size_t je_sallocx(const void *block, int flags)
functions:
  # Without a prefix jemalloc is the program's malloc, so free and dallocx take each other's
  # blocks. The low six bits of the flags hold the logarithm of an alignment, which no key can
  # extract.
  - declare: void *mallocx(size_t size, int flags)
    kind: alloc
    family: malloc
    min-size: size
    contents: uninitialized
    zeroed-if: flags & 0x40
  # MALLOCX_ZERO clears only what lies past the old usable size, so not all of the added bytes.
  - declare: void *rallocx(void *block, size_t size, int flags)
    kind: realloc
    family: malloc
    min-size: size
  - declare: void dallocx(void *block, int flags)
    kind: free
    family: malloc
    emit: always
    free-operands: [flags=0]
  - declare: void sdallocx(void *block, size_t size, int flags)
    kind: free
    family: malloc
    size: size

  # A prefixed build is a heap of its own, beside the C library's.
  - declare: void *je_malloc(size_t size)
    kind: alloc
    min-size: size
    contents: uninitialized
  - {symbols: [je_valloc, je_pvalloc], like: je_malloc, variant: memalign}
  - declare: void *je_calloc(size_t count, size_t size)
    kind: alloc
    min-size: count * size
    contents: zeroed
  - declare: void *je_aligned_alloc(size_t alignment, size_t size)
    symbols: [je_aligned_alloc, je_memalign]
    kind: alloc
    min-size: size
    align: alignment
    contents: uninitialized
    variant: memalign
  - declare: int je_posix_memalign(void **out, size_t alignment, size_t size)
    kind: alloc
    min-size: size
    align: alignment
    contents: uninitialized
    result: out
    variant: memalign
  - declare: void *je_mallocx(size_t size, int flags)
    kind: alloc
    min-size: size
    contents: uninitialized
    zeroed-if: flags & 0x40
  - declare: void *je_realloc(void *block, size_t size)
    kind: realloc
    min-size: size
    contents: uninitialized
  - declare: void *je_rallocx(void *block, size_t size, int flags)
    kind: realloc
    min-size: size
  - declare: void je_free(void *block)
    kind: free
    emit: always
  # These two find the size class from their operands, and an alignment may have raised it.
  - declare: void je_free_sized(void *block, size_t size)
    kind: free
    size: size
    releases-variants: plain
  - declare: void je_free_aligned_sized(void *block, size_t alignment, size_t size)
    kind: free
    size: size
    align: alignment
    releases-variants: memalign
  - declare: void je_dallocx(void *block, int flags)
    kind: free
  - declare: void je_sdallocx(void *block, size_t size, int flags)
    kind: free
    size: size
