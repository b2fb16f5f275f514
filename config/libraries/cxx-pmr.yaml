# C++17's std::pmr::memory_resource, in the Itanium ABI. Compiled against libstdc++ 12. libc++'s
# names were read in its headers of 22, and are patterns because they carry its version.
#
# allocate and deallocate are inline, so optimized IR has a virtual call in their place, which no
# table can name.
#
# A resource may be the program's own, and may release its blocks all at once. So the contents and
# the lifetime are unknown.
format: 1
description: C++ polymorphic memory resources (std::pmr)
family: std::pmr::memory_resource
lifetime: unknown
on-failure: does-not-return
functions:
  # No alignment is claimed: libstdc++ 12's pool resources miss it for some sizes that are no
  # multiple of it.
  - declare: void *allocate(memory_resource *resource, size_t size, size_t alignment)
    symbols: [_ZNSt3pmr15memory_resource8allocateEmm, _ZNSt3pmr15memory_resource8allocateEjj]
    kind: alloc
    pool: resource
    size: size
    copies: none
    freed-by:
      - _ZNSt3pmr15memory_resource10deallocateEPvmm
      - _ZNSt3pmr15memory_resource10deallocateEPvjj
  - declare: void *allocate(memory_resource *resource, size_t size, size_t alignment)
    symbol-patterns:
      - _ZNSt3__13pmr15memory_resource8allocateB*Emm
      - _ZNSt3__13pmr15memory_resource8allocateB*Ejj
    kind: alloc
    pool: resource
    size: size
    align: alignment
    copies: none
    freed-by:
      - _ZNSt3__13pmr15memory_resource10deallocateB*EPvmm
      - _ZNSt3__13pmr15memory_resource10deallocateB*EPvjj
  - declare: void deallocate(memory_resource *resource, void *block, size_t size, size_t alignment)
    symbols:
      - _ZNSt3pmr15memory_resource10deallocateEPvmm
      - _ZNSt3pmr15memory_resource10deallocateEPvjj
    symbol-patterns:
      - _ZNSt3__13pmr15memory_resource10deallocateB*EPvmm
      - _ZNSt3__13pmr15memory_resource10deallocateB*EPvjj
    kind: free
    pool: resource
    releases: block
    size: size
    align: alignment
    emit: unless-inlined
    free-operands: [alignment=alignment]

  - declare: void release(memory_resource *resource)
    symbols:
      - _ZNSt3pmr25monotonic_buffer_resource7releaseEv
      - _ZNSt3pmr26synchronized_pool_resource7releaseEv
      - _ZNSt3pmr28unsynchronized_pool_resource7releaseEv
      - _ZNSt3pmr25monotonic_buffer_resourceD1Ev
      - _ZNSt3pmr26synchronized_pool_resourceD1Ev
      - _ZNSt3pmr28unsynchronized_pool_resourceD1Ev
    symbol-patterns:
      - _ZNSt3__13pmr25monotonic_buffer_resource7release*Ev
      - _ZNSt3__13pmr26synchronized_pool_resource7release*Ev
      - _ZNSt3__13pmr28unsynchronized_pool_resource7release*Ev
    kind: free-all
    pool: resource
    lifetime: arena
