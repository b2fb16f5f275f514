# Zig's std.mem.Allocator. Read, not compiled: mem/Allocator.zig of 0.13.0 and 0.15.2, and the IR that
# each emits for x86_64 and x86.
#
# Every allocator is called through one table of functions. Optimized IR no longer names that
# table's type, so these entries need a Debug build.
#
# A request is no bound, because `resize` grows a block in place. An arena's blocks need no free, so
# the lifetime is unknown. The state is no `pool`: it is undefined where an allocator has none.
format: 1
description: Zig's std.mem.Allocator
family: std.mem.Allocator
functions:
  # Zig 0.15 on a 64-bit target. A null from remap means that the block is unchanged.
  - declare: void *(*alloc)(void *state, size_t size, i6 log2, size_t caller)
    symbols: [struct.mem.Allocator.VTable+0]
    when: {size_t: 64}
    kind: alloc
    min-size: size
    align: 1 << log2
    on-failure: returns-null
    lifetime: unknown
    freed-by: none
  - declare: void *(*remap)(void *state, void *block, size_t old_size, i6 log2, size_t size, size_t
      caller)
    symbols: [struct.mem.Allocator.VTable+16]
    when: {size_t: 64}
    kind: realloc
    releases: block
    min-size: size
    align: 1 << log2
    on-failure: returns-null
    lifetime: unknown
    freed-by: none
  - declare: void (*free)(void *state, void *block, size_t size, i6 log2, size_t caller)
    symbols: [struct.mem.Allocator.VTable+24]
    when: {size_t: 64}
    kind: free
    releases: block
    size: size
    align: 1 << log2

  # The same with error return traces, which give every function a hidden first parameter.
  - declare: void *(*alloc)(ptr trace, void *state, size_t size, i6 log2, size_t caller)
    symbols: [struct.mem.Allocator.VTable+0]
    when: {size_t: 64}
    kind: alloc
    min-size: size
    align: 1 << log2
    on-failure: returns-null
    lifetime: unknown
    freed-by: none
  - declare: void *(*remap)(ptr trace, void *state, void *block, size_t old_size, i6 log2, size_t
      size, size_t caller)
    symbols: [struct.mem.Allocator.VTable+16]
    when: {size_t: 64}
    kind: realloc
    releases: block
    min-size: size
    align: 1 << log2
    on-failure: returns-null
    lifetime: unknown
    freed-by: none
  - declare: void (*free)(ptr trace, void *state, void *block, size_t size, i6 log2, size_t caller)
    symbols: [struct.mem.Allocator.VTable+24]
    when: {size_t: 64}
    kind: free
    releases: block
    size: size
    align: 1 << log2

  # Zig 0.15 on a 32-bit target.
  - declare: void *(*alloc)(void *state, size_t size, i5 log2, size_t caller)
    symbols: [struct.mem.Allocator.VTable+0]
    when: {size_t: 32}
    kind: alloc
    min-size: size
    align: 1 << log2
    on-failure: returns-null
    lifetime: unknown
    freed-by: none
  - declare: void *(*remap)(void *state, void *block, size_t old_size, i5 log2, size_t size, size_t
      caller)
    symbols: [struct.mem.Allocator.VTable+8]
    when: {size_t: 32}
    kind: realloc
    releases: block
    min-size: size
    align: 1 << log2
    on-failure: returns-null
    lifetime: unknown
    freed-by: none
  - declare: void (*free)(void *state, void *block, size_t size, i5 log2, size_t caller)
    symbols: [struct.mem.Allocator.VTable+12]
    when: {size_t: 32}
    kind: free
    releases: block
    size: size
    align: 1 << log2

  # The same with error return traces, which give every function a hidden first parameter.
  - declare: void *(*alloc)(ptr trace, void *state, size_t size, i5 log2, size_t caller)
    symbols: [struct.mem.Allocator.VTable+0]
    when: {size_t: 32}
    kind: alloc
    min-size: size
    align: 1 << log2
    on-failure: returns-null
    lifetime: unknown
    freed-by: none
  - declare: void *(*remap)(ptr trace, void *state, void *block, size_t old_size, i5 log2, size_t
      size, size_t caller)
    symbols: [struct.mem.Allocator.VTable+8]
    when: {size_t: 32}
    kind: realloc
    releases: block
    min-size: size
    align: 1 << log2
    on-failure: returns-null
    lifetime: unknown
    freed-by: none
  - declare: void (*free)(ptr trace, void *state, void *block, size_t size, i5 log2, size_t caller)
    symbols: [struct.mem.Allocator.VTable+12]
    when: {size_t: 32}
    kind: free
    releases: block
    size: size
    align: 1 << log2

  # Zig 0.13, whose table has no remap.
  - declare: void *(*alloc)(void *state, size_t size, uint8_t log2, size_t caller)
    symbols: [struct.mem.Allocator.VTable+0]
    kind: alloc
    min-size: size
    align: 1 << log2
    on-failure: returns-null
    lifetime: unknown
    freed-by: none
  - declare: void (*free)(void *state, void *block, size_t size, uint8_t log2, size_t caller)
    symbols: [struct.mem.Allocator.VTable+16]
    when: {size_t: 64}
    kind: free
    releases: block
    size: size
    align: 1 << log2
  - declare: void (*free)(void *state, void *block, size_t size, uint8_t log2, size_t caller)
    symbols: [struct.mem.Allocator.VTable+8]
    when: {size_t: 32}
    kind: free
    releases: block
    size: size
    align: 1 << log2
