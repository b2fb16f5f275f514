# The Swift runtime. Read, not compiled: RuntimeFunctions.def of Swift 6. The facts were read in
# Heap.cpp at commit e60f08d89f37 and EmbeddedRuntime.swift at 02d7fe511018 of swiftlang/swift, and
# in HeapObject.cpp at 31a3994993f0 of a maintainer's fork (eeckstein/swift). Frames were read in
# published IR, Heap.h, TaskAlloc.cpp at 093135c698d0 and StackAllocator.h at 0f8e6cc2c522.
#
# Alignments are passed as masks. A mask of all ones asks for the default alignment, and gives none
# here because the sum overflows.
format: 1
description: The Swift runtime's objects, boxes, frames and raw memory
family: swift_allocObject
lifetime: counted
functions:
  # Raw memory. The free is given no size: UnsafeMutablePointer passes -1 for one it does not know.
  # On failure the full runtime aborts, but Embedded Swift's returns null.
  - declare: void *swift_slowAlloc(size_t size, size_t mask)
    kind: alloc
    family: swift_slowAlloc
    size: size
    align: mask + 1
    contents: uninitialized
    lifetime: manual
  - declare: void swift_slowDealloc(void *block, size_t size, size_t mask)
    kind: free
    family: swift_slowAlloc
    lifetime: manual
    emit: always
    free-operands: [size=size, mask=mask]

  # Objects. The requested size is no bound: arrays and strings ask malloc how large the block
  # really is, and use all of it.
  - declare: HeapObject *swift_allocObject(Metadata *type, size_t size, size_t mask)
    kind: alloc
    min-size: size
    align: mask + 1
    on-failure: does-not-return
    # swift_release would run the deinitializer.
    freed-by: swift_deallocUninitializedObject
  - declare: void swift_deallocObject(HeapObject *object, size_t size, size_t mask)
    symbols: [swift_deallocObject, swift_deallocUninitializedObject]
    kind: free
    free-operands: [size=size, mask=mask]
  - declare: void swift_deallocClassInstance(HeapObject *object, size_t size, size_t mask)
    kind: free
    releases-variants: plain
  - declare: void swift_deallocPartialClassInstance(HeapObject *object, Metadata *type,
      size_t size, size_t mask)
    kind: free
    releases-variants: plain
    releases: object

  # Boxes. The second field of the result points to the value inside the box.
  - declare: "{ptr, ptr} swift_allocBox(Metadata *type)"
    kind: alloc
    variant: box
    result: return.0
    on-failure: does-not-return
  # This reads the size from a box's metadata, which other objects do not have.
  - declare: void swift_deallocBox(HeapObject *box)
    kind: free
    releases-variants: box
    emit: always

  # Reference drops.
  - declare: void swift_release(HeapObject *object)
    symbols: [swift_release, swift_nonatomic_release]
    kind: free
  - declare: void swift_nonatomic_release_n(HeapObject *object, uint32_t count)
    kind: free
  # The compiler declares this one with a result.
  - declare: HeapObject *swift_release_n(HeapObject *object, uint32_t count)
    kind: free

  # The frame of an accessor's coroutine. Generated code calls malloc where the runtime lacks this,
  # and gives either block to free.
  - declare: void *swift_coroFrameAlloc(size_t size, uint64_t type)
    kind: alloc
    family: malloc
    min-size: size
    contents: uninitialized
    lifetime: manual

  # The frames of async functions, on a stack that belongs to the current task. Only the newest may
  # be released, so no free is right at every point.
  - declare: void *swift_task_alloc(size_t size)
    kind: alloc
    family: swift_task_alloc
    min-size: size
    contents: uninitialized
    lifetime: manual
    freed-by: none
  - declare: void swift_task_dealloc(void *frame)
    kind: free
    family: swift_task_alloc
    lifetime: manual
  # This releases every newer frame too.
  - declare: void swift_task_dealloc_through(void *frame)
    kind: free-some
    family: swift_task_alloc
    releases: frame
    lifetime: manual
