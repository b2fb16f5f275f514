# Pure, the term-rewriting language. Its compiler tells void * from char * by making the former a
# pointer to an empty struct, so with typed pointers its malloc does not return i8*. Read from
# interpreter.cc, runtime.h and runtime.cc of the interpreter, as written for LLVM 3 (runtime.h at
# commit 00564e492b98).
format: 1
description: The Pure language's runtime, and its declarations of the C allocator
family: malloc
functions:
  - declare: opaque *malloc(size_t size)
    kind: alloc
    size: size
    contents: uninitialized
    on-failure: returns-null
    removable: true
  - declare: opaque *calloc(size_t count, size_t size)
    kind: alloc
    size: count * size
    contents: zeroed
    on-failure: returns-null
    removable: true
  - declare: opaque *realloc(opaque *block, size_t size)
    kind: realloc
    size: size
    contents: uninitialized
    on-failure: returns-null
    removable: true
  - declare: void free(opaque *block)
    kind: free
    removable: true
    emit: always

  # The constructors that always make a new expression cell. pure_new makes none: it counts a
  # reference to an existing one.
  - declare: pure_expr *pure_int(int32_t value)
    kind: alloc
    family: pure_expr
    lifetime: counted
    freed-by: pure_freenew
  - declare: pure_expr *pure_double(double value)
    kind: alloc
    family: pure_expr
    lifetime: counted
    freed-by: pure_freenew
  - declare: pure_expr *pure_pointer(ptr value)
    kind: alloc
    family: pure_expr
    lifetime: counted
    freed-by: pure_freenew
  - declare: pure_expr *pure_string_dup(const char *value)
    symbols: [pure_string_dup, pure_cstring_dup]
    kind: alloc
    family: pure_expr
    lifetime: counted
    freed-by: pure_freenew
  - declare: void pure_free(pure_expr *expression)
    symbols: [pure_free, pure_freenew]
    kind: free
    family: pure_expr
    lifetime: counted
