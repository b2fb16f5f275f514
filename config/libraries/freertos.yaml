# The FreeRTOS heap. Every entry was read, none compiled: include/portable.h, tasks.c and the heaps
# in portable/MemMang of FreeRTOS-Kernel, development branch at commit 4269c69a16f9.
format: 1
description: FreeRTOS heap
family: pvPortMalloc
functions:
  - declare: void *pvPortMalloc(size_t size)
    kind: alloc
    size: size
    contents: uninitialized
    on-failure: returns-null
  - declare: void *pvPortCalloc(size_t count, size_t size)
    kind: alloc
    size: count * size
    contents: zeroed
    on-failure: returns-null
  # It is never emitted: in heap_1.c it fails an assertion for any block.
  - declare: void vPortFree(void *block)
    kind: free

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
