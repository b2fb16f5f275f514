# The D runtime. The prototypes are from the IR of LDC 1.30 and 1.42 for x86_64, i686 and AArch64,
# except _d_newclass, _d_newclassT, _d_newitemU and _d_arrayliteralTX's C form, which were read from
# the runtime's declarations. The facts were read from core.memory, rt.lifetime and the collector of
# DMD 2.113, and those of the templates from core.lifetime and core.internal.array of LDC 1.42.
#
# A request is no bound: GC.sizeOf may report more, and GC.extend grows a block in place.
format: 1
description: The D runtime's garbage-collected heap
family: gc_malloc
lifetime: collected
size-queries:
  - declare: size_t gc_sizeOf(void *block)
functions:
  # core.memory.GC. Failure throws OutOfMemoryError.
  - declare: void *gc_malloc(size_t size, uint32_t attributes, TypeInfo *type)
    kind: alloc
    min-size: size
    on-failure: does-not-return
    freed-by: gc_free
  - declare: void *gc_calloc(size_t size, uint32_t attributes, TypeInfo *type)
    kind: alloc
    min-size: size
    contents: zeroed
    on-failure: does-not-return
    freed-by: gc_free
  # The result is a BlkInfo, whose first field is the block.
  - declare: void gc_qalloc(sret info, size_t size, uint32_t attributes, TypeInfo *type)
    kind: alloc
    result: info
    min-size: size
    on-failure: does-not-return
    freed-by: gc_free
  # These two do nothing with a pointer that is not the start of a collector's block, as that of a
  # large array is not. So a size of 0 need not free, and a block may outlive gc_free.
  - declare: void *gc_realloc(void *block, size_t size, uint32_t attributes, TypeInfo *type)
    kind: realloc
    releases: block
    min-size: size
    freed-by: gc_free
  - declare: void gc_free(void *block)
    kind: free
    family: [gc_malloc, _d_newclass]
    lifetime: unknown

  # Closures and single values. The TypeInfo holds the size.
  - declare: void *_d_allocmemory(size_t size)
    kind: alloc
    min-size: size
    on-failure: does-not-return
    freed-by: gc_free
  - declare: void *_d_newitemT(TypeInfo *type)
    kind: alloc
    contents: zeroed
    on-failure: does-not-return
  - declare: void *_d_newitemU(TypeInfo *type)
    symbols: [_d_newitemU, _d_newitemiT, _d_allocmemoryT]
    kind: alloc
    on-failure: does-not-return

  # Class instances. Most are collected, but those of COM classes come from malloc.
  - declare: Object *_d_newclass(TypeInfo_Class *type)
    symbols: [_d_newclass, _d_allocclass]
    kind: alloc
    on-failure: does-not-return
    family: _d_newclass
    lifetime: unknown

  # Arrays, returned as a length and a pointer. An empty one has a null pointer.
  - declare: "{size_t, void *} _d_newarrayT(TypeInfo *type, size_t length)"
    kind: alloc
    result: return.1
    contents: zeroed
    on-failure: does-not-return
  - declare: "{size_t, void *} _d_newarrayU(TypeInfo *type, size_t length)"
    symbols: [_d_newarrayU, _d_newarrayiT]
    kind: alloc
    result: return.1
    on-failure: does-not-return
  - declare: "{size_t, void *} _d_newarraymTX(TypeInfo *type, any lengths)"
    symbols: [_d_newarraymTX, _d_newarraymiTX]
    kind: alloc
    result: return.1
    on-failure: does-not-return
  - declare: void *_d_arrayliteralTX(TypeInfo *type, size_t length)
    kind: alloc
    on-failure: does-not-return
  # Concatenation always makes a new array. Appending and setting the length may not: no entry.
  - declare: "{size_t, void *} _d_arraycatT(TypeInfo *type, any left, any right)"
    like: _d_newarrayU
  - declare: "{size_t, void *} _d_arraycatnTX(TypeInfo *type, any arrays)"
    like: _d_newarrayU

  # Later compilers call templates. The rest of each name is the type, which holds the size and the
  # first contents.
  - declare: ptr _d_newitemT(void)
    symbol-patterns: [_D4core8lifetime__T11_d_newitemTT*]
    kind: alloc
    on-failure: does-not-return
  - declare: ptr _d_newclassT(void)
    symbol-patterns: [_D4core8lifetime__T12_d_newclassTT*]
    like: _d_newclass
  - declare: ptr _d_arrayliteralTX(size_t length)
    symbol-patterns: [_D4core8internal5array12construction__T17_d_arrayliteralTXT*]
    kind: alloc
    on-failure: does-not-return
  - declare: "{size_t, ptr} _d_newarrayT(size_t length, bool is_shared)"
    symbol-patterns:
      - _D4core8internal5array12construction__T12_d_newarrayTT*
      - _D4core8internal5array12construction__T12_d_newarrayUT*
    like: _d_newarrayU
  - declare: "{size_t, ptr} _d_newarraymTX(any lengths, bool is_shared)"
    symbol-patterns: [_D4core8internal5array12construction__T14_d_newarraymTX*]
    like: _d_newarrayU
  # One parameter for each operand of a chain of ~, up to eight.
  - declare: "{size_t, ptr} _d_arraycatnTX(any, any)"
    symbol-patterns: [_D4core8internal5array13concatenation__T14_d_arraycatnTX*]
    like: _d_newarrayU
  - declare: "{size_t, ptr} _d_arraycatnTX(any, any, any)"
    symbol-patterns: [_D4core8internal5array13concatenation__T14_d_arraycatnTX*]
    like: _d_newarrayU
  - declare: "{size_t, ptr} _d_arraycatnTX(any, any, any, any)"
    symbol-patterns: [_D4core8internal5array13concatenation__T14_d_arraycatnTX*]
    like: _d_newarrayU
  - declare: "{size_t, ptr} _d_arraycatnTX(any, any, any, any, any)"
    symbol-patterns: [_D4core8internal5array13concatenation__T14_d_arraycatnTX*]
    like: _d_newarrayU
  - declare: "{size_t, ptr} _d_arraycatnTX(any, any, any, any, any, any)"
    symbol-patterns: [_D4core8internal5array13concatenation__T14_d_arraycatnTX*]
    like: _d_newarrayU
  - declare: "{size_t, ptr} _d_arraycatnTX(any, any, any, any, any, any, any)"
    symbol-patterns: [_D4core8internal5array13concatenation__T14_d_arraycatnTX*]
    like: _d_newarrayU
  - declare: "{size_t, ptr} _d_arraycatnTX(any, any, any, any, any, any, any, any)"
    symbol-patterns: [_D4core8internal5array13concatenation__T14_d_arraycatnTX*]
    like: _d_newarrayU
