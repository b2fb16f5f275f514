# What the BSD C libraries add to ISO C and POSIX. No system has all of it: each target disables
# what it lacks. Compiled against libbsd 0.11.7.
format: 1
description: BSD and libbsd extensions (reallocf, recallocarray, freezero and others)
hosted: true
family: malloc
functions:
  - declare: void *reallocf(void *block, size_t size)
    kind: realloc
    size: size
    contents: uninitialized
    on-failure: returns-null
    releases-on-failure: true
  - declare: void *recallocarray(void *block, size_t old_count, size_t count, size_t size)
    kind: realloc
    size: count * size
    contents: zeroed
    on-failure: returns-null
  # The length is how much to clear, and may be less than the size of the block.
  - declare: void freezero(void *block, size_t length)
    kind: free

  # Aligned to a page, whose size is only known at run time.
  - declare: void *valloc(size_t size)
    kind: alloc
    size: size
    contents: uninitialized
    on-failure: returns-null

  - declare: int getifaddrs(struct ifaddrs **out)
    kind: alloc
    family: getifaddrs
    result: out
    on-failure: returns-negative
  - declare: void freeifaddrs(struct ifaddrs *list)
    kind: free
    family: getifaddrs
