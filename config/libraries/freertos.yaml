# The FreeRTOS heap. Every entry was read, none compiled: include/portable.h, tasks.c and the heaps
# in portable/MemMang of FreeRTOS-Kernel, development branch at commit 4269c69a16f9.
format: 1
description: FreeRTOS heap
family: pvPortMalloc
functions:
  # Movable: in each of the heaps, only this and vPortFree use the header of a live block.
  - declare: void *pvPortMalloc(size_t size)
    kind: alloc
    size: size
    contents: uninitialized
    on-failure: returns-null
    movable: true
  - declare: void *pvPortCalloc(size_t count, size_t size)
    kind: alloc
    size: count * size
    contents: zeroed
    on-failure: returns-null
    movable: true
  # It is never emitted: in heap_1.c it fails an assertion for any block.
  - declare: void vPortFree(void *block)
    kind: free
    movable: true
  # These start the heap afresh, but in some of the heaps they do nothing.
  - declare: void vPortHeapResetState(void)
    symbols: [vPortHeapResetState, vPortInitialiseBlocks]
    kind: free-some

  # The application supplies these where stacks have a heap of their own.
  - declare: void *pvPortMallocStack(size_t size)
    kind: alloc
    family: pvPortMallocStack
    size: size
    on-failure: returns-null
  - declare: void vPortFreeStack(void *block)
    kind: free
    family: pvPortMallocStack
    emit: always
