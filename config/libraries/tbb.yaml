# oneTBB's scalable allocator, its memory pools, and the calls behind its C++ allocator templates.
# Compiled against the headers of 2021.8. The C++ names are the Itanium manglings for targets whose
# size_t is unsigned long.
#
# A request is no bound where scalable_msize or rml::pool_msize reports the usable size. The
# aligned reallocs free a block for 0 bytes only if the alignment is a power of two.
format: 1
description: oneTBB's scalable allocator, memory pools and C++ allocators
family: scalable_malloc
size-queries:
  - declare: size_t scalable_msize(void *block)
    family: [scalable_malloc, scalable_aligned_malloc]
  - declare: size_t pool_msize(MemoryPool *pool, void *block)
    symbols: [_ZN3rml10pool_msizeEPNS_10MemoryPoolEPv]
    family: rml_pool_malloc
    block: block
functions:
  - declare: void *scalable_malloc(size_t size)
    kind: alloc
    min-size: size
    contents: uninitialized
    on-failure: returns-null
  - declare: void *scalable_calloc(size_t count, size_t size)
    kind: alloc
    min-size: count * size
    contents: zeroed
    on-failure: returns-null
  - declare: int scalable_posix_memalign(void **out, size_t alignment, size_t size)
    kind: alloc
    min-size: size
    align: alignment
    contents: uninitialized
    result: out
    on-failure: returns-nonzero
  - declare: void *scalable_realloc(void *block, size_t size)
    kind: realloc
    min-size: size
    contents: uninitialized
    on-zero-size: frees
    on-failure: returns-null
  - declare: void scalable_free(void *block)
    kind: free
    emit: always

  - declare: void *scalable_aligned_malloc(size_t size, size_t alignment)
    kind: alloc
    family: scalable_aligned_malloc
    min-size: size
    align: alignment
    contents: uninitialized
    on-failure: returns-null
  - declare: void *scalable_aligned_realloc(void *block, size_t size, size_t alignment)
    kind: realloc
    family: scalable_aligned_malloc
    min-size: size
    align: alignment
    contents: uninitialized
    on-failure: returns-null
  - declare: void scalable_aligned_free(void *block)
    kind: free
    family: scalable_aligned_malloc
    emit: always

  # tbb::tbb_allocator and tbb::cache_aligned_allocator.
  - declare: void *allocate_memory(size_t size)
    symbols: [_ZN3tbb6detail2r115allocate_memoryEm]
    kind: alloc
    family: tbb_allocate_memory
    size: size
    contents: uninitialized
    on-failure: does-not-return
  - declare: void deallocate_memory(void *block)
    symbols: [_ZN3tbb6detail2r117deallocate_memoryEPv]
    kind: free
    family: tbb_allocate_memory
    emit: always
  - declare: void *cache_aligned_allocate(size_t size)
    symbols: [_ZN3tbb6detail2r122cache_aligned_allocateEm]
    kind: alloc
    family: tbb_cache_aligned_allocate
    size: size
    contents: uninitialized
    on-failure: does-not-return
  - declare: void cache_aligned_deallocate(void *block)
    symbols: [_ZN3tbb6detail2r124cache_aligned_deallocateEPv]
    kind: free
    family: tbb_cache_aligned_allocate
    emit: always

  # tbb::memory_pool and tbb::fixed_pool. A pool's memory comes from its owner, who may have filled
  # it.
  - declare: void *pool_malloc(MemoryPool *pool, size_t size)
    symbols: [_ZN3rml11pool_mallocEPNS_10MemoryPoolEm]
    kind: alloc
    family: rml_pool_malloc
    pool: pool
    min-size: size
    on-failure: returns-null
    lifetime: arena
  - declare: void *pool_aligned_malloc(MemoryPool *pool, size_t size, size_t alignment)
    symbols: [_ZN3rml19pool_aligned_mallocEPNS_10MemoryPoolEmm]
    kind: alloc
    family: rml_pool_malloc
    pool: pool
    min-size: size
    align: alignment
    on-failure: returns-null
    lifetime: arena
  - declare: void *pool_realloc(MemoryPool *pool, void *block, size_t size)
    symbols: [_ZN3rml12pool_reallocEPNS_10MemoryPoolEPvm]
    kind: realloc
    family: rml_pool_malloc
    pool: pool
    min-size: size
    releases: block
    on-zero-size: frees
    on-failure: returns-null
    lifetime: arena
  - declare: >-
      void *pool_aligned_realloc(MemoryPool *pool, void *block, size_t size, size_t alignment)
    symbols: [_ZN3rml20pool_aligned_reallocEPNS_10MemoryPoolEPvmm]
    kind: realloc
    family: rml_pool_malloc
    pool: pool
    min-size: size
    align: alignment
    releases: block
    on-failure: returns-null
    lifetime: arena
  - declare: bool pool_free(MemoryPool *pool, void *block)
    symbols: [_ZN3rml9pool_freeEPNS_10MemoryPoolEPv]
    kind: free
    family: rml_pool_malloc
    pool: pool
    releases: block
    lifetime: arena
    emit: always
  - declare: bool pool_reset(MemoryPool *pool)
    symbols: [_ZN3rml10pool_resetEPNS_10MemoryPoolE, _ZN3rml12pool_destroyEPNS_10MemoryPoolE]
    kind: free-all
    family: rml_pool_malloc
    pool: pool
    lifetime: arena
