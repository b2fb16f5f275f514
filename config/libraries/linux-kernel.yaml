# The Linux kernel's allocators, under their old names and the _noprof names that they have had
# since 6.10. Compiled against the headers of 6.1 and 6.12, and the facts read in the source of
# 6.12.122. Older names were read in the source of their day, most in slab.h at commit 0116523cfffa.
# What came after 6.12 (tokens, alignments, the nolock forms, kvfree_atomic and
# vmalloc_huge_node_noprof) was read in the patches that added it. The prototypes for a kernel
# without CONFIG_SLAB_BUCKETS were read too.
#
# Sizes follow the headers' own __alloc_size. But code older than 6.1 may use all that ksize
# reports, so under a name that those kernels have, a request to kmalloc is only a minimum. The
# value of __GFP_ZERO varies by version, so contents are unknown wherever the flags decide. A
# request for 0 bytes may give ZERO_SIZE_PTR, which is neither null nor a block of its own. krealloc
# returns that after freeing the block, which no value of on-zero-size describes.
format: 1
description: Linux kernel slab, vmalloc, page, device-managed and DMA allocators
types:
  dma_addr_t: any
  gfp_t: unsigned
  # A struct of one unsigned long, where the target passes it as that integer.
  kmalloc_token_t: unsigned long
size-queries:
  - declare: size_t ksize(const void *block)
    family: [kmalloc, kmem_cache_alloc]
functions:
  # kmalloc, and what its inline forms call.
  - declare: void *kmalloc(size_t size, gfp_t flags)
    kind: alloc
    family: kmalloc
    local: true
    min-size: size
    on-failure: returns-null
  - declare: void *kmalloc_noprof(size_t size, gfp_t flags)
    kind: alloc
    family: kmalloc
    local: true
    size: size
    on-failure: returns-null
  - declare: void *kmalloc_node(size_t size, gfp_t flags, int node)
    kind: alloc
    family: kmalloc
    local: true
    min-size: size
    on-failure: returns-null
  - declare: void *kmalloc_node_noprof(size_t size, gfp_t flags, int node)
    kind: alloc
    family: kmalloc
    local: true
    size: size
    on-failure: returns-null
  - declare: void *kmalloc_array(size_t count, size_t size, gfp_t flags)
    kind: alloc
    family: kmalloc
    local: true
    min-size: count * size
    on-failure: returns-null
  - declare: void *kmalloc_array_noprof(size_t count, size_t size, gfp_t flags)
    kind: alloc
    family: kmalloc
    local: true
    size: count * size
    on-failure: returns-null
  - declare: void *kmalloc_array_node(size_t count, size_t size, gfp_t flags, int node)
    kind: alloc
    family: kmalloc
    local: true
    min-size: count * size
    on-failure: returns-null
  - declare: void *kmalloc_array_node_noprof(size_t count, size_t size, gfp_t flags, int node)
    kind: alloc
    family: kmalloc
    local: true
    size: count * size
    on-failure: returns-null
  - declare: void *kzalloc(size_t size, gfp_t flags)
    kind: alloc
    family: kmalloc
    local: true
    min-size: size
    contents: zeroed
    on-failure: returns-null
  - declare: void *kzalloc_noprof(size_t size, gfp_t flags)
    kind: alloc
    family: kmalloc
    local: true
    size: size
    contents: zeroed
    on-failure: returns-null
  - declare: void *kzalloc_node(size_t size, gfp_t flags, int node)
    kind: alloc
    family: kmalloc
    local: true
    min-size: size
    contents: zeroed
    on-failure: returns-null
  - declare: void *kcalloc(size_t count, size_t size, gfp_t flags)
    kind: alloc
    family: kmalloc
    local: true
    min-size: count * size
    contents: zeroed
    on-failure: returns-null
  - declare: void *kcalloc_node(size_t count, size_t size, gfp_t flags, int node)
    kind: alloc
    family: kmalloc
    local: true
    min-size: count * size
    contents: zeroed
    on-failure: returns-null
  - declare: void *__kmalloc(size_t size, gfp_t flags)
    kind: alloc
    family: kmalloc
    min-size: size
    on-failure: returns-null
  - declare: void *__kmalloc_noprof(size_t size, gfp_t flags)
    symbols: [__kmalloc_noprof, kmalloc_large, __kmalloc_large_noprof]
    kind: alloc
    family: kmalloc
    size: size
    on-failure: returns-null
  - declare: void *__kmalloc_node(size_t size, gfp_t flags, int node)
    kind: alloc
    family: kmalloc
    min-size: size
    on-failure: returns-null
  - declare: void *__kmalloc_node_noprof(size_t size, gfp_t flags, int node)
    symbols: [__kmalloc_node_noprof, kmalloc_large_node, __kmalloc_large_node_noprof]
    kind: alloc
    family: kmalloc
    size: size
    on-failure: returns-null
  - declare: void *__kmalloc_track_caller(size_t size, gfp_t flags, unsigned long caller)
    like: __kmalloc
  - declare: void *__kmalloc_node_track_caller(size_t size, gfp_t flags, int node,
      unsigned long caller)
    kind: alloc
    family: kmalloc
    min-size: size
    on-failure: returns-null
  - declare: void *__kmalloc_node_track_caller_noprof(size_t size, gfp_t flags, int node,
      unsigned long caller)
    kind: alloc
    family: kmalloc
    size: size
    on-failure: returns-null
  - declare: void *kmalloc_trace(struct kmem_cache *cache, gfp_t flags, size_t size)
    symbols: [kmalloc_trace, kmalloc_trace_noprof, __kmalloc_cache_noprof]
    kind: alloc
    family: kmalloc
    size: size
    on-failure: returns-null
  - declare: void *kmalloc_node_trace(struct kmem_cache *cache, gfp_t flags, int node, size_t size)
    symbols: [kmalloc_node_trace, kmalloc_node_trace_noprof, __kmalloc_cache_node_noprof]
    kind: alloc
    family: kmalloc
    size: size
    on-failure: returns-null
  - declare: void *kmem_cache_alloc_trace(struct kmem_cache *cache, gfp_t flags, size_t size)
    like: kmalloc
  - declare: void *kmem_cache_alloc_node_trace(struct kmem_cache *cache, gfp_t flags, int node,
      size_t size)
    like: kmalloc
  - declare: void *kmalloc_order(size_t size, gfp_t flags, unsigned order)
    symbols: [kmalloc_order, kmalloc_order_trace]
    like: kmalloc
  # CONFIG_SLAB_BUCKETS adds a parameter.
  - declare: void *__kmalloc_noprof(size_t size, kmem_buckets *buckets, gfp_t flags)
    like: __kmalloc_large_noprof
  - declare: void *__kmalloc_node_noprof(size_t size, kmem_buckets *buckets, gfp_t flags, int node)
    like: __kmalloc_large_noprof
  - declare: void *__kmalloc_node_track_caller_noprof(size_t size, kmem_buckets *buckets,
      gfp_t flags, int node, unsigned long caller)
    like: __kmalloc_large_noprof
  # CONFIG_KMALLOC_PARTITION_CACHES adds another.
  - declare: void *__kmalloc_noprof(size_t size, kmalloc_token_t token, gfp_t flags)
    like: __kmalloc_large_noprof
  - declare: void *__kmalloc_noprof(size_t size, kmem_buckets *buckets, kmalloc_token_t token,
      gfp_t flags)
    like: __kmalloc_large_noprof
  - declare: void *__kmalloc_node_noprof(size_t size, kmalloc_token_t token, gfp_t flags, int node)
    like: __kmalloc_large_noprof
  - declare: void *__kmalloc_node_noprof(size_t size, kmem_buckets *buckets, kmalloc_token_t token,
      gfp_t flags, int node)
    like: __kmalloc_large_noprof
  - declare: void *__kmalloc_node_track_caller_noprof(size_t size, kmalloc_token_t token,
      gfp_t flags, int node, unsigned long caller)
    like: __kmalloc_large_noprof
  - declare: void *__kmalloc_node_track_caller_noprof(size_t size, kmem_buckets *buckets,
      kmalloc_token_t token, gfp_t flags, int node, unsigned long caller)
    like: __kmalloc_large_noprof
  # The inline forms of kernels that know of tokens. Without the option a token is an empty struct,
  # and takes no parameter.
  - declare: void *_kmalloc_noprof(size_t size, gfp_t flags)
    like: kmalloc_noprof
  - declare: void *_kzalloc_noprof(size_t size, gfp_t flags)
    like: kzalloc_noprof
  - declare: void *_kmalloc_node_noprof(size_t size, gfp_t flags, int node)
    like: kmalloc_noprof
  - declare: void *_kmalloc_array_noprof(size_t count, size_t size, gfp_t flags)
    like: kmalloc_array_noprof
  - declare: void *_kmalloc_array_node_noprof(size_t count, size_t size, gfp_t flags, int node)
    like: kmalloc_array_noprof
  - declare: void *_kmalloc_noprof(size_t size, gfp_t flags, kmalloc_token_t token)
    like: kmalloc_noprof
  - declare: void *_kzalloc_noprof(size_t size, gfp_t flags, kmalloc_token_t token)
    like: kzalloc_noprof
  - declare: void *_kmalloc_node_noprof(size_t size, gfp_t flags, int node, kmalloc_token_t token)
    like: kmalloc_noprof
  - declare: void *_kmalloc_array_noprof(size_t count, size_t size, gfp_t flags,
      kmalloc_token_t token)
    like: kmalloc_array_noprof
  - declare: void *_kmalloc_array_node_noprof(size_t count, size_t size, gfp_t flags, int node,
      kmalloc_token_t token)
    like: kmalloc_array_noprof
  # For any context. Only these blocks suit kfree_nolock in every kernel that has it.
  - declare: void *kmalloc_nolock_noprof(size_t size, gfp_t flags, int node)
    symbols: [kmalloc_nolock_noprof, _kmalloc_nolock_noprof]
    like: __kmalloc_large_noprof
    variant: nolock
    freed-by: kfree_nolock
  - declare: void *_kmalloc_nolock_noprof(size_t size, kmalloc_token_t token, gfp_t flags, int node)
    like: __kmalloc_large_noprof
    variant: nolock
    freed-by: kfree_nolock
  - declare: void kfree_nolock(const void *block)
    kind: free
    family: kmalloc
    releases-variants: nolock

  - declare: void *krealloc(const void *block, size_t size, gfp_t flags)
    kind: realloc
    family: kmalloc
    min-size: size
    on-failure: returns-null
  - declare: void *krealloc_noprof(const void *block, size_t size, gfp_t flags)
    kind: realloc
    family: kmalloc
    size: size
    on-failure: returns-null
  # Here and in kvmalloc, an alignment is honoured only as far as kmalloc gives it anyway.
  - declare: void *krealloc_node_align_noprof(const void *block, size_t size,
      unsigned long alignment, gfp_t flags, int node)
    like: krealloc_noprof
  - declare: void *krealloc_node_align_noprof(const void *block, size_t size, kmalloc_token_t token,
      unsigned long alignment, gfp_t flags, int node)
    like: krealloc_noprof
  - declare: void *krealloc_array(void *block, size_t count, size_t size, gfp_t flags)
    kind: realloc
    family: kmalloc
    local: true
    min-size: count * size
    on-failure: returns-null
  - declare: void *krealloc_array_noprof(void *block, size_t count, size_t size, gfp_t flags)
    kind: realloc
    family: kmalloc
    local: true
    size: count * size
    on-failure: returns-null
  - declare: void *_krealloc_array_noprof(void *block, size_t count, size_t size, gfp_t flags)
    like: krealloc_array_noprof
  - declare: void *_krealloc_array_noprof(void *block, size_t count, size_t size, gfp_t flags,
      kmalloc_token_t token)
    like: krealloc_array_noprof
  - declare: void kfree(const void *block)
    kind: free
    family: [kmalloc, kmem_cache_alloc, sock_kmalloc]
    emit: always
  - declare: void kfree_sensitive(const void *block)
    symbols: [kfree_sensitive, kzfree]
    kind: free
    family: [kmalloc, kmem_cache_alloc, sock_kmalloc]

  # Copies, strings and bitmaps. The _const forms are absent: they pass read-only data through.
  - declare: void *kmemdup(const void *source, size_t size, gfp_t flags)
    kind: alloc
    family: kmalloc
    min-size: size
    copies: source
    on-failure: returns-null
  - declare: void *kmemdup_noprof(const void *source, size_t size, gfp_t flags)
    kind: alloc
    family: kmalloc
    size: size
    copies: source
    on-failure: returns-null
  - declare: void *kmemdup_array(const void *source, size_t count, size_t size, gfp_t flags)
    kind: alloc
    family: kmalloc
    min-size: count * size
    copies: source
    on-failure: returns-null
  - declare: char *kmemdup_nul(const char *source, size_t length, gfp_t flags)
    kind: alloc
    family: kmalloc
    min-size: length + 1
    copies: source
    on-failure: returns-null
  - declare: char *kstrdup(const char *s, gfp_t flags)
    kind: alloc
    family: kmalloc
    min-size: strlen(s) + 1
    copies: s
    on-failure: returns-null
  - declare: char *kstrndup(const char *s, size_t limit, gfp_t flags)
    kind: alloc
    family: kmalloc
    min-size: strnlen(s, limit) + 1
    copies: s
    on-failure: returns-null
  - declare: char *kasprintf(gfp_t flags, const char *format, ...)
    kind: alloc
    family: kmalloc
    on-failure: returns-null
  - declare: char *kvasprintf(gfp_t flags, const char *format, any arguments)
    kind: alloc
    family: kmalloc
    on-failure: returns-null
  - declare: void *memdup_user(const void *source, size_t size)
    kind: alloc
    family: kmalloc
    min-size: size
    copies: source
    on-failure: returns-error-pointer
  - declare: void *memdup_user_nul(const void *source, size_t length)
    kind: alloc
    family: kmalloc
    min-size: length + 1
    copies: source
    on-failure: returns-error-pointer
  - declare: void *memdup_array_user(const void *source, size_t count, size_t size)
    kind: alloc
    family: kmalloc
    local: true
    min-size: count * size
    copies: source
    on-failure: returns-error-pointer
  - declare: char *strndup_user(const char *source, long limit)
    kind: alloc
    family: kmalloc
    copies: source
    on-failure: returns-error-pointer
  - declare: unsigned long *bitmap_alloc(unsigned bits, gfp_t flags)
    kind: alloc
    family: kmalloc
    on-failure: returns-null
    freed-by: bitmap_free
  - declare: unsigned long *bitmap_alloc_node(unsigned bits, gfp_t flags, int node)
    kind: alloc
    family: kmalloc
    on-failure: returns-null
    freed-by: bitmap_free
  - declare: unsigned long *bitmap_zalloc(unsigned bits, gfp_t flags)
    kind: alloc
    family: kmalloc
    contents: zeroed
    on-failure: returns-null
    freed-by: bitmap_free
  - declare: unsigned long *bitmap_zalloc_node(unsigned bits, gfp_t flags, int node)
    kind: alloc
    family: kmalloc
    contents: zeroed
    on-failure: returns-null
    freed-by: bitmap_free
  - declare: void bitmap_free(const unsigned long *bitmap)
    kind: free
    family: kmalloc

  # Slab caches. The cache holds the size.
  - declare: void *kmem_cache_alloc(struct kmem_cache *cache, gfp_t flags)
    symbols: [kmem_cache_alloc, kmem_cache_alloc_noprof]
    kind: alloc
    family: kmem_cache_alloc
    pool: cache
    on-failure: returns-null
  - declare: void *kmem_cache_alloc_node(struct kmem_cache *cache, gfp_t flags, int node)
    symbols: [kmem_cache_alloc_node, kmem_cache_alloc_node_noprof]
    kind: alloc
    family: kmem_cache_alloc
    pool: cache
    on-failure: returns-null
  - declare: void *kmem_cache_alloc_lru(struct kmem_cache *cache, struct list_lru *lru,
      gfp_t flags)
    symbols: [kmem_cache_alloc_lru, kmem_cache_alloc_lru_noprof]
    kind: alloc
    family: kmem_cache_alloc
    pool: cache
    on-failure: returns-null
  - declare: void *kmem_cache_zalloc(struct kmem_cache *cache, gfp_t flags)
    kind: alloc
    family: kmem_cache_alloc
    local: true
    pool: cache
    contents: zeroed
    on-failure: returns-null
  - declare: void kmem_cache_free(struct kmem_cache *cache, void *block)
    kind: free
    family: kmem_cache_alloc
    pool: cache
    releases: block
    emit: always

  - declare: void *vmalloc(unsigned long size)
    symbols: [vmalloc, vmalloc_noprof, vmalloc_32, vmalloc_32_noprof, vmalloc_no_huge]
    kind: alloc
    family: vmalloc
    size: size
    contents: uninitialized
    on-failure: returns-null
  - declare: void *vzalloc(unsigned long size)
    symbols: [vzalloc, vzalloc_noprof, vmalloc_user, vmalloc_user_noprof, vmalloc_32_user,
      vmalloc_32_user_noprof]
    kind: alloc
    family: vmalloc
    size: size
    contents: zeroed
    on-failure: returns-null
  - declare: void *vmalloc_node(unsigned long size, int node)
    symbols: [vmalloc_node, vmalloc_node_noprof]
    kind: alloc
    family: vmalloc
    size: size
    contents: uninitialized
    on-failure: returns-null
  - declare: void *vzalloc_node(unsigned long size, int node)
    symbols: [vzalloc_node, vzalloc_node_noprof]
    kind: alloc
    family: vmalloc
    size: size
    contents: zeroed
    on-failure: returns-null
  - declare: void *vmalloc_array(size_t count, size_t size)
    symbols: [vmalloc_array, vmalloc_array_noprof]
    kind: alloc
    family: vmalloc
    size: count * size
    contents: uninitialized
    on-failure: returns-null
  - declare: void *vcalloc(size_t count, size_t size)
    symbols: [vcalloc, vcalloc_noprof]
    kind: alloc
    family: vmalloc
    size: count * size
    contents: zeroed
    on-failure: returns-null
  - declare: void *__vmalloc(unsigned long size, gfp_t flags)
    symbols: [__vmalloc, __vmalloc_noprof, vmalloc_huge, vmalloc_huge_noprof]
    kind: alloc
    family: vmalloc
    size: size
    on-failure: returns-null
  - declare: void *vmalloc_huge_node_noprof(unsigned long size, gfp_t flags, int node)
    like: __vmalloc
  # A kernel without an MMU ignores the alignment.
  - declare: void *__vmalloc_node(unsigned long size, unsigned long alignment, gfp_t flags,
      int node, const void *caller)
    symbols: [__vmalloc_node, __vmalloc_node_noprof]
    kind: alloc
    family: vmalloc
    size: size
    on-failure: returns-null
  # The caller chooses the protection of these pages.
  - declare: void *__vmalloc_node_range(unsigned long size, unsigned long alignment,
      unsigned long start, unsigned long end, gfp_t flags, any protection, unsigned long options,
      int node, const void *caller)
    symbols: [__vmalloc_node_range, __vmalloc_node_range_noprof]
    kind: alloc
    family: vmalloc
    size: size
    accessible: false
    on-failure: returns-null
  - declare: void *__vmalloc_array(size_t count, size_t size, gfp_t flags)
    symbols: [__vmalloc_array, __vmalloc_array_noprof]
    kind: alloc
    family: vmalloc
    size: count * size
    on-failure: returns-null
  - declare: void *__vcalloc(size_t count, size_t size, gfp_t flags)
    symbols: [__vcalloc, __vcalloc_noprof]
    kind: alloc
    family: vmalloc
    size: count * size
    contents: zeroed
    on-failure: returns-null
  # Without an MMU this is krealloc, so the result for 0 bytes need not be null.
  - declare: void *vrealloc_noprof(const void *block, size_t size, gfp_t flags)
    kind: realloc
    family: vmalloc
    size: size
    on-failure: returns-null
  - declare: void *vrealloc_node_align_noprof(const void *block, size_t size,
      unsigned long alignment, gfp_t flags, int node)
    like: vrealloc_noprof
  - declare: void vfree(const void *block)
    symbols: [vfree, vfree_atomic]
    kind: free
    family: vmalloc
    emit: always

  # Blocks that come from either kmalloc or vmalloc.
  - declare: void *kvmalloc(size_t size, gfp_t flags)
    kind: alloc
    family: kvmalloc
    local: true
    size: size
    on-failure: returns-null
  - declare: void *kvmalloc_node(size_t size, gfp_t flags, int node)
    symbols: [kvmalloc_node, __kvmalloc_node_noprof]
    kind: alloc
    family: kvmalloc
    size: size
    on-failure: returns-null
  - declare: void *__kvmalloc_node_noprof(size_t size, kmem_buckets *buckets, gfp_t flags,
      int node)
    like: kvmalloc_node
  # Later kernels take an alignment, and may take a token before it.
  - declare: void *__kvmalloc_node_noprof(size_t size, unsigned long alignment, gfp_t flags,
      int node)
    like: kvmalloc_node
  - declare: void *__kvmalloc_node_noprof(size_t size, kmem_buckets *buckets,
      unsigned long alignment, gfp_t flags, int node)
    like: kvmalloc_node
  - declare: void *__kvmalloc_node_noprof(size_t size, kmalloc_token_t token,
      unsigned long alignment, gfp_t flags, int node)
    like: kvmalloc_node
  - declare: void *__kvmalloc_node_noprof(size_t size, kmem_buckets *buckets, kmalloc_token_t token,
      unsigned long alignment, gfp_t flags, int node)
    like: kvmalloc_node
  - declare: void *kvmalloc_array(size_t count, size_t size, gfp_t flags)
    kind: alloc
    family: kvmalloc
    local: true
    size: count * size
    on-failure: returns-null
  - declare: void *kvmalloc_array_node_noprof(size_t count, size_t size, gfp_t flags, int node)
    symbols: [kvmalloc_array_node_noprof, _kvmalloc_array_node_noprof]
    kind: alloc
    family: kvmalloc
    local: true
    size: count * size
    on-failure: returns-null
  - declare: void *_kvmalloc_array_node_noprof(size_t count, size_t size, gfp_t flags, int node,
      kmalloc_token_t token)
    like: kvmalloc_array
  - declare: void *kvzalloc(size_t size, gfp_t flags)
    kind: alloc
    family: kvmalloc
    local: true
    size: size
    contents: zeroed
    on-failure: returns-null
  - declare: void *kvzalloc_node(size_t size, gfp_t flags, int node)
    kind: alloc
    family: kvmalloc
    local: true
    size: size
    contents: zeroed
    on-failure: returns-null
  - declare: void *kvcalloc(size_t count, size_t size, gfp_t flags)
    kind: alloc
    family: kvmalloc
    local: true
    size: count * size
    contents: zeroed
    on-failure: returns-null
  - declare: void *kvmemdup(const void *source, size_t size, gfp_t flags)
    kind: alloc
    family: kvmalloc
    size: size
    copies: source
    on-failure: returns-null
  - declare: void *vmemdup_user(const void *source, size_t size)
    kind: alloc
    family: kvmalloc
    size: size
    copies: source
    on-failure: returns-error-pointer
  - declare: void *vmemdup_array_user(const void *source, size_t count, size_t size)
    kind: alloc
    family: kvmalloc
    local: true
    size: count * size
    copies: source
    on-failure: returns-error-pointer
  - declare: void *kvrealloc(const void *block, size_t old_size, size_t size, gfp_t flags)
    kind: realloc
    family: [kvmalloc, kmalloc, vmalloc]
    size: size
    on-failure: returns-null
  - declare: void *kvrealloc_noprof(const void *block, size_t size, gfp_t flags)
    kind: realloc
    family: [kvmalloc, kmalloc, vmalloc]
    size: size
    on-failure: returns-null
  - declare: void *kvrealloc_node_align_noprof(const void *block, size_t size,
      unsigned long alignment, gfp_t flags, int node)
    like: kvrealloc_noprof
  - declare: void *kvrealloc_node_align_noprof(const void *block, size_t size,
      kmalloc_token_t token, unsigned long alignment, gfp_t flags, int node)
    like: kvrealloc_noprof
  - declare: void kvfree(const void *block)
    symbols: [kvfree, kvfree_atomic]
    kind: free
    family: [kvmalloc, kmalloc, kmem_cache_alloc, sock_kmalloc, vmalloc]
    emit: always
  # What kfree_rcu and kvfree_rcu call. Readers may use the block until a grace period has passed,
  # so the lifetime is unknown. With a head, 6.1 passes the head's offset where later kernels pass
  # the block, and optimized IR need not show that offset as a constant. So there are entries only
  # for the two calls that no kernel reads otherwise: with no head, and with an offset of 0.
  - declare: void kvfree_call_rcu(struct rcu_head *head, void *block)
    kind: free
    family: [kvmalloc, kmalloc, kmem_cache_alloc, sock_kmalloc, vmalloc]
    only-if: head == null
    local: true
    releases: block
    lifetime: unknown
  - {symbols: kvfree_call_rcu, like: kvfree_call_rcu, only-if: block == null, releases: head}
  # The length is how much to clear first.
  - declare: void kvfree_sensitive(const void *block, size_t length)
    kind: free
    family: [kvmalloc, kmalloc, kmem_cache_alloc, sock_kmalloc, vmalloc]

  # Pages have a reference count, and a size of 4 KiB or more. alloc_pages returns their
  # descriptor, which a folio is too, and __get_free_pages their address as an integer.
  - declare: struct page *alloc_pages(gfp_t flags, unsigned order)
    symbols: [alloc_pages, alloc_pages_noprof, folio_alloc, folio_alloc_noprof]
    kind: alloc
    family: alloc_pages
    local: true
    on-failure: returns-null
    lifetime: counted
    freed-by: [__free_pages, __free_pages, folio_put, folio_put]
  - declare: struct page *alloc_pages_node(int node, gfp_t flags, unsigned order)
    symbols: [alloc_pages_node, alloc_pages_node_noprof, __alloc_pages_node,
      __alloc_pages_node_noprof]
    kind: alloc
    family: alloc_pages
    local: true
    on-failure: returns-null
    lifetime: counted
  - declare: struct page *__alloc_pages(gfp_t flags, unsigned order, int node, nodemask_t *nodes)
    symbols: [__alloc_pages, __alloc_pages_noprof, __folio_alloc, __folio_alloc_noprof]
    kind: alloc
    family: alloc_pages
    on-failure: returns-null
    lifetime: counted
    freed-by: [__free_pages, __free_pages, folio_put, folio_put]
  - declare: struct folio *__folio_alloc_node(gfp_t flags, unsigned order, int node)
    symbols: [__folio_alloc_node, __folio_alloc_node_noprof]
    like: alloc_pages
    freed-by: folio_put
  - declare: struct page *alloc_pages_nolock_noprof(int node, unsigned order)
    like: __alloc_pages
    freed-by: free_pages_nolock
  - declare: struct page *alloc_pages_nolock_noprof(gfp_t flags, int node, unsigned order)
    like: __alloc_pages
    freed-by: free_pages_nolock
  - declare: void __free_pages(struct page *page, unsigned order)
    symbols: [__free_pages, free_pages_nolock]
    kind: free
    family: alloc_pages
    lifetime: counted
    emit: always
    free-operands: [order=order]
  - declare: void folio_put(struct folio *folio)
    symbols: [folio_put, put_page]
    kind: free
    family: alloc_pages
    local: true
    lifetime: counted
  - declare: unsigned long __get_free_pages(gfp_t flags, unsigned order)
    symbols: [__get_free_pages, get_free_pages_noprof]
    kind: alloc
    family: __get_free_pages
    min-size: 4096 << order
    on-failure: returns-null
    lifetime: counted
  - declare: unsigned long get_zeroed_page(gfp_t flags)
    symbols: [get_zeroed_page, get_zeroed_page_noprof]
    kind: alloc
    family: __get_free_pages
    min-size: 4096
    contents: zeroed
    on-failure: returns-null
    lifetime: counted
    free-operands: [order=0]
  - declare: void free_pages(unsigned long address, unsigned order)
    kind: free
    family: __get_free_pages
    releases: address
    lifetime: counted
    emit: always
    free-operands: [order=order]
  - declare: void *alloc_pages_exact(size_t size, gfp_t flags)
    symbols: [alloc_pages_exact, alloc_pages_exact_noprof]
    kind: alloc
    family: alloc_pages_exact
    size: size
    on-failure: returns-null
  - declare: void *alloc_pages_exact_nid(int node, size_t size, gfp_t flags)
    symbols: [alloc_pages_exact_nid, alloc_pages_exact_nid_noprof]
    kind: alloc
    family: alloc_pages_exact
    size: size
    on-failure: returns-null
  - declare: void free_pages_exact(void *block, size_t size)
    kind: free
    family: alloc_pages_exact
    size: size
    emit: always

  # The result stands for one copy on each CPU and is not itself an address to access.
  - declare: void *__alloc_percpu(size_t size, size_t alignment)
    kind: alloc
    family: alloc_percpu
    min-size: size
    accessible: false
    on-failure: returns-null
  - declare: void *__alloc_percpu_gfp(size_t size, size_t alignment, gfp_t flags)
    kind: alloc
    family: alloc_percpu
    min-size: size
    accessible: false
    on-failure: returns-null
  - declare: void *pcpu_alloc_noprof(size_t size, size_t alignment, bool reserved, gfp_t flags)
    kind: alloc
    family: alloc_percpu
    min-size: size
    accessible: false
    on-failure: returns-null
  - declare: void free_percpu(void *block)
    kind: free
    family: alloc_percpu
    emit: always

  - declare: void *mempool_alloc(mempool_t *pool, gfp_t flags)
    symbols: [mempool_alloc, mempool_alloc_noprof]
    kind: alloc
    family: mempool_alloc
    pool: pool
    on-failure: returns-null
  - declare: void mempool_free(void *block, mempool_t *pool)
    kind: free
    family: mempool_alloc
    pool: pool
    releases: block
    emit: always

  # Device-managed blocks go when the driver is unbound.
  - declare: void *devm_kmalloc(struct device *dev, size_t size, gfp_t flags)
    kind: alloc
    family: devm_kmalloc
    pool: dev
    size: size
    on-failure: returns-null
    lifetime: arena
  - declare: void *devm_kzalloc(struct device *dev, size_t size, gfp_t flags)
    kind: alloc
    family: devm_kmalloc
    local: true
    pool: dev
    size: size
    contents: zeroed
    on-failure: returns-null
    lifetime: arena
  - declare: void *devm_kmalloc_array(struct device *dev, size_t count, size_t size, gfp_t flags)
    kind: alloc
    family: devm_kmalloc
    local: true
    pool: dev
    size: count * size
    on-failure: returns-null
    lifetime: arena
  - declare: void *devm_kcalloc(struct device *dev, size_t count, size_t size, gfp_t flags)
    kind: alloc
    family: devm_kmalloc
    local: true
    pool: dev
    size: count * size
    contents: zeroed
    on-failure: returns-null
    lifetime: arena
  - declare: void *devm_kmemdup(struct device *dev, const void *source, size_t size, gfp_t flags)
    kind: alloc
    family: devm_kmalloc
    pool: dev
    size: size
    copies: source
    on-failure: returns-null
    lifetime: arena
  - declare: void *devm_kmemdup_array(struct device *dev, const void *source, size_t count,
      size_t size, gfp_t flags)
    kind: alloc
    family: devm_kmalloc
    local: true
    pool: dev
    size: count * size
    copies: source
    on-failure: returns-null
    lifetime: arena
  - declare: char *devm_kstrdup(struct device *dev, const char *s, gfp_t flags)
    kind: alloc
    family: devm_kmalloc
    pool: dev
    size: strlen(s) + 1
    copies: s
    on-failure: returns-null
    lifetime: arena
  - declare: char *devm_kasprintf(struct device *dev, gfp_t flags, const char *format, ...)
    kind: alloc
    family: devm_kmalloc
    pool: dev
    on-failure: returns-null
    lifetime: arena
  - declare: char *devm_kvasprintf(struct device *dev, gfp_t flags, const char *format,
      any arguments)
    kind: alloc
    family: devm_kmalloc
    pool: dev
    on-failure: returns-null
    lifetime: arena
  - declare: void *devm_krealloc(struct device *dev, void *block, size_t size, gfp_t flags)
    kind: realloc
    family: devm_kmalloc
    pool: dev
    releases: block
    size: size
    on-failure: returns-null
    lifetime: arena
  - declare: void *devm_krealloc_array(struct device *dev, void *block, size_t count, size_t size,
      gfp_t flags)
    kind: realloc
    family: devm_kmalloc
    local: true
    pool: dev
    releases: block
    size: count * size
    on-failure: returns-null
    lifetime: arena
  - declare: void devm_kfree(struct device *dev, const void *block)
    kind: free
    family: devm_kmalloc
    pool: dev
    releases: block
    lifetime: arena
    emit: always
  - declare: unsigned long devm_get_free_pages(struct device *dev, gfp_t flags, unsigned order)
    kind: alloc
    family: devm_get_free_pages
    pool: dev
    min-size: 4096 << order
    on-failure: returns-null
    lifetime: arena
  - declare: void devm_free_pages(struct device *dev, unsigned long address)
    kind: free
    family: devm_get_free_pages
    pool: dev
    releases: address
    lifetime: arena
    emit: always

  # DMA buffers are rounded up to pages and shared with a device, so their contents are unknown.
  # With DMA_ATTR_NO_KERNEL_MAPPING the result is only a cookie.
  - declare: void *dma_alloc_attrs(struct device *dev, size_t size, dma_addr_t *handle,
      gfp_t flags, unsigned long attributes)
    kind: alloc
    family: dma_alloc_attrs
    pool: dev
    min-size: size
    accessible: false
    on-failure: returns-null
  - declare: void *dma_alloc_coherent(struct device *dev, size_t size, dma_addr_t *handle,
      gfp_t flags)
    symbols: [dma_alloc_coherent, dma_alloc_wc]
    kind: alloc
    family: dma_alloc_attrs
    local: true
    pool: dev
    min-size: size
    on-failure: returns-null
  - declare: void dma_free_attrs(struct device *dev, size_t size, void *block, dma_addr_t handle,
      unsigned long attributes)
    kind: free
    family: dma_alloc_attrs
    pool: dev
    releases: block
    size: size
  - declare: void dma_free_coherent(struct device *dev, size_t size, void *block,
      dma_addr_t handle)
    symbols: [dma_free_coherent, dma_free_wc]
    kind: free
    family: dma_alloc_attrs
    local: true
    pool: dev
    releases: block
    size: size
  - declare: void *dma_alloc_noncoherent(struct device *dev, size_t size, dma_addr_t *handle,
      enum dma_data_direction direction, gfp_t flags)
    kind: alloc
    family: dma_alloc_noncoherent
    local: true
    pool: dev
    min-size: size
    on-failure: returns-null
  - declare: void dma_free_noncoherent(struct device *dev, size_t size, void *block,
      dma_addr_t handle, enum dma_data_direction direction)
    kind: free
    family: dma_alloc_noncoherent
    local: true
    pool: dev
    releases: block
    size: size
  - declare: void *dmam_alloc_attrs(struct device *dev, size_t size, dma_addr_t *handle,
      gfp_t flags, unsigned long attributes)
    kind: alloc
    family: dmam_alloc_attrs
    pool: dev
    min-size: size
    accessible: false
    on-failure: returns-null
    lifetime: arena
  - declare: void *dmam_alloc_coherent(struct device *dev, size_t size, dma_addr_t *handle,
      gfp_t flags)
    kind: alloc
    family: dmam_alloc_attrs
    local: true
    pool: dev
    min-size: size
    on-failure: returns-null
    lifetime: arena
  - declare: void dmam_free_coherent(struct device *dev, size_t size, void *block,
      dma_addr_t handle)
    kind: free
    family: dmam_alloc_attrs
    pool: dev
    releases: block
    size: size
    lifetime: arena
  - declare: void *dma_pool_alloc(struct dma_pool *pool, gfp_t flags, dma_addr_t *handle)
    kind: alloc
    family: dma_pool_alloc
    pool: pool
    on-failure: returns-null
  - declare: void *dma_pool_zalloc(struct dma_pool *pool, gfp_t flags, dma_addr_t *handle)
    kind: alloc
    family: dma_pool_alloc
    local: true
    pool: pool
    on-failure: returns-null
  - declare: void dma_pool_free(struct dma_pool *pool, void *block, dma_addr_t handle)
    kind: free
    family: dma_pool_alloc
    pool: pool
    releases: block

  # Networking. The size given to alloc_skb is that of the data, not of the result.
  - declare: struct sk_buff *alloc_skb(unsigned size, gfp_t flags)
    symbols: [alloc_skb, alloc_skb_fclone, __dev_alloc_skb]
    kind: alloc
    family: alloc_skb
    local: true
    on-failure: returns-null
    lifetime: counted
  - declare: struct sk_buff *__alloc_skb(unsigned size, gfp_t flags, int options, int node)
    kind: alloc
    family: alloc_skb
    on-failure: returns-null
    lifetime: counted
  - declare: struct sk_buff *dev_alloc_skb(unsigned size)
    like: alloc_skb
  - declare: struct sk_buff *netdev_alloc_skb(ptr receiver, unsigned size)
    symbols: [netdev_alloc_skb, netdev_alloc_skb_ip_align, napi_alloc_skb]
    like: alloc_skb
  - declare: struct sk_buff *__netdev_alloc_skb(ptr receiver, unsigned size, gfp_t flags)
    symbols: [__netdev_alloc_skb, __netdev_alloc_skb_ip_align, __napi_alloc_skb]
    like: alloc_skb
  - declare: struct sk_buff *skb_copy(const struct sk_buff *skb, gfp_t flags)
    like: __alloc_skb
  - declare: struct sk_buff *skb_copy_expand(const struct sk_buff *skb, int head, int tail,
      gfp_t flags)
    like: __alloc_skb
  - declare: void kfree_skb(struct sk_buff *skb)
    symbols: [kfree_skb, consume_skb, dev_kfree_skb_any, dev_kfree_skb_irq, dev_consume_skb_any,
      dev_consume_skb_irq]
    kind: free
    family: alloc_skb
    local: true
    lifetime: counted
    emit: if-present
  - declare: void kfree_skb_reason(struct sk_buff *skb, enum skb_drop_reason reason)
    symbols: [kfree_skb_reason, dev_kfree_skb_any_reason, dev_kfree_skb_irq_reason,
      __dev_kfree_skb_any, __dev_kfree_skb_irq]
    kind: free
    family: alloc_skb
    local: true
    lifetime: counted
  - declare: void napi_consume_skb(struct sk_buff *skb, int budget)
    like: kfree_skb
  - declare: void sk_skb_reason_drop(struct sock *sk, struct sk_buff *skb,
      enum skb_drop_reason reason)
    kind: free
    family: alloc_skb
    releases: skb
    lifetime: counted
  - declare: void *sock_kmalloc(struct sock *sk, int size, gfp_t flags)
    kind: alloc
    family: sock_kmalloc
    size: size
    on-failure: returns-null
  - declare: void sock_kfree_s(struct sock *sk, void *block, int size)
    symbols: [sock_kfree_s, sock_kzfree_s]
    kind: free
    family: sock_kmalloc
    releases: block
    size: size
    emit: always
    free-operands: [sk=sk]

  # KUnit's blocks go when the test ends.
  - declare: void *kunit_kmalloc(struct kunit *test, size_t size, gfp_t flags)
    kind: alloc
    family: kunit_kmalloc
    local: true
    pool: test
    size: size
    on-failure: returns-null
    lifetime: arena
  - declare: void *kunit_kzalloc(struct kunit *test, size_t size, gfp_t flags)
    kind: alloc
    family: kunit_kmalloc
    local: true
    pool: test
    size: size
    contents: zeroed
    on-failure: returns-null
    lifetime: arena
  - declare: void *kunit_kmalloc_array(struct kunit *test, size_t count, size_t size, gfp_t flags)
    kind: alloc
    family: kunit_kmalloc
    pool: test
    size: count * size
    on-failure: returns-null
    lifetime: arena
  - declare: void *kunit_kcalloc(struct kunit *test, size_t count, size_t size, gfp_t flags)
    kind: alloc
    family: kunit_kmalloc
    local: true
    pool: test
    size: count * size
    contents: zeroed
    on-failure: returns-null
    lifetime: arena
  - declare: void kunit_kfree(struct kunit *test, const void *block)
    kind: free
    family: kunit_kmalloc
    pool: test
    releases: block
    lifetime: arena
    emit: always
