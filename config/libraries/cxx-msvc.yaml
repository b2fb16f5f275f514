# The replaceable operator new and operator delete under Microsoft's C++ ABI. No Microsoft header
# was compiled: each symbol is clang 22's mangling of the declaration in libstdc++ 12's <new>, for
# x86 and Arm Windows. The forms that take a __hot_cold_t hint are TCMalloc's extension, which clang
# mangled from their documented signatures.
#
# The facts were read in Microsoft's reference (cpp-docs, commit a2e592a8fc39). A plain new never
# returns null: the standard says so, and clang declares its result nonnull.
#
# A family is named after its 32-bit operator new on every target, as in LLVM.
# Nothing here is removable: only a call made by a new or delete expression may be elided.
format: 1
description: C++ operator new and delete in Microsoft's ABI
hosted: true
types: {align_val_t: size_t, hot_cold_t: uint8_t}
functions:
  # Single objects.
  - declare: void *operator new(size_t size)
    symbols: ["??2@YAPAXI@Z"]
    when: {size_t: 32}
    kind: alloc
    family: "??2@YAPAXI@Z"
    size: size
    contents: uninitialized
    on-failure: does-not-return
    implied-align: exact-size
  - declare: void *operator new(size_t size)
    symbols: ["??2@YAPEAX_K@Z"]
    when: {size_t: 64}
    kind: alloc
    family: "??2@YAPAXI@Z"
    size: size
    contents: uninitialized
    on-failure: does-not-return
    implied-align: exact-size
  - declare: void *operator new(size_t size, const std::nothrow_t &)
    symbols: ["??2@YAPAXIABUnothrow_t@std@@@Z"]
    when: {size_t: 32}
    kind: alloc
    family: "??2@YAPAXI@Z"
    size: size
    contents: uninitialized
    on-failure: returns-null
    implied-align: exact-size
  - declare: void *operator new(size_t size, const std::nothrow_t &)
    symbols: ["??2@YAPEAX_KAEBUnothrow_t@std@@@Z"]
    when: {size_t: 64}
    kind: alloc
    family: "??2@YAPAXI@Z"
    size: size
    contents: uninitialized
    on-failure: returns-null
    implied-align: exact-size
  - declare: void *operator new(size_t size, hot_cold_t hint)
    symbols: ["??2@YAPAXIW4__hot_cold_t@@@Z"]
    when: {size_t: 32}
    kind: alloc
    family: "??2@YAPAXI@Z"
    size: size
    contents: uninitialized
    on-failure: does-not-return
  - declare: void *operator new(size_t size, hot_cold_t hint)
    symbols: ["??2@YAPEAX_KW4__hot_cold_t@@@Z"]
    when: {size_t: 64}
    kind: alloc
    family: "??2@YAPAXI@Z"
    size: size
    contents: uninitialized
    on-failure: does-not-return
  - declare: void *operator new(size_t size, const std::nothrow_t &, hot_cold_t hint)
    symbols: ["??2@YAPAXIABUnothrow_t@std@@W4__hot_cold_t@@@Z"]
    when: {size_t: 32}
    kind: alloc
    family: "??2@YAPAXI@Z"
    size: size
    contents: uninitialized
    on-failure: returns-null
  - declare: void *operator new(size_t size, const std::nothrow_t &, hot_cold_t hint)
    symbols: ["??2@YAPEAX_KAEBUnothrow_t@std@@W4__hot_cold_t@@@Z"]
    when: {size_t: 64}
    kind: alloc
    family: "??2@YAPAXI@Z"
    size: size
    contents: uninitialized
    on-failure: returns-null
  - declare: void operator delete(void *block)
    symbols: ["??3@YAXPAX@Z"]
    when: {size_t: 32}
    kind: free
    family: "??2@YAPAXI@Z"
    emit: always
  - declare: void operator delete(void *block)
    symbols: ["??3@YAXPEAX@Z"]
    when: {size_t: 64}
    kind: free
    family: "??2@YAPAXI@Z"
    emit: always
  - declare: void operator delete(void *block, const std::nothrow_t &)
    symbols: ["??3@YAXPAXABUnothrow_t@std@@@Z"]
    when: {size_t: 32}
    kind: free
    family: "??2@YAPAXI@Z"
    releases: block
  - declare: void operator delete(void *block, const std::nothrow_t &)
    symbols: ["??3@YAXPEAXAEBUnothrow_t@std@@@Z"]
    when: {size_t: 64}
    kind: free
    family: "??2@YAPAXI@Z"
    releases: block
  - declare: void operator delete(void *block, size_t size)
    symbols: ["??3@YAXPAXI@Z"]
    when: {size_t: 32}
    kind: free
    family: "??2@YAPAXI@Z"
    size: size
  - declare: void operator delete(void *block, size_t size)
    symbols: ["??3@YAXPEAX_K@Z"]
    when: {size_t: 64}
    kind: free
    family: "??2@YAPAXI@Z"
    size: size

  # Arrays.
  - declare: void *operator new[](size_t size)
    symbols: ["??_U@YAPAXI@Z"]
    when: {size_t: 32}
    kind: alloc
    family: "??_U@YAPAXI@Z"
    size: size
    contents: uninitialized
    on-failure: does-not-return
    implied-align: exact-size
  - declare: void *operator new[](size_t size)
    symbols: ["??_U@YAPEAX_K@Z"]
    when: {size_t: 64}
    kind: alloc
    family: "??_U@YAPAXI@Z"
    size: size
    contents: uninitialized
    on-failure: does-not-return
    implied-align: exact-size
  - declare: void *operator new[](size_t size, const std::nothrow_t &)
    symbols: ["??_U@YAPAXIABUnothrow_t@std@@@Z"]
    when: {size_t: 32}
    kind: alloc
    family: "??_U@YAPAXI@Z"
    size: size
    contents: uninitialized
    on-failure: returns-null
    implied-align: exact-size
  - declare: void *operator new[](size_t size, const std::nothrow_t &)
    symbols: ["??_U@YAPEAX_KAEBUnothrow_t@std@@@Z"]
    when: {size_t: 64}
    kind: alloc
    family: "??_U@YAPAXI@Z"
    size: size
    contents: uninitialized
    on-failure: returns-null
    implied-align: exact-size
  - declare: void *operator new[](size_t size, hot_cold_t hint)
    symbols: ["??_U@YAPAXIW4__hot_cold_t@@@Z"]
    when: {size_t: 32}
    kind: alloc
    family: "??_U@YAPAXI@Z"
    size: size
    contents: uninitialized
    on-failure: does-not-return
  - declare: void *operator new[](size_t size, hot_cold_t hint)
    symbols: ["??_U@YAPEAX_KW4__hot_cold_t@@@Z"]
    when: {size_t: 64}
    kind: alloc
    family: "??_U@YAPAXI@Z"
    size: size
    contents: uninitialized
    on-failure: does-not-return
  - declare: void *operator new[](size_t size, const std::nothrow_t &, hot_cold_t hint)
    symbols: ["??_U@YAPAXIABUnothrow_t@std@@W4__hot_cold_t@@@Z"]
    when: {size_t: 32}
    kind: alloc
    family: "??_U@YAPAXI@Z"
    size: size
    contents: uninitialized
    on-failure: returns-null
  - declare: void *operator new[](size_t size, const std::nothrow_t &, hot_cold_t hint)
    symbols: ["??_U@YAPEAX_KAEBUnothrow_t@std@@W4__hot_cold_t@@@Z"]
    when: {size_t: 64}
    kind: alloc
    family: "??_U@YAPAXI@Z"
    size: size
    contents: uninitialized
    on-failure: returns-null
  - declare: void operator delete[](void *block)
    symbols: ["??_V@YAXPAX@Z"]
    when: {size_t: 32}
    kind: free
    family: "??_U@YAPAXI@Z"
    emit: always
  - declare: void operator delete[](void *block)
    symbols: ["??_V@YAXPEAX@Z"]
    when: {size_t: 64}
    kind: free
    family: "??_U@YAPAXI@Z"
    emit: always
  - declare: void operator delete[](void *block, const std::nothrow_t &)
    symbols: ["??_V@YAXPAXABUnothrow_t@std@@@Z"]
    when: {size_t: 32}
    kind: free
    family: "??_U@YAPAXI@Z"
    releases: block
  - declare: void operator delete[](void *block, const std::nothrow_t &)
    symbols: ["??_V@YAXPEAXAEBUnothrow_t@std@@@Z"]
    when: {size_t: 64}
    kind: free
    family: "??_U@YAPAXI@Z"
    releases: block
  - declare: void operator delete[](void *block, size_t size)
    symbols: ["??_V@YAXPAXI@Z"]
    when: {size_t: 32}
    kind: free
    family: "??_U@YAPAXI@Z"
    size: size
  - declare: void operator delete[](void *block, size_t size)
    symbols: ["??_V@YAXPEAX_K@Z"]
    when: {size_t: 64}
    kind: free
    family: "??_U@YAPAXI@Z"
    size: size

  # Over-aligned single objects.
  - declare: void *operator new(size_t size, align_val_t alignment)
    symbols: ["??2@YAPAXIW4align_val_t@std@@@Z"]
    when: {size_t: 32}
    kind: alloc
    family: "??2@YAPAXIW4align_val_t@std@@@Z"
    size: size
    align: alignment
    contents: uninitialized
    on-failure: does-not-return
  - declare: void *operator new(size_t size, align_val_t alignment)
    symbols: ["??2@YAPEAX_KW4align_val_t@std@@@Z"]
    when: {size_t: 64}
    kind: alloc
    family: "??2@YAPAXIW4align_val_t@std@@@Z"
    size: size
    align: alignment
    contents: uninitialized
    on-failure: does-not-return
  - declare: void *operator new(size_t size, align_val_t alignment, const std::nothrow_t &)
    symbols: ["??2@YAPAXIW4align_val_t@std@@ABUnothrow_t@1@@Z"]
    when: {size_t: 32}
    kind: alloc
    family: "??2@YAPAXIW4align_val_t@std@@@Z"
    size: size
    align: alignment
    contents: uninitialized
    on-failure: returns-null
  - declare: void *operator new(size_t size, align_val_t alignment, const std::nothrow_t &)
    symbols: ["??2@YAPEAX_KW4align_val_t@std@@AEBUnothrow_t@1@@Z"]
    when: {size_t: 64}
    kind: alloc
    family: "??2@YAPAXIW4align_val_t@std@@@Z"
    size: size
    align: alignment
    contents: uninitialized
    on-failure: returns-null
  - declare: void *operator new(size_t size, align_val_t alignment, hot_cold_t hint)
    symbols: ["??2@YAPAXIW4align_val_t@std@@W4__hot_cold_t@@@Z"]
    when: {size_t: 32}
    kind: alloc
    family: "??2@YAPAXIW4align_val_t@std@@@Z"
    size: size
    align: alignment
    contents: uninitialized
    on-failure: does-not-return
  - declare: void *operator new(size_t size, align_val_t alignment, hot_cold_t hint)
    symbols: ["??2@YAPEAX_KW4align_val_t@std@@W4__hot_cold_t@@@Z"]
    when: {size_t: 64}
    kind: alloc
    family: "??2@YAPAXIW4align_val_t@std@@@Z"
    size: size
    align: alignment
    contents: uninitialized
    on-failure: does-not-return
  - declare: void *operator new(size_t size, align_val_t alignment,
      const std::nothrow_t &, hot_cold_t hint)
    symbols: ["??2@YAPAXIW4align_val_t@std@@ABUnothrow_t@1@W4__hot_cold_t@@@Z"]
    when: {size_t: 32}
    kind: alloc
    family: "??2@YAPAXIW4align_val_t@std@@@Z"
    size: size
    align: alignment
    contents: uninitialized
    on-failure: returns-null
  - declare: void *operator new(size_t size, align_val_t alignment,
      const std::nothrow_t &, hot_cold_t hint)
    symbols: ["??2@YAPEAX_KW4align_val_t@std@@AEBUnothrow_t@1@W4__hot_cold_t@@@Z"]
    when: {size_t: 64}
    kind: alloc
    family: "??2@YAPAXIW4align_val_t@std@@@Z"
    size: size
    align: alignment
    contents: uninitialized
    on-failure: returns-null
  - declare: void operator delete(void *block, align_val_t alignment)
    symbols: ["??3@YAXPAXW4align_val_t@std@@@Z"]
    when: {size_t: 32}
    kind: free
    family: "??2@YAPAXIW4align_val_t@std@@@Z"
    align: alignment
    emit: always
  - declare: void operator delete(void *block, align_val_t alignment)
    symbols: ["??3@YAXPEAXW4align_val_t@std@@@Z"]
    when: {size_t: 64}
    kind: free
    family: "??2@YAPAXIW4align_val_t@std@@@Z"
    align: alignment
    emit: always
  - declare: void operator delete(void *block, align_val_t alignment, const std::nothrow_t &)
    symbols: ["??3@YAXPAXW4align_val_t@std@@ABUnothrow_t@1@@Z"]
    when: {size_t: 32}
    kind: free
    family: "??2@YAPAXIW4align_val_t@std@@@Z"
    releases: block
    align: alignment
  - declare: void operator delete(void *block, align_val_t alignment, const std::nothrow_t &)
    symbols: ["??3@YAXPEAXW4align_val_t@std@@AEBUnothrow_t@1@@Z"]
    when: {size_t: 64}
    kind: free
    family: "??2@YAPAXIW4align_val_t@std@@@Z"
    releases: block
    align: alignment
  - declare: void operator delete(void *block, size_t size, align_val_t alignment)
    symbols: ["??3@YAXPAXIW4align_val_t@std@@@Z"]
    when: {size_t: 32}
    kind: free
    family: "??2@YAPAXIW4align_val_t@std@@@Z"
    size: size
    align: alignment
  - declare: void operator delete(void *block, size_t size, align_val_t alignment)
    symbols: ["??3@YAXPEAX_KW4align_val_t@std@@@Z"]
    when: {size_t: 64}
    kind: free
    family: "??2@YAPAXIW4align_val_t@std@@@Z"
    size: size
    align: alignment

  # Over-aligned arrays.
  - declare: void *operator new[](size_t size, align_val_t alignment)
    symbols: ["??_U@YAPAXIW4align_val_t@std@@@Z"]
    when: {size_t: 32}
    kind: alloc
    family: "??_U@YAPAXIW4align_val_t@std@@@Z"
    size: size
    align: alignment
    contents: uninitialized
    on-failure: does-not-return
  - declare: void *operator new[](size_t size, align_val_t alignment)
    symbols: ["??_U@YAPEAX_KW4align_val_t@std@@@Z"]
    when: {size_t: 64}
    kind: alloc
    family: "??_U@YAPAXIW4align_val_t@std@@@Z"
    size: size
    align: alignment
    contents: uninitialized
    on-failure: does-not-return
  - declare: void *operator new[](size_t size, align_val_t alignment, const std::nothrow_t &)
    symbols: ["??_U@YAPAXIW4align_val_t@std@@ABUnothrow_t@1@@Z"]
    when: {size_t: 32}
    kind: alloc
    family: "??_U@YAPAXIW4align_val_t@std@@@Z"
    size: size
    align: alignment
    contents: uninitialized
    on-failure: returns-null
  - declare: void *operator new[](size_t size, align_val_t alignment, const std::nothrow_t &)
    symbols: ["??_U@YAPEAX_KW4align_val_t@std@@AEBUnothrow_t@1@@Z"]
    when: {size_t: 64}
    kind: alloc
    family: "??_U@YAPAXIW4align_val_t@std@@@Z"
    size: size
    align: alignment
    contents: uninitialized
    on-failure: returns-null
  - declare: void *operator new[](size_t size, align_val_t alignment, hot_cold_t hint)
    symbols: ["??_U@YAPAXIW4align_val_t@std@@W4__hot_cold_t@@@Z"]
    when: {size_t: 32}
    kind: alloc
    family: "??_U@YAPAXIW4align_val_t@std@@@Z"
    size: size
    align: alignment
    contents: uninitialized
    on-failure: does-not-return
  - declare: void *operator new[](size_t size, align_val_t alignment, hot_cold_t hint)
    symbols: ["??_U@YAPEAX_KW4align_val_t@std@@W4__hot_cold_t@@@Z"]
    when: {size_t: 64}
    kind: alloc
    family: "??_U@YAPAXIW4align_val_t@std@@@Z"
    size: size
    align: alignment
    contents: uninitialized
    on-failure: does-not-return
  - declare: void *operator new[](size_t size, align_val_t alignment,
      const std::nothrow_t &, hot_cold_t hint)
    symbols: ["??_U@YAPAXIW4align_val_t@std@@ABUnothrow_t@1@W4__hot_cold_t@@@Z"]
    when: {size_t: 32}
    kind: alloc
    family: "??_U@YAPAXIW4align_val_t@std@@@Z"
    size: size
    align: alignment
    contents: uninitialized
    on-failure: returns-null
  - declare: void *operator new[](size_t size, align_val_t alignment,
      const std::nothrow_t &, hot_cold_t hint)
    symbols: ["??_U@YAPEAX_KW4align_val_t@std@@AEBUnothrow_t@1@W4__hot_cold_t@@@Z"]
    when: {size_t: 64}
    kind: alloc
    family: "??_U@YAPAXIW4align_val_t@std@@@Z"
    size: size
    align: alignment
    contents: uninitialized
    on-failure: returns-null
  - declare: void operator delete[](void *block, align_val_t alignment)
    symbols: ["??_V@YAXPAXW4align_val_t@std@@@Z"]
    when: {size_t: 32}
    kind: free
    family: "??_U@YAPAXIW4align_val_t@std@@@Z"
    align: alignment
    emit: always
  - declare: void operator delete[](void *block, align_val_t alignment)
    symbols: ["??_V@YAXPEAXW4align_val_t@std@@@Z"]
    when: {size_t: 64}
    kind: free
    family: "??_U@YAPAXIW4align_val_t@std@@@Z"
    align: alignment
    emit: always
  - declare: void operator delete[](void *block, align_val_t alignment, const std::nothrow_t &)
    symbols: ["??_V@YAXPAXW4align_val_t@std@@ABUnothrow_t@1@@Z"]
    when: {size_t: 32}
    kind: free
    family: "??_U@YAPAXIW4align_val_t@std@@@Z"
    releases: block
    align: alignment
  - declare: void operator delete[](void *block, align_val_t alignment, const std::nothrow_t &)
    symbols: ["??_V@YAXPEAXW4align_val_t@std@@AEBUnothrow_t@1@@Z"]
    when: {size_t: 64}
    kind: free
    family: "??_U@YAPAXIW4align_val_t@std@@@Z"
    releases: block
    align: alignment
  - declare: void operator delete[](void *block, size_t size, align_val_t alignment)
    symbols: ["??_V@YAXPAXIW4align_val_t@std@@@Z"]
    when: {size_t: 32}
    kind: free
    family: "??_U@YAPAXIW4align_val_t@std@@@Z"
    size: size
    align: alignment
  - declare: void operator delete[](void *block, size_t size, align_val_t alignment)
    symbols: ["??_V@YAXPEAX_KW4align_val_t@std@@@Z"]
    when: {size_t: 64}
    kind: free
    family: "??_U@YAPAXIW4align_val_t@std@@@Z"
    size: size
    align: alignment
