# nginx's pools, shared-memory slabs and wrappers of malloc. Compiled against the headers of 1.22.1.
# The facts were read in the source of 1.31.5.
#
# ngx_alloc_chain_link is not here: it reuses links that a macro gives back, which no call shows.
format: 1
description: nginx's pools, slabs and ngx_alloc
family: ngx_palloc
lifetime: arena
types: {ngx_int_t: intptr_t, ngx_uint_t: uintptr_t}
functions:
  # A request is no bound: ngx_array_push grows the newest block of a pool in place.
  - declare: void *ngx_palloc(ngx_pool_t *pool, size_t size)
    symbols: [ngx_palloc, ngx_pnalloc]
    kind: alloc
    pool: pool
    min-size: size
    contents: uninitialized
    on-failure: returns-null
  - {symbols: [ngx_pcalloc], like: ngx_palloc, contents: zeroed}
  # A build for a system without memalign ignores the alignment.
  - declare: void *ngx_pmemalign(ngx_pool_t *pool, size_t size, size_t alignment)
    like: ngx_palloc
    size: size
  # The bytes come from the string's data, and no terminator is added.
  - declare: u_char *ngx_pstrdup(ngx_pool_t *pool, ngx_str_t *s)
    kind: alloc
    pool: pool
    on-failure: returns-null
  # The block is the struct. The size is that of a second block, which is not described.
  - declare: ngx_buf_t *ngx_create_temp_buf(ngx_pool_t *pool, size_t size)
    kind: alloc
    pool: pool
    on-failure: returns-null
  - declare: ngx_array_t *ngx_array_create(ngx_pool_t *pool, ngx_uint_t count, size_t size)
    symbols: [ngx_array_create, ngx_list_create]
    kind: alloc
    pool: pool
    on-failure: returns-null
  # It releases only a large block. For a small one it returns NGX_DECLINED, and the block lives on.
  - declare: ngx_int_t ngx_pfree(ngx_pool_t *pool, void *block)
    kind: free
    pool: pool
    releases: block
    on-failure: returns-nonzero
    emit: always
  - declare: void ngx_reset_pool(ngx_pool_t *pool)
    symbols: [ngx_reset_pool, ngx_destroy_pool]
    kind: free-all
    pool: pool
  # ngx_destroy_pool releases the pool itself too, which is not described.
  - declare: ngx_pool_t *ngx_create_pool(size_t size, ngx_log_t *log)
    kind: alloc
    family: ngx_create_pool
    lifetime: unknown
    on-failure: returns-null

  - declare: void *ngx_slab_alloc(ngx_slab_pool_t *pool, size_t size)
    kind: alloc
    family: ngx_slab_alloc
    lifetime: manual
    pool: pool
    size: size
    contents: uninitialized
    on-failure: returns-null
  - {symbols: [ngx_slab_calloc], like: ngx_slab_alloc, contents: zeroed}
  # The caller holds the pool's lock here, and may or may not hold it where the block is freed.
  - {symbols: [ngx_slab_alloc_locked], like: ngx_slab_alloc, freed-by: none}
  - {symbols: [ngx_slab_calloc_locked], like: ngx_slab_calloc, freed-by: none}
  - declare: void ngx_slab_free(ngx_slab_pool_t *pool, void *block)
    symbols: [ngx_slab_free, ngx_slab_free_locked]
    kind: free
    family: ngx_slab_alloc
    lifetime: manual
    pool: pool
    releases: block
    emit: always

  # ngx_free is a macro for free.
  - declare: void *ngx_alloc(size_t size, ngx_log_t *log)
    kind: alloc
    family: malloc
    lifetime: manual
    size: size
    contents: uninitialized
    on-failure: returns-null
  - {symbols: [ngx_calloc], like: ngx_alloc, contents: zeroed}
  - declare: void *ngx_memalign(size_t alignment, size_t size, ngx_log_t *log)
    like: ngx_alloc
    variant: memalign
    align: alignment
