# Zephyr's heaps and memory slabs. Every entry was read, none compiled: kernel/mempool.c at commit
# 022566e6a4d5, kernel/kheap.c at 0059aade512a, kernel/mem_slab.c at 005401f7b02d, lib/heap/heap.c
# at 01b8849a177d and <zephyr/sys/sys_heap.h> at 02616d2a795c. The newer functions were read in a
# fork, Embeint/zephyr: k_realloc at 4ebe10b4f3ff, and k_heap_calloc and k_heap_realloc at
# 11cb28f23441.
#
# In a sys_heap, and the k_heap around one, a request is no bound: a program may use all that
# sys_heap_usable_size reports.
format: 1
description: Zephyr system heap, k_heap, sys_heap and memory slabs
types:
  k_timeout_t: any
size-queries:
  - declare: size_t sys_heap_usable_size(struct sys_heap *heap, void *block)
    family: [sys_heap_alloc, k_heap_alloc]
    block: block
functions:
  # Movable: a block's header names its heap, and only k_realloc and k_free read it.
  - declare: void *k_malloc(size_t size)
    kind: alloc
    family: k_malloc
    size: size
    contents: uninitialized
    on-failure: returns-null
    movable: true
  - declare: void *k_calloc(size_t count, size_t size)
    kind: alloc
    family: k_malloc
    size: count * size
    contents: zeroed
    on-failure: returns-null
    movable: true
  - declare: void *k_aligned_alloc(size_t alignment, size_t size)
    kind: alloc
    family: k_malloc
    size: size
    align: alignment
    contents: uninitialized
    on-failure: returns-null
    movable: true
  - declare: void *k_realloc(void *block, size_t size)
    kind: realloc
    family: k_malloc
    size: size
    contents: uninitialized
    on-zero-size: frees
    on-failure: returns-null
    movable: true
  - declare: void k_free(void *block)
    kind: free
    family: k_malloc
    emit: always
    movable: true

  - declare: void *k_heap_alloc(struct k_heap *heap, size_t size, k_timeout_t timeout)
    kind: alloc
    family: k_heap_alloc
    pool: heap
    min-size: size
    contents: uninitialized
    on-failure: returns-null
  - declare: void *k_heap_calloc(struct k_heap *heap, size_t count, size_t size,
      k_timeout_t timeout)
    kind: alloc
    family: k_heap_alloc
    pool: heap
    min-size: count * size
    contents: zeroed
    on-failure: returns-null
  - declare: void *k_heap_aligned_alloc(struct k_heap *heap, size_t alignment, size_t size,
      k_timeout_t timeout)
    kind: alloc
    family: k_heap_alloc
    pool: heap
    min-size: size
    align: alignment
    contents: uninitialized
    on-failure: returns-null
  - declare: void *k_heap_realloc(struct k_heap *heap, void *block, size_t size,
      k_timeout_t timeout)
    kind: realloc
    family: k_heap_alloc
    pool: heap
    releases: block
    min-size: size
    contents: uninitialized
    on-failure: returns-null
  - declare: void k_heap_free(struct k_heap *heap, void *block)
    kind: free
    family: k_heap_alloc
    pool: heap
    releases: block
    emit: always

  - declare: void *sys_heap_alloc(struct sys_heap *heap, size_t size)
    kind: alloc
    family: sys_heap_alloc
    pool: heap
    min-size: size
    contents: uninitialized
    on-failure: returns-null
  - declare: void *sys_heap_aligned_alloc(struct sys_heap *heap, size_t alignment, size_t size)
    kind: alloc
    family: sys_heap_alloc
    pool: heap
    min-size: size
    align: alignment
    contents: uninitialized
    on-failure: returns-null
  - declare: void *sys_heap_noalign_alloc(struct sys_heap *heap, size_t ignored, size_t size)
    kind: alloc
    family: sys_heap_alloc
    pool: heap
    min-size: size
    contents: uninitialized
    on-failure: returns-null
  - declare: void *sys_heap_realloc(struct sys_heap *heap, void *block, size_t size)
    kind: realloc
    family: sys_heap_alloc
    pool: heap
    releases: block
    min-size: size
    contents: uninitialized
    on-zero-size: frees
    on-failure: returns-null
  - declare: void *sys_heap_aligned_realloc(struct sys_heap *heap, void *block, size_t alignment,
      size_t size)
    kind: realloc
    family: sys_heap_alloc
    pool: heap
    releases: block
    min-size: size
    align: alignment
    contents: uninitialized
    on-zero-size: frees
    on-failure: returns-null
  - declare: void sys_heap_free(struct sys_heap *heap, void *block)
    kind: free
    family: sys_heap_alloc
    pool: heap
    releases: block
    emit: always

  # k_mem_slab_free is absent. Before 3.5 it took the address of the pointer and since then it takes
  # the pointer, and with opaque pointers the two have one type. So a missing free proves no leak.
  - declare: int k_mem_slab_alloc(struct k_mem_slab *slab, void **out, k_timeout_t timeout)
    kind: alloc
    family: k_mem_slab_alloc
    pool: slab
    result: out
    on-failure: returns-negative
    lifetime: unknown
