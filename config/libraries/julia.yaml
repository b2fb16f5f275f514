# Julia's garbage collector, as its code generator calls it. Read, not compiled: codegen.cpp,
# llvm-pass-helpers.cpp, gc-interface.h and the collector's source, from before and after the
# change that renamed pool_alloc to small_alloc, and published IR. The newer forms are those of
# commit 03a8ba21cd41. Newer runtimes export jl_ names as ijl_. Arrays and strings were read in
# julia.h and the IR of 1.12.5, in array.c, and in genericmemory.c at commit 0327478d0abc.
#
# Julia code reaches most string functions through a slot that it fills on first use, under a name
# with a serial number. Such a call stays an indirect one.
#
# Objects are in address space 10 until the last passes strip it, hence `ptr`.
format: 1
description: Julia's garbage-collected objects, arrays and strings, and its counting malloc
family: julia.gc_alloc_obj
lifetime: collected
functions:
  # Before lowering.
  - declare: ptr gc_alloc_obj(ptr task, size_t size, ptr type)
    symbols: [julia.gc_alloc_obj]
    kind: alloc
    size: size
    on-failure: does-not-return

  # After lowering. No size is a bound: the generated code stores a type tag in front of the result.
  # The pool and big allocators count that tag in their size operand, so they have no minimum.
  - declare: ptr jl_gc_alloc_typed(ptr thread, size_t size, any type)
    symbols: [julia.gc_alloc_bytes, jl_gc_alloc_typed, ijl_gc_alloc_typed,
      jl_gc_alloc_typed_reset_safe, ijl_gc_alloc_typed_reset_safe]
    kind: alloc
    min-size: size
    on-failure: does-not-return
  # Up to 1.10.
  - declare: ptr gc_alloc_bytes(ptr thread, size_t size)
    symbols: [julia.gc_alloc_bytes]
    kind: alloc
    min-size: size
    on-failure: does-not-return
  - declare: ptr jl_gc_small_alloc(ptr thread, int offset, int size, any type)
    symbols:
      - jl_gc_small_alloc
      - ijl_gc_small_alloc
      - jl_gc_small_alloc_reset_safe
      - ijl_gc_small_alloc_reset_safe
      - jl_gc_pool_alloc_instrumented
      - ijl_gc_pool_alloc_instrumented
    kind: alloc
    on-failure: does-not-return
  - declare: ptr jl_gc_pool_alloc(ptr thread, int offset, int size)
    symbols: [jl_gc_pool_alloc, ijl_gc_pool_alloc]
    kind: alloc
    on-failure: does-not-return
  - declare: ptr jl_gc_big_alloc(ptr thread, size_t size, any type)
    symbols: [jl_gc_big_alloc, ijl_gc_big_alloc, jl_gc_big_alloc_reset_safe,
      ijl_gc_big_alloc_reset_safe, jl_gc_big_alloc_instrumented, ijl_gc_big_alloc_instrumented]
    kind: alloc
    on-failure: does-not-return
  - declare: ptr jl_gc_big_alloc(ptr thread, size_t size)
    symbols: [jl_gc_big_alloc, ijl_gc_big_alloc]
    kind: alloc
    on-failure: does-not-return
  - declare: ptr jl_gc_allocobj(size_t size)
    symbols: [jl_gc_allocobj, ijl_gc_allocobj]
    like: jl_gc_alloc_typed

  # Arrays. The result is a header, whose size the operands do not give.
  - declare: ptr jl_alloc_array_1d(ptr type, size_t length)
    symbols: [jl_alloc_array_1d, ijl_alloc_array_1d]
    kind: alloc
    on-failure: does-not-return
  - declare: ptr jl_alloc_array_2d(ptr type, size_t rows, size_t columns)
    symbols: [jl_alloc_array_2d, ijl_alloc_array_2d]
    kind: alloc
    on-failure: does-not-return
  - declare: ptr jl_alloc_array_3d(ptr type, size_t rows, size_t columns, size_t layers)
    symbols: [jl_alloc_array_3d, ijl_alloc_array_3d]
    kind: alloc
    on-failure: does-not-return
  - declare: ptr jl_alloc_array_nd(ptr type, ptr lengths, size_t dimensions)
    symbols: [jl_alloc_array_nd, ijl_alloc_array_nd]
    kind: alloc
    on-failure: does-not-return
  - declare: ptr jl_array_copy(ptr array)
    symbols: [jl_array_copy, ijl_array_copy]
    kind: alloc
    on-failure: does-not-return
  - declare: ptr jl_alloc_genericmemory_unchecked(ptr thread, size_t bytes, ptr type)
    kind: alloc
    on-failure: does-not-return

  # With a length of 0 these return a shared instance. So may jl_cstr_to_string, and the functions
  # that turn an array into a string may reuse its storage: those have no entry.
  - declare: ptr jl_alloc_genericmemory(ptr type, size_t length)
    kind: alloc
    only-if: length != 0
    on-failure: does-not-return
  - declare: ptr jl_alloc_string(size_t length)
    symbols: [jl_alloc_string, ijl_alloc_string]
    like: jl_alloc_genericmemory
  - declare: ptr jl_pchar_to_string(ptr source, size_t length)
    symbols: [jl_pchar_to_string, ijl_pchar_to_string]
    like: jl_alloc_genericmemory

  # Manual memory that counts toward the next collection. On failure, old versions throw and new
  # ones return null.
  - declare: void *jl_malloc(size_t size)
    symbols: [jl_malloc, ijl_malloc]
    kind: alloc
    family: jl_malloc
    size: size
    contents: uninitialized
    lifetime: manual
    freed-by: [jl_free, ijl_free]
  - declare: void *jl_calloc(size_t count, size_t size)
    symbols: [jl_calloc, ijl_calloc]
    kind: alloc
    family: jl_malloc
    size: count * size
    contents: zeroed
    lifetime: manual
    freed-by: [jl_free, ijl_free]
  - declare: void *jl_realloc(void *block, size_t size)
    symbols: [jl_realloc, ijl_realloc]
    kind: realloc
    family: jl_malloc
    size: size
    contents: uninitialized
    lifetime: manual
    freed-by: [jl_free, ijl_free]
  - declare: void jl_free(void *block)
    symbols: [jl_free, ijl_free]
    kind: free
    family: jl_malloc
    lifetime: manual
    emit: always
  # The same, where the caller remembers the size.
  - declare: void *jl_gc_counted_malloc(size_t size)
    symbols: [jl_gc_counted_malloc, ijl_gc_counted_malloc]
    kind: alloc
    family: jl_gc_counted_malloc
    size: size
    contents: uninitialized
    lifetime: manual
    freed-by: [jl_gc_counted_free_with_size, ijl_gc_counted_free_with_size]
  - declare: void *jl_gc_counted_calloc(size_t count, size_t size)
    symbols: [jl_gc_counted_calloc, ijl_gc_counted_calloc]
    kind: alloc
    family: jl_gc_counted_malloc
    size: count * size
    contents: zeroed
    lifetime: manual
    freed-by: [jl_gc_counted_free_with_size, ijl_gc_counted_free_with_size]
  - declare: void *jl_gc_counted_realloc_with_old_size(void *block, size_t old_size, size_t size)
    symbols: [jl_gc_counted_realloc_with_old_size, ijl_gc_counted_realloc_with_old_size]
    kind: realloc
    family: jl_gc_counted_malloc
    size: size
    contents: uninitialized
    lifetime: manual
    freed-by: [jl_gc_counted_free_with_size, ijl_gc_counted_free_with_size]
  - declare: void jl_gc_counted_free_with_size(void *block, size_t size)
    symbols: [jl_gc_counted_free_with_size, ijl_gc_counted_free_with_size]
    kind: free
    family: jl_gc_counted_malloc
    size: size
    lifetime: manual
    emit: always
