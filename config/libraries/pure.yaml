# Pure, the term-rewriting language. Its compiler tells void * from char * by making the former a
# pointer to an empty struct, so with typed pointers its malloc does not return i8*. Read from
# interpreter.cc in the agraef/pure-lang repository.
format: 1
description: The Pure language's declarations of the C allocator
family: malloc
removable: true
functions:
  - declare: ptr malloc(size_t size)
    kind: alloc
    size: size
    contents: uninitialized
    on-failure: returns-null
  - declare: ptr calloc(size_t count, size_t size)
    kind: alloc
    size: count * size
    contents: zeroed
    on-failure: returns-null
  - declare: ptr realloc(ptr block, size_t size)
    kind: realloc
    size: size
    contents: uninitialized
    on-failure: returns-null
  - declare: void free(ptr block)
    kind: free
