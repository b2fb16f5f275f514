# GNAT, the Ada compiler. System.Address is a modular integer, so GNAT-LLVM passes addresses as
# integers, to the C library too. Some of its versions, and C code that calls the runtime, pass
# pointers instead. Read from System.Memory and System.CRTL of GNAT 12.2.
#
# A program may replace System.Memory, so its blocks are a family of their own. The usual one hands
# out malloc's blocks unchanged, so each release here takes both families.
format: 1
description: Ada's GNAT runtime, and the C allocator with integers for addresses
family: malloc
functions:
  # The C library, as System.CRTL imports it.
  - declare: uintptr_t malloc(size_t size)
    kind: alloc
    size: size
    contents: uninitialized
    on-failure: returns-null
  - declare: uintptr_t realloc(uintptr_t block, size_t size)
    kind: realloc
    family: [malloc, __gnat_malloc]
    releases: block
    size: size
    contents: uninitialized
    on-failure: returns-null
  - declare: void free(uintptr_t block)
    kind: free
    family: [malloc, __gnat_malloc]
    releases: block
    emit: always

  # System.Memory, with integers. Failure raises Storage_Error.
  - declare: uintptr_t __gnat_malloc(size_t size)
    kind: alloc
    family: __gnat_malloc
    size: size
    contents: uninitialized
    on-failure: does-not-return
    freed-by: __gnat_free
  - declare: uintptr_t __gnat_realloc(uintptr_t block, size_t size)
    kind: realloc
    family: [__gnat_malloc, malloc]
    releases: block
    size: size
    contents: uninitialized
    on-failure: does-not-return
    freed-by: __gnat_free
  - declare: void __gnat_free(uintptr_t block)
    kind: free
    family: [__gnat_malloc, malloc]
    releases: block

  # The same, with pointers.
  - declare: void *__gnat_malloc(size_t size)
    kind: alloc
    family: __gnat_malloc
    size: size
    contents: uninitialized
    on-failure: does-not-return
    freed-by: __gnat_free
  - declare: void *__gnat_realloc(void *block, size_t size)
    kind: realloc
    family: [__gnat_malloc, malloc]
    size: size
    contents: uninitialized
    on-failure: does-not-return
    freed-by: __gnat_free
  - declare: void __gnat_free(void *block)
    kind: free
    family: [__gnat_malloc, malloc]
