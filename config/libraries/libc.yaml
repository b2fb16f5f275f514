# The allocation functions of ISO C23. Compiled against glibc 2.36 and musl 1.2.3, except
# free_sized and free_aligned_sized, which those versions lack: these two follow the standard.
format: 1
description: ISO C23 (malloc, free, strdup and their relatives)
hosted: true
family: malloc
functions:
  - declare: void *malloc(size_t size)
    kind: alloc
    size: size
    contents: uninitialized
    on-failure: returns-null
    removable: true
  - declare: void *calloc(size_t count, size_t size)
    kind: alloc
    size: count * size
    contents: zeroed
    on-failure: returns-null
    removable: true
  - declare: void *aligned_alloc(size_t alignment, size_t size)
    kind: alloc
    size: size
    align: alignment
    contents: uninitialized
    on-failure: returns-null
    removable: true
  - declare: void *realloc(void *block, size_t size)
    kind: realloc
    size: size
    contents: uninitialized
    on-failure: returns-null
    removable: true

  - declare: void free(void *block)
    kind: free
    removable: true
  - declare: void free_sized(void *block, size_t size)
    kind: free
    size: size
    removable: true
  - declare: void free_aligned_sized(void *block, size_t alignment, size_t size)
    kind: free
    size: size
    align: alignment
    removable: true

  - declare: char *strdup(const char *s)
    kind: alloc
    size: strlen(s) + 1
    on-failure: returns-null
  - declare: char *strndup(const char *s, size_t n)
    kind: alloc
    size: strnlen(s, n) + 1
    on-failure: returns-null
