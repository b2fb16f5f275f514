# The Objective-C runtimes. Checked against <objc/runtime.h> of GCC 12. objc_release was read
# from objc-internal.h of Apple's objc4 at commit 6dee1d79e382.
#
# Under ARC, clang emits releases as llvm.objc.* intrinsics, which no table can name.
#
# Lifetimes are unknown: Apple's runtime counts references, and GNU's does not.
format: 1
description: Apple's and GNU's Objective-C runtimes
family: class_createInstance
lifetime: unknown
types: {id: struct objc_object *, Class: struct objc_class *}
functions:
  # The class holds the size. An instance is not all zero: it begins with its class pointer.
  - declare: id class_createInstance(Class cls, size_t extra)
    kind: alloc
  - declare: id object_dispose(id object)
    kind: free
    emit: always

  # objc_alloc, objc_allocWithZone, objc_alloc_init and objc_opt_new are left out. They run methods
  # that a class may override, and a class cluster or a singleton returns a shared object. So is
  # object_copy, which in objc4 951 returns its argument if that is a tagged pointer.
  - declare: void objc_release(id object)
    kind: free
    lifetime: counted

  # GNU only. They use malloc or Boehm's collector, depending on how the runtime was built.
  - declare: void *objc_malloc(size_t size)
    symbols: [objc_malloc, objc_atomic_malloc]
    kind: alloc
    family: objc_malloc
    size: size
  - declare: void *objc_calloc(size_t count, size_t size)
    kind: alloc
    family: objc_malloc
    size: count * size
    contents: zeroed
  - declare: void *objc_realloc(void *block, size_t size)
    kind: realloc
    family: objc_malloc
    size: size
  - declare: void objc_free(void *block)
    kind: free
    family: objc_malloc
    emit: always
