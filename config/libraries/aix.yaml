# AIX's allocators for vector data, and the names that _LINUX_SOURCE_COMPAT gives to the others.
# Debian has no IBM headers, so nothing here was compiled. Read in <stdlib.h> of AIX 5.3 (revision
# 1.31.10.2), in the Technical Reference of AIX 7.1 (of 5.2 for valloc), and in the attributes that
# LLVM 22 gives the vec_ functions. The alignment is from the migration guide of Open XL C/C++
# 17.1.0. The only source for the __linux_vec_ names is AddressSanitizer's asan_malloc_linux.cpp, at
# commit c30edde6e3f3 of llvm-project.
#
# With vectors enabled, the header turns malloc into vec_malloc. So whatever releases or resizes a
# block of malloc also takes the vector blocks. libc.yaml and posix.yaml say so of their reallocs.
format: 1
description: AIX extensions (vec_malloc and its relatives)
hosted: true
family: vec_malloc
functions:
  - declare: void *vec_malloc(size_t size)
    symbols: [vec_malloc, __linux_vec_malloc]
    kind: alloc
    size: size
    align: 16
    contents: uninitialized
    on-failure: returns-null
    freed-by: free
  - declare: void *vec_calloc(size_t count, size_t size)
    symbols: [vec_calloc, __linux_vec_calloc]
    kind: alloc
    size: count * size
    align: 16
    contents: zeroed
    on-failure: returns-null
    freed-by: free
  - declare: void *vec_realloc(void *block, size_t size)
    kind: realloc
    size: size
    contents: uninitialized
    on-failure: returns-null
    freed-by: free
  # The header may have this only as a macro for free, so free is the one to emit.
  - declare: void vec_free(void *block)
    kind: free
  # Replaces libc's entry.
  - declare: void free(void *block)
    kind: free
    family: [malloc, vec_malloc]
    removable: true
    emit: always
  # The names of _LINUX_SOURCE_COMPAT.

  - declare: void *__linux_malloc(size_t size)
    kind: alloc
    family: malloc
    size: size
    contents: uninitialized
    on-failure: returns-null
  - declare: void *__linux_calloc(size_t count, size_t size)
    kind: alloc
    family: malloc
    size: count * size
    contents: zeroed
    on-failure: returns-null
  - declare: void *__linux_realloc(void *block, size_t size)
    kind: realloc
    family: [malloc, vec_malloc]
    size: size
    contents: uninitialized
    on-failure: returns-null

  # Aligned to a page, whose size is only known at run time.
  - declare: void *valloc(size_t size)
    symbols: [valloc, __linux_valloc]
    kind: alloc
    family: malloc
    variant: memalign
    size: size
    contents: uninitialized
    on-failure: returns-null
