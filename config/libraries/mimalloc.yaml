# mimalloc under its own names. Compiled against mimalloc.h of 2.0.9, and read in the source of
# 2.0.9 and 2.4.1. The mi_theap_ functions were read in mimalloc.h of 3.4.3.
#
# A request is no bound: a program may use all that mi_usable_size reports or mi_expand grants.
#
# Failure is unknown outside the mi_new forms: a build with MI_XMALLOC aborts where others return
# null. mi_expand never moves or releases a block, and mi_cfree ignores one that is not mimalloc's,
# so neither is here.
#
# No allocation claims an alignment, because 2.0.9 does not always deliver it. Asked for 512 bytes
# on a boundary of 256, it can return an odd multiple of 128, and its aligned reallocations keep
# the misalignment of the old block.
format: 1
description: mimalloc's mi_ functions and first-class heaps
family: mi_malloc
size-queries:
  - declare: size_t mi_usable_size(const void *block)
    symbols: [mi_usable_size, mi_malloc_size, mi_malloc_usable_size]
functions:
  - declare: void *mi_malloc(size_t size)
    symbols: [mi_malloc, mi_malloc_small, mi_valloc, mi_new_nothrow]
    kind: alloc
    min-size: size
    contents: uninitialized
  - declare: void *mi_zalloc(size_t size)
    symbols: [mi_zalloc, mi_zalloc_small]
    kind: alloc
    min-size: size
    contents: zeroed
  - declare: void *mi_mallocn(size_t count, size_t size)
    kind: alloc
    min-size: count * size
    contents: uninitialized
  - declare: void *mi_calloc(size_t count, size_t size)
    kind: alloc
    min-size: count * size
    contents: zeroed
  - declare: void *mi_malloc_aligned(size_t size, size_t alignment)
    symbols: [mi_malloc_aligned, mi_new_aligned_nothrow]
    kind: alloc
    min-size: size
    contents: uninitialized
  - declare: void *mi_zalloc_aligned(size_t size, size_t alignment)
    kind: alloc
    min-size: size
    contents: zeroed
  - declare: void *mi_calloc_aligned(size_t count, size_t size, size_t alignment)
    kind: alloc
    min-size: count * size
    contents: zeroed
  - declare: void *mi_malloc_aligned_at(size_t size, size_t alignment, size_t offset)
    kind: alloc
    min-size: size
    contents: uninitialized
  - declare: void *mi_zalloc_aligned_at(size_t size, size_t alignment, size_t offset)
    kind: alloc
    min-size: size
    contents: zeroed
  - declare: void *mi_calloc_aligned_at(size_t count, size_t size, size_t alignment, size_t offset)
    kind: alloc
    min-size: count * size
    contents: zeroed
  - declare: char *mi_strdup(const char *s)
    kind: alloc
    min-size: strlen(s) + 1
    copies: s
  - declare: char *mi_strndup(const char *s, size_t n)
    kind: alloc
    min-size: strnlen(s, n) + 1
    copies: s
  - declare: char *mi_realpath(const char *path, char *resolved)
    kind: alloc
    only-if: resolved == null

  - declare: void *mi_realloc(void *block, size_t size)
    kind: realloc
    min-size: size
    contents: uninitialized
    on-zero-size: allocates
  - declare: void *mi_reallocn(void *block, size_t count, size_t size)
    symbols: [mi_reallocn, mi_reallocarray]
    kind: realloc
    min-size: count * size
    contents: uninitialized
    on-zero-size: allocates
  - declare: void *mi_reallocf(void *block, size_t size)
    kind: realloc
    min-size: size
    contents: uninitialized
    on-zero-size: allocates
    releases-on-failure: true
  - declare: void *mi_realloc_aligned(void *block, size_t size, size_t alignment)
    kind: realloc
    min-size: size
    contents: uninitialized
    on-zero-size: allocates
  - declare: void *mi_realloc_aligned_at(void *block, size_t size, size_t alignment, size_t offset)
    kind: realloc
    min-size: size
    contents: uninitialized
    on-zero-size: allocates
  # The added bytes are zero only if the old block came from a zeroing call too.
  - declare: void *mi_rezalloc(void *block, size_t size)
    kind: realloc
    min-size: size
    on-zero-size: allocates
  - declare: void *mi_recalloc(void *block, size_t count, size_t size)
    kind: realloc
    min-size: count * size
    on-zero-size: allocates
  - declare: void *mi_rezalloc_aligned(void *block, size_t size, size_t alignment)
    kind: realloc
    min-size: size
    on-zero-size: allocates
  - declare: >-
      void *mi_rezalloc_aligned_at(void *block, size_t size, size_t alignment, size_t offset)
    kind: realloc
    min-size: size
    on-zero-size: allocates
  - declare: void *mi_recalloc_aligned(void *block, size_t count, size_t size, size_t alignment)
    symbols: [mi_recalloc_aligned, mi_aligned_recalloc]
    kind: realloc
    min-size: count * size
    on-zero-size: allocates
  - declare: >-
      void *mi_recalloc_aligned_at(void *block, size_t count, size_t size, size_t alignment,
      size_t offset)
    symbols: [mi_recalloc_aligned_at, mi_aligned_offset_recalloc]
    kind: realloc
    min-size: count * size
    on-zero-size: allocates

  - declare: void mi_free(void *block)
    symbols: [mi_free, mi_free_small]
    kind: free
    emit: always
  - declare: void mi_free_size(void *block, size_t size)
    kind: free
    size: size
  - declare: void mi_free_aligned(void *block, size_t alignment)
    kind: free
    align: alignment
  - declare: void mi_free_size_aligned(void *block, size_t size, size_t alignment)
    kind: free
    size: size
    align: alignment

  # Counterparts of POSIX, BSD and Windows functions.
  - declare: void *mi_aligned_alloc(size_t alignment, size_t size)
    symbols: [mi_aligned_alloc, mi_memalign]
    kind: alloc
    min-size: size
    contents: uninitialized
  - declare: int mi_posix_memalign(void **out, size_t alignment, size_t size)
    kind: alloc
    min-size: size
    contents: uninitialized
    result: out
  - declare: void *mi_pvalloc(size_t size)
    kind: alloc
    min-size: size
    contents: uninitialized
  # For 0 bytes, 2.0.9 allocates and 2.4.1 frees.
  - declare: int mi_reallocarr(void *slot, size_t count, size_t size)
    kind: realloc
    min-size: count * size
    contents: uninitialized
    result: slot
    releases: deref(slot)
  - declare: unsigned char *mi_mbsdup(const unsigned char *s)
    kind: alloc
    min-size: strlen(s) + 1
    copies: s
  - declare: unsigned short *mi_wcsdup(const unsigned short *s)
    kind: alloc
    copies: s
  - declare: int mi_dupenv_s(char **out, size_t *length, const char *name)
    kind: alloc
    result: out
  - declare: int mi_wdupenv_s(unsigned short **out, size_t *length, const unsigned short *name)
    kind: alloc
    result: out

  # These fail as operator new does, but mi_free releases their blocks. The forms with a count
  # return null if the product overflows and the new handler returns, so their failure is unknown.
  - declare: void *mi_new(size_t size)
    kind: alloc
    min-size: size
    contents: uninitialized
    on-failure: does-not-return
  - declare: void *mi_new_n(size_t count, size_t size)
    kind: alloc
    min-size: count * size
    contents: uninitialized
  - declare: void *mi_new_aligned(size_t size, size_t alignment)
    kind: alloc
    min-size: size
    contents: uninitialized
    on-failure: does-not-return
  - declare: void *mi_new_realloc(void *block, size_t size)
    kind: realloc
    min-size: size
    contents: uninitialized
    on-zero-size: allocates
    on-failure: does-not-return
  - declare: void *mi_new_reallocn(void *block, size_t count, size_t size)
    kind: realloc
    min-size: count * size
    contents: uninitialized
    on-zero-size: allocates
  - declare: void *mi_heap_alloc_new(mi_heap_t *heap, size_t size)
    kind: alloc
    pool: heap
    min-size: size
    contents: uninitialized
    on-failure: does-not-return
  - declare: void *mi_heap_alloc_new_n(mi_heap_t *heap, size_t count, size_t size)
    kind: alloc
    pool: heap
    min-size: count * size
    contents: uninitialized

  # Heaps. mi_heap_delete releases the heap and keeps its blocks; mi_heap_destroy releases both.
  - declare: mi_heap_t *mi_heap_new(void)
    kind: alloc
    family: mi_heap_new
    lifetime: unknown
  - declare: mi_heap_t *mi_heap_new_in_arena(int arena)
    kind: alloc
    family: mi_heap_new
    lifetime: unknown
  - declare: mi_heap_t *mi_heap_new_ex(int tag, bool allow_destroy, int arena)
    kind: alloc
    family: mi_heap_new
    lifetime: unknown
  - declare: void mi_heap_delete(mi_heap_t *heap)
    kind: free
    family: mi_heap_new
    lifetime: unknown
    emit: always
  - declare: void mi_heap_destroy(mi_heap_t *heap)
    kind: free-all
    pool: heap

  - declare: void *mi_heap_malloc(mi_heap_t *heap, size_t size)
    symbols: [mi_heap_malloc, mi_heap_malloc_small]
    kind: alloc
    pool: heap
    min-size: size
    contents: uninitialized
  - declare: void *mi_heap_zalloc(mi_heap_t *heap, size_t size)
    kind: alloc
    pool: heap
    min-size: size
    contents: zeroed
  - declare: void *mi_heap_mallocn(mi_heap_t *heap, size_t count, size_t size)
    kind: alloc
    pool: heap
    min-size: count * size
    contents: uninitialized
  - declare: void *mi_heap_calloc(mi_heap_t *heap, size_t count, size_t size)
    kind: alloc
    pool: heap
    min-size: count * size
    contents: zeroed
  - declare: void *mi_heap_malloc_aligned(mi_heap_t *heap, size_t size, size_t alignment)
    kind: alloc
    pool: heap
    min-size: size
    contents: uninitialized
  - declare: void *mi_heap_zalloc_aligned(mi_heap_t *heap, size_t size, size_t alignment)
    kind: alloc
    pool: heap
    min-size: size
    contents: zeroed
  - declare: >-
      void *mi_heap_calloc_aligned(mi_heap_t *heap, size_t count, size_t size, size_t alignment)
    kind: alloc
    pool: heap
    min-size: count * size
    contents: zeroed
  - declare: >-
      void *mi_heap_malloc_aligned_at(mi_heap_t *heap, size_t size, size_t alignment,
      size_t offset)
    kind: alloc
    pool: heap
    min-size: size
    contents: uninitialized
  - declare: >-
      void *mi_heap_zalloc_aligned_at(mi_heap_t *heap, size_t size, size_t alignment,
      size_t offset)
    kind: alloc
    pool: heap
    min-size: size
    contents: zeroed
  - declare: >-
      void *mi_heap_calloc_aligned_at(mi_heap_t *heap, size_t count, size_t size,
      size_t alignment, size_t offset)
    kind: alloc
    pool: heap
    min-size: count * size
    contents: zeroed
  - declare: char *mi_heap_strdup(mi_heap_t *heap, const char *s)
    kind: alloc
    pool: heap
    min-size: strlen(s) + 1
    copies: s
  - declare: char *mi_heap_strndup(mi_heap_t *heap, const char *s, size_t n)
    kind: alloc
    pool: heap
    min-size: strnlen(s, n) + 1
    copies: s
  - declare: char *mi_heap_realpath(mi_heap_t *heap, const char *path, char *resolved)
    kind: alloc
    pool: heap
    only-if: resolved == null

  # These name no pool: a block that is resized in place stays in the heap that it came from.
  # mi_heap_destroy may release it all the same, so a missing free need not be a leak.
  - declare: void *mi_heap_realloc(mi_heap_t *heap, void *block, size_t size)
    kind: realloc
    min-size: size
    contents: uninitialized
    releases: block
    on-zero-size: allocates
    lifetime: unknown
  - declare: void *mi_heap_reallocn(mi_heap_t *heap, void *block, size_t count, size_t size)
    kind: realloc
    min-size: count * size
    contents: uninitialized
    releases: block
    on-zero-size: allocates
    lifetime: unknown
  - declare: void *mi_heap_reallocf(mi_heap_t *heap, void *block, size_t size)
    kind: realloc
    min-size: size
    contents: uninitialized
    releases: block
    on-zero-size: allocates
    releases-on-failure: true
    lifetime: unknown
  - declare: >-
      void *mi_heap_realloc_aligned(mi_heap_t *heap, void *block, size_t size, size_t alignment)
    kind: realloc
    min-size: size
    contents: uninitialized
    releases: block
    on-zero-size: allocates
    lifetime: unknown
  - declare: >-
      void *mi_heap_realloc_aligned_at(mi_heap_t *heap, void *block, size_t size,
      size_t alignment, size_t offset)
    kind: realloc
    min-size: size
    contents: uninitialized
    releases: block
    on-zero-size: allocates
    lifetime: unknown
  - declare: void *mi_heap_rezalloc(mi_heap_t *heap, void *block, size_t size)
    kind: realloc
    min-size: size
    releases: block
    on-zero-size: allocates
    lifetime: unknown
  - declare: void *mi_heap_recalloc(mi_heap_t *heap, void *block, size_t count, size_t size)
    kind: realloc
    min-size: count * size
    releases: block
    on-zero-size: allocates
    lifetime: unknown
  - declare: >-
      void *mi_heap_rezalloc_aligned(mi_heap_t *heap, void *block, size_t size, size_t alignment)
    kind: realloc
    min-size: size
    releases: block
    on-zero-size: allocates
    lifetime: unknown
  - declare: >-
      void *mi_heap_rezalloc_aligned_at(mi_heap_t *heap, void *block, size_t size,
      size_t alignment, size_t offset)
    kind: realloc
    min-size: size
    releases: block
    on-zero-size: allocates
    lifetime: unknown
  - declare: >-
      void *mi_heap_recalloc_aligned(mi_heap_t *heap, void *block, size_t count, size_t size,
      size_t alignment)
    kind: realloc
    min-size: count * size
    releases: block
    on-zero-size: allocates
    lifetime: unknown
  - declare: >-
      void *mi_heap_recalloc_aligned_at(mi_heap_t *heap, void *block, size_t count, size_t size,
      size_t alignment, size_t offset)
    kind: realloc
    min-size: count * size
    releases: block
    on-zero-size: allocates
    lifetime: unknown

  # These also report the usable size.
  - declare: void *mi_umalloc(size_t size, size_t *usable)
    symbols: [mi_umalloc, mi_umalloc_small]
    like: mi_malloc
  - declare: void *mi_uzalloc_small(size_t size, size_t *usable)
    like: mi_zalloc
  - declare: void *mi_ucalloc(size_t count, size_t size, size_t *usable)
    like: mi_calloc
  - declare: void *mi_umalloc_aligned(size_t size, size_t alignment, size_t *usable)
    like: mi_malloc
  - declare: void *mi_uzalloc_aligned(size_t size, size_t alignment, size_t *usable)
    like: mi_zalloc
  - declare: void *mi_urealloc(void *block, size_t size, size_t *old_usable, size_t *usable)
    like: mi_realloc
  - declare: void mi_ufree(void *block, size_t *usable)
    like: mi_free

  # A thread's part of a heap, in version 3. It is no pool: mi_heap_destroy takes the heap, and
  # releases these blocks too.
  - declare: void *mi_theap_malloc(mi_theap_t *part, size_t size)
    symbols: [mi_theap_malloc, mi_theap_malloc_small]
    like: mi_malloc
    lifetime: unknown
  - declare: void *mi_theap_zalloc(mi_theap_t *part, size_t size)
    symbols: [mi_theap_zalloc, mi_theap_zalloc_small]
    like: mi_zalloc
    lifetime: unknown
  - declare: void *mi_theap_calloc(mi_theap_t *part, size_t count, size_t size)
    like: mi_calloc
    lifetime: unknown
  - declare: void *mi_theap_malloc_aligned(mi_theap_t *part, size_t size, size_t alignment)
    like: mi_malloc
    lifetime: unknown
  - declare: void *mi_theap_realloc(mi_theap_t *part, void *block, size_t size)
    like: mi_realloc
    on-zero-size: unknown
    lifetime: unknown
