# What GCC's transactional memory runtime puts in place of malloc, calloc and free inside a
# transaction. Read, not compiled: from libitm.h and alloc_c.cc of GCC (commit 0199003d90ca).
#
# No free is emitted: it must be _ITM_free inside a transaction, and free outside.
format: 1
description: GCC transactional memory (_ITM_malloc)
family: malloc
functions:
  - declare: void *_ITM_malloc(size_t size)
    kind: alloc
    size: size
    contents: uninitialized
    on-failure: returns-null
    freed-by: none
  - declare: void *_ITM_calloc(size_t count, size_t size)
    kind: alloc
    size: count * size
    contents: zeroed
    on-failure: returns-null
    freed-by: none
  # The release waits for the commit. If the transaction aborts, the call is undone with the rest.
  - declare: void _ITM_free(void *block)
    kind: free
    lifetime: unknown
