# The FreeBSD kernel's malloc(9) and uma(9). Every entry was read, none compiled: kern_malloc.c at
# commit 0053e4970af7 of freebsd-src, strndup.c at 031fb30f4e4e, and contigmalloc(9) of 12.2. The
# rest was read in forks: kern_malloc.c at 0be4532afd91 and vm_kern.c at 84016e0f8823 of
# CHERI-Alliance/freebsd-src, <sys/malloc.h> and <vm/uma.h> at 0f7ff3427c99 of
# sobomax/freebsd14_vendor, and strdup.c at e2832ddf4507 of AtariDreams/freebsd-src.
#
# Whether a call can return null depends on M_WAITOK. 0x100 is M_ZERO. The family is not called
# malloc, because libc's free cannot release these blocks.
format: 1
description: FreeBSD kernel malloc, contigmalloc and UMA zones
hosted: false
family: freebsd_malloc
types:
  vm_paddr_t: any
size-queries:
  - declare: size_t malloc_usable_size(const void *block)
functions:
  - declare: void *malloc(size_t size, struct malloc_type *type, int flags)
    symbols: [malloc, malloc_exec]
    kind: alloc
    size: size
    contents: uninitialized
    zeroed-if: flags & 0x100
  - declare: void *mallocarray(size_t count, size_t size, struct malloc_type *type, int flags)
    kind: alloc
    size: count * size
    contents: uninitialized
    zeroed-if: flags & 0x100
  - declare: void *malloc_domainset(size_t size, struct malloc_type *type,
      struct domainset *domains, int flags)
    symbols: [malloc_domainset, malloc_domainset_exec]
    kind: alloc
    size: size
    contents: uninitialized
    zeroed-if: flags & 0x100
  - declare: void *mallocarray_domainset(size_t count, size_t size, struct malloc_type *type,
      struct domainset *domains, int flags)
    like: mallocarray
  - declare: void *malloc_aligned(size_t size, size_t alignment, struct malloc_type *type,
      int flags)
    kind: alloc
    size: size
    align: alignment
    contents: uninitialized
    zeroed-if: flags & 0x100
  - declare: void *malloc_domainset_aligned(size_t size, size_t alignment, struct malloc_type *type,
      struct domainset *domains, int flags)
    like: malloc_aligned
  # M_ZERO does not reach the added bytes of a block that grows in place.
  - declare: void *realloc(void *block, size_t size, struct malloc_type *type, int flags)
    kind: realloc
    releases: block
    size: size
  - declare: void *reallocf(void *block, size_t size, struct malloc_type *type, int flags)
    kind: realloc
    releases: block
    size: size
    releases-on-failure: true
  - declare: char *strdup(const char *s, struct malloc_type *type)
    kind: alloc
    size: strlen(s) + 1
    copies: s
  - declare: char *strdup_flags(const char *s, struct malloc_type *type, int flags)
    kind: alloc
    size: strlen(s) + 1
    copies: s
  - declare: char *strndup(const char *s, size_t limit, struct malloc_type *type)
    kind: alloc
    size: strnlen(s, limit) + 1
    copies: s
  # Recent kernels also take contigmalloc's blocks here.
  - declare: void free(void *block, struct malloc_type *type)
    symbols: [free, zfree]
    kind: free
    family: [freebsd_malloc, contigmalloc]
    releases: block
    emit: always
    free-operands: [type=type]

  # The alignment is that of the physical address. The result is only sure to start a page.
  - declare: void *contigmalloc(unsigned long size, struct malloc_type *type, int flags,
      vm_paddr_t low, vm_paddr_t high, unsigned long alignment, vm_paddr_t boundary)
    kind: alloc
    family: contigmalloc
    size: size
    zeroed-if: flags & 0x100
  - declare: void *contigmalloc_domainset(unsigned long size, struct malloc_type *type,
      struct domainset *domains, int flags, vm_paddr_t low, vm_paddr_t high,
      unsigned long alignment, vm_paddr_t boundary)
    like: contigmalloc
  - declare: void contigfree(void *block, unsigned long size, struct malloc_type *type)
    kind: free
    family: contigmalloc
    releases: block
    size: size
    emit: always
    free-operands: [type=type]

  # A zone holds the size, and its constructor decides the contents.
  - declare: void *uma_zalloc(struct uma_zone *zone, int flags)
    kind: alloc
    family: uma_zalloc
    local: true
    pool: zone
  - declare: void *uma_zalloc_arg(struct uma_zone *zone, void *argument, int flags)
    kind: alloc
    family: uma_zalloc
    pool: zone
  - declare: void *uma_zalloc_domain(struct uma_zone *zone, void *argument, int domain, int flags)
    kind: alloc
    family: uma_zalloc
    pool: zone
  - declare: void uma_zfree(struct uma_zone *zone, void *item)
    kind: free
    family: uma_zalloc
    local: true
    pool: zone
    releases: item
  - declare: void uma_zfree_arg(struct uma_zone *zone, void *item, void *argument)
    kind: free
    family: uma_zalloc
    pool: zone
    releases: item
    emit: always
    free-operands: [argument=0]
  # Readers may use an item of an SMR zone after its free, so the free has no known lifetime.
  - declare: void *uma_zalloc_smr(struct uma_zone *zone, int flags)
    kind: alloc
    family: uma_zalloc_smr
    pool: zone
  - declare: void uma_zfree_smr(struct uma_zone *zone, void *item)
    kind: free
    family: uma_zalloc_smr
    pool: zone
    releases: item
    emit: always
    lifetime: unknown
  # The result stands for one copy on each CPU and is not itself an address to access.
  - declare: void *uma_zalloc_pcpu(struct uma_zone *zone, int flags)
    kind: alloc
    family: uma_zalloc_pcpu
    local: true
    pool: zone
    accessible: false
  - declare: void *uma_zalloc_pcpu_arg(struct uma_zone *zone, void *argument, int flags)
    kind: alloc
    family: uma_zalloc_pcpu
    pool: zone
    accessible: false
  - declare: void uma_zfree_pcpu(struct uma_zone *zone, void *item)
    kind: free
    family: uma_zalloc_pcpu
    local: true
    pool: zone
    releases: item
  - declare: void uma_zfree_pcpu_arg(struct uma_zone *zone, void *item, void *argument)
    kind: free
    family: uma_zalloc_pcpu
    pool: zone
    releases: item
    emit: always
    free-operands: [argument=0]
