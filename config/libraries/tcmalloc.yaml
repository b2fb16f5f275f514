# TCMalloc. The tc_ functions are those of gperftools, compiled against gperftools/tcmalloc.h of
# 2.10, except tc_free_aligned_sized, which was read at commit 07c5e9226bda. The size-returning
# operators are those of Google's TCMalloc, read from tcmalloc/tcmalloc.cc of its development
# branch, which has no releases.
#
# Both libraries replace malloc and operator new, so their blocks belong to the standard families.
# A request is no bound: a program may use all that tc_malloc_size reports.
format: 1
description: gperftools' tc_ functions and TCMalloc's size-returning operator new
family: malloc
size-queries:
  - declare: size_t tc_malloc_size(void *block)
    family: [malloc, _Znwm, _Znam, _ZnwmSt11align_val_t, _ZnamSt11align_val_t]
functions:
  - declare: void *tc_malloc(size_t size)
    symbols: [tc_malloc, tc_malloc_skip_new_handler]
    kind: alloc
    min-size: size
    contents: uninitialized
    on-failure: returns-null
  - declare: void *tc_valloc(size_t size)
    kind: alloc
    variant: memalign
    min-size: size
    contents: uninitialized
    on-failure: returns-null
  - declare: void *tc_calloc(size_t count, size_t size)
    kind: alloc
    min-size: count * size
    contents: zeroed
    on-failure: returns-null
  - declare: void *tc_memalign(size_t alignment, size_t size)
    kind: alloc
    variant: memalign
    min-size: size
    align: alignment
    contents: uninitialized
    on-failure: returns-null
  - declare: int tc_posix_memalign(void **out, size_t alignment, size_t size)
    kind: alloc
    variant: memalign
    min-size: size
    align: alignment
    contents: uninitialized
    result: out
    on-failure: returns-nonzero
  - declare: void *tc_pvalloc(size_t size)
    kind: alloc
    variant: memalign
    min-size: size
    contents: uninitialized
    on-failure: returns-null
  - declare: void *tc_realloc(void *block, size_t size)
    kind: realloc
    min-size: size
    contents: uninitialized
    on-zero-size: frees
    on-failure: returns-null
  - declare: void tc_free(void *block)
    symbols: [tc_free, tc_cfree]
    kind: free
    emit: always
  # This finds the size class from the size alone, and an alignment may have raised that class.
  - declare: void tc_free_sized(void *block, size_t size)
    kind: free
    releases-variants: plain
    size: size
  - declare: void tc_free_aligned_sized(void *block, size_t alignment, size_t size)
    kind: free
    size: size
    align: alignment
    releases-variants: [aligned_alloc, memalign]

  - declare: void *tc_new(size_t size)
    kind: alloc
    family: _Znwm
    min-size: size
    contents: uninitialized
    on-failure: does-not-return
  - declare: void *tc_new_nothrow(size_t size, const nothrow_t *tag)
    kind: alloc
    family: _Znwm
    min-size: size
    contents: uninitialized
    on-failure: returns-null
  - declare: void tc_delete(void *block)
    kind: free
    family: _Znwm
    emit: always
  - declare: void tc_delete_sized(void *block, size_t size)
    kind: free
    family: _Znwm
    size: size
  - declare: void tc_delete_nothrow(void *block, const nothrow_t *tag)
    kind: free
    family: _Znwm
    releases: block

  - declare: void *tc_new_aligned(size_t size, size_t alignment)
    kind: alloc
    family: _ZnwmSt11align_val_t
    min-size: size
    align: alignment
    contents: uninitialized
    on-failure: does-not-return
  - declare: void *tc_new_aligned_nothrow(size_t size, size_t alignment, const nothrow_t *tag)
    kind: alloc
    family: _ZnwmSt11align_val_t
    min-size: size
    align: alignment
    contents: uninitialized
    on-failure: returns-null
  - declare: void tc_delete_aligned(void *block, size_t alignment)
    kind: free
    family: _ZnwmSt11align_val_t
    align: alignment
    emit: always
  - declare: void tc_delete_sized_aligned(void *block, size_t size, size_t alignment)
    kind: free
    family: _ZnwmSt11align_val_t
    size: size
    align: alignment
  - declare: void tc_delete_aligned_nothrow(void *block, size_t alignment, const nothrow_t *tag)
    kind: free
    family: _ZnwmSt11align_val_t
    align: alignment
    releases: block

  - declare: void *tc_newarray(size_t size)
    kind: alloc
    family: _Znam
    min-size: size
    contents: uninitialized
    on-failure: does-not-return
  - declare: void *tc_newarray_nothrow(size_t size, const nothrow_t *tag)
    kind: alloc
    family: _Znam
    min-size: size
    contents: uninitialized
    on-failure: returns-null
  - declare: void tc_deletearray(void *block)
    kind: free
    family: _Znam
    emit: always
  - declare: void tc_deletearray_sized(void *block, size_t size)
    kind: free
    family: _Znam
    size: size
  - declare: void tc_deletearray_nothrow(void *block, const nothrow_t *tag)
    kind: free
    family: _Znam
    releases: block

  - declare: void *tc_newarray_aligned(size_t size, size_t alignment)
    kind: alloc
    family: _ZnamSt11align_val_t
    min-size: size
    align: alignment
    contents: uninitialized
    on-failure: does-not-return
  - declare: void *tc_newarray_aligned_nothrow(size_t size, size_t alignment, const nothrow_t *tag)
    kind: alloc
    family: _ZnamSt11align_val_t
    min-size: size
    align: alignment
    contents: uninitialized
    on-failure: returns-null
  - declare: void tc_deletearray_aligned(void *block, size_t alignment)
    kind: free
    family: _ZnamSt11align_val_t
    align: alignment
    emit: always
  - declare: void tc_deletearray_sized_aligned(void *block, size_t size, size_t alignment)
    kind: free
    family: _ZnamSt11align_val_t
    size: size
    align: alignment
  - declare: >-
      void tc_deletearray_aligned_nothrow(void *block, size_t alignment, const nothrow_t *tag)
    kind: free
    family: _ZnamSt11align_val_t
    align: alignment
    releases: block

  # The result is the block and its real size, all of which the caller may use. A target that
  # returns the pair as an array, as AArch64 does, has no entry.
  - declare: "{void *, size_t} __size_returning_new(size_t size)"
    kind: alloc
    family: _Znwm
    min-size: size
    contents: uninitialized
    result: return.0
    on-failure: does-not-return
    freed-by: _ZdlPv
  - declare: "{void *, size_t} __size_returning_new_hot_cold(size_t size, uint8_t hint)"
    kind: alloc
    family: _Znwm
    min-size: size
    contents: uninitialized
    result: return.0
    on-failure: does-not-return
    freed-by: _ZdlPv
  - declare: "{void *, size_t} __size_returning_new_aligned(size_t size, size_t alignment)"
    kind: alloc
    family: _ZnwmSt11align_val_t
    min-size: size
    align: alignment
    contents: uninitialized
    result: return.0
    on-failure: does-not-return
    freed-by: _ZdlPvSt11align_val_t
  - declare: >-
      {void *, size_t} __size_returning_new_aligned_hot_cold(size_t size, size_t alignment,
      uint8_t hint)
    kind: alloc
    family: _ZnwmSt11align_val_t
    min-size: size
    align: alignment
    contents: uninitialized
    result: return.0
    on-failure: does-not-return
    freed-by: _ZdlPvSt11align_val_t
  - declare: "{void *, size_t} tcmalloc_size_returning_operator_new_nothrow(size_t size)"
    kind: alloc
    family: _Znwm
    min-size: size
    contents: uninitialized
    result: return.0
    on-failure: returns-null
    freed-by: _ZdlPv
  - declare: >-
      {void *, size_t} tcmalloc_size_returning_operator_new_hot_cold_nothrow(size_t size,
      uint8_t hint)
    kind: alloc
    family: _Znwm
    min-size: size
    contents: uninitialized
    result: return.0
    on-failure: returns-null
    freed-by: _ZdlPv
  - declare: >-
      {void *, size_t} tcmalloc_size_returning_operator_new_aligned_nothrow(size_t size,
      size_t alignment)
    kind: alloc
    family: _ZnwmSt11align_val_t
    min-size: size
    align: alignment
    contents: uninitialized
    result: return.0
    on-failure: returns-null
    freed-by: _ZdlPvSt11align_val_t
  - declare: >-
      {void *, size_t} tcmalloc_size_returning_operator_new_aligned_hot_cold_nothrow(size_t size,
      size_t alignment, uint8_t hint)
    kind: alloc
    family: _ZnwmSt11align_val_t
    min-size: size
    align: alignment
    contents: uninitialized
    result: return.0
    on-failure: returns-null
    freed-by: _ZdlPvSt11align_val_t

  # clang's -fsanitize=alloc-token redirects the first four too, although they are not hosted.
  - declare: >-
      {void *, size_t} __alloc_token___size_returning_new(size_t size, uintptr_t token)
    like: __size_returning_new
    freed-by: _ZdlPv
  - declare: >-
      {void *, size_t} __alloc_token___size_returning_new_hot_cold(size_t size, uint8_t hint,
      uintptr_t token)
    like: __size_returning_new_hot_cold
    freed-by: _ZdlPv
  - declare: >-
      {void *, size_t} __alloc_token___size_returning_new_aligned(size_t size, size_t alignment,
      uintptr_t token)
    like: __size_returning_new_aligned
    freed-by: _ZdlPvSt11align_val_t
  - declare: >-
      {void *, size_t} __alloc_token___size_returning_new_aligned_hot_cold(size_t size,
      size_t alignment, uint8_t hint, uintptr_t token)
    like: __size_returning_new_aligned_hot_cold
    freed-by: _ZdlPvSt11align_val_t

  # The same where the pair is returned in memory: on Windows, s390x and most 32-bit targets.
  - declare: void __size_returning_new(sret out, size_t size)
    like: __size_returning_new
    result: out
    freed-by: _ZdlPv
  - declare: void __size_returning_new_hot_cold(sret out, size_t size, uint8_t hint)
    like: __size_returning_new_hot_cold
    result: out
    freed-by: _ZdlPv
  - declare: void __size_returning_new_aligned(sret out, size_t size, size_t alignment)
    like: __size_returning_new_aligned
    result: out
    freed-by: _ZdlPvSt11align_val_t
  - declare: void __size_returning_new_aligned_hot_cold(sret out, size_t size, size_t alignment,
      uint8_t hint)
    like: __size_returning_new_aligned_hot_cold
    result: out
    freed-by: _ZdlPvSt11align_val_t
  - declare: void tcmalloc_size_returning_operator_new_nothrow(sret out, size_t size)
    like: tcmalloc_size_returning_operator_new_nothrow
    result: out
    freed-by: _ZdlPv
  - declare: void tcmalloc_size_returning_operator_new_hot_cold_nothrow(sret out, size_t size,
      uint8_t hint)
    like: tcmalloc_size_returning_operator_new_hot_cold_nothrow
    result: out
    freed-by: _ZdlPv
  - declare: void tcmalloc_size_returning_operator_new_aligned_nothrow(sret out, size_t size, size_t
      alignment)
    like: tcmalloc_size_returning_operator_new_aligned_nothrow
    result: out
    freed-by: _ZdlPvSt11align_val_t
  - declare: void tcmalloc_size_returning_operator_new_aligned_hot_cold_nothrow(sret out, size_t
      size, size_t alignment, uint8_t hint)
    like: tcmalloc_size_returning_operator_new_aligned_hot_cold_nothrow
    result: out
    freed-by: _ZdlPvSt11align_val_t
  - declare: void __alloc_token___size_returning_new(sret out, size_t size, uintptr_t token)
    like: __alloc_token___size_returning_new
    freed-by: _ZdlPv
    result: out
  - declare: void __alloc_token___size_returning_new_hot_cold(sret out, size_t size, uint8_t hint,
      uintptr_t token)
    like: __alloc_token___size_returning_new_hot_cold
    freed-by: _ZdlPv
    result: out
  - declare: void __alloc_token___size_returning_new_aligned(sret out, size_t size, size_t
      alignment, uintptr_t token)
    like: __alloc_token___size_returning_new_aligned
    freed-by: _ZdlPvSt11align_val_t
    result: out
  - declare: void __alloc_token___size_returning_new_aligned_hot_cold(sret out, size_t size, size_t
      alignment, uint8_t hint, uintptr_t token)
    like: __alloc_token___size_returning_new_aligned_hot_cold
    freed-by: _ZdlPvSt11align_val_t
    result: out

  # With the token in the name. Each takes both prototypes.
  - symbol-patterns: [__alloc_token_*___size_returning_new]
    like: __size_returning_new
    freed-by: _ZdlPv
  - symbol-patterns: [__alloc_token_*___size_returning_new_hot_cold]
    like: __size_returning_new_hot_cold
    freed-by: _ZdlPv
  - symbol-patterns: [__alloc_token_*___size_returning_new_aligned]
    like: __size_returning_new_aligned
    freed-by: _ZdlPvSt11align_val_t
  - symbol-patterns: [__alloc_token_*___size_returning_new_aligned_hot_cold]
    like: __size_returning_new_aligned_hot_cold
    freed-by: _ZdlPvSt11align_val_t
