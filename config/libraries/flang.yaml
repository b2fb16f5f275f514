# The runtime of LLVM's Fortran compiler. Compiled against the headers of 22, and checked against
# the IR of flang 19 and 22. The form of 21.1 was read in published IR. Simple ALLOCATE and
# DEALLOCATE statements become calls of malloc and free, and either side may pair with a runtime
# call, so the family is malloc.
#
# The runtime works on a descriptor, whose first field is the address of the data: a block is
# stored and released through it. The descriptor also holds the size. Failure returns a nonzero
# status if has_stat is set, and stops the program otherwise. The runtime deallocates a pointer only
# if it allocated that block for a pointer.
format: 1
description: The Flang runtime's ALLOCATE, DEALLOCATE and results of intrinsics
family: malloc
functions:
  # Flang 19.
  - declare: int _FortranAAllocatableAllocate(ptr array, bool has_stat, ptr message, ptr file,
      int line)
    kind: alloc
    result: array
    freed-by: none
  - declare: int _FortranAPointerAllocate(ptr array, bool has_stat, ptr message, ptr file,
      int line)
    kind: alloc
    variant: pointer
    result: array
    freed-by: none

  # Flang 21.
  - declare: int _FortranAAllocatableAllocate(ptr array, ptr async, bool has_stat, ptr message,
      ptr file, int line)
    kind: alloc
    result: array
    freed-by: none

  # Flang 22.
  - declare: int _FortranAAllocatableAllocate(ptr array, ptr async, bool has_stat, ptr message,
      ptr file, int line, ptr copier)
    kind: alloc
    result: array
    freed-by: none
  - declare: int _FortranAPointerAllocate(ptr array, bool has_stat, ptr message, ptr file,
      int line, ptr copier)
    kind: alloc
    variant: pointer
    result: array
    freed-by: none

  # Every version.
  - declare: int _FortranAAllocatableAllocateSource(ptr array, ptr source, bool has_stat,
      ptr message, ptr file, int line)
    kind: alloc
    result: array
    freed-by: none
  - declare: int _FortranAPointerAllocateSource(ptr array, ptr source, bool has_stat,
      ptr message, ptr file, int line)
    kind: alloc
    variant: pointer
    result: array
    freed-by: none
  - declare: int _FortranAAllocatableDeallocate(ptr array, bool has_stat, ptr message, ptr file,
      int line)
    kind: free
    releases: deref(array)
  - declare: int _FortranAPointerDeallocate(ptr array, bool has_stat, ptr message, ptr file,
      int line)
    kind: free
    releases-variants: pointer
    releases: deref(array)
  - declare: int _FortranAAllocatableDeallocatePolymorphic(ptr array, ptr type, bool has_stat,
      ptr message, ptr file, int line)
    kind: free
    releases: deref(array)
  - declare: int _FortranAPointerDeallocatePolymorphic(ptr array, ptr type, bool has_stat,
      ptr message, ptr file, int line)
    kind: free
    releases-variants: pointer
    releases: deref(array)

  # The MALLOC and FREE extensions, for Cray pointers.
  - declare: intptr_t _FortranAMalloc(size_t size)
    kind: alloc
    size: size
    contents: uninitialized
    on-failure: returns-null
    freed-by: _FortranAFree
  - declare: void _FortranAFree(intptr_t block)
    kind: free
    releases: block

  # The contiguous copy of an argument. An older CopyOutAssign, of another type, frees nothing.
  - declare: void _FortranACopyInAssign(ptr copy, ptr variable, ptr file, int line)
    kind: alloc
    result: copy
    freed-by: none
  - declare: void _FortranACopyOutAssign(ptr variable, ptr copy, ptr file, int line)
    kind: free
    releases: deref(copy)

  # Intrinsics that put a new block in their first descriptor. The caller gives it to free. Read in
  # the headers and in transformational.cpp at commit 023952566e5d.
  - declare: void _FortranATrim(ptr out, ptr string, ptr file, int line)
    symbols: [_FortranATrim, _FortranAAdjustl, _FortranAAdjustr]
    kind: alloc
    result: out
    on-failure: does-not-return
  - declare: void _FortranARepeat(ptr out, ptr string, int64_t copies, ptr file, int line)
    kind: alloc
    result: out
    on-failure: does-not-return
  - declare: void _FortranALenTrim(ptr out, ptr string, int kind, ptr file, int line)
    kind: alloc
    result: out
    on-failure: does-not-return
  - declare: void _FortranAIndex(ptr out, ptr string, ptr set, ptr back, int kind, ptr file, int
      line)
    symbols: [_FortranAIndex, _FortranAScan, _FortranAVerify]
    kind: alloc
    result: out
    on-failure: does-not-return
  - declare: void _FortranACharacterCompare(ptr out, ptr left, ptr right)
    kind: alloc
    result: out
    on-failure: does-not-return

  # Rearranged arrays.
  - declare: void _FortranATranspose(ptr out, ptr array, ptr file, int line)
    symbols: [_FortranATranspose, _FortranAShallowCopy]
    kind: alloc
    result: out
    on-failure: does-not-return
  - declare: void _FortranAReshape(ptr out, ptr array, ptr shape, ptr pad, ptr order, ptr file,
      int line)
    kind: alloc
    result: out
    on-failure: does-not-return
  - declare: void _FortranAPack(ptr out, ptr array, ptr mask, ptr fill, ptr file, int line)
    symbols: [_FortranAPack, _FortranAUnpack]
    kind: alloc
    result: out
    on-failure: does-not-return
  - declare: void _FortranASpread(ptr out, ptr array, int dim, int64_t copies, ptr file, int
      line)
    kind: alloc
    result: out
    on-failure: does-not-return
  - declare: void _FortranACshift(ptr out, ptr array, ptr shift, int dim, ptr file, int line)
    kind: alloc
    result: out
    on-failure: does-not-return
  - declare: void _FortranACshiftVector(ptr out, ptr array, int64_t shift, ptr file, int line)
    kind: alloc
    result: out
    on-failure: does-not-return
  - declare: void _FortranAEoshift(ptr out, ptr array, ptr shift, ptr boundary, int dim, ptr
      file, int line)
    kind: alloc
    result: out
    on-failure: does-not-return
  - declare: void _FortranAEoshiftVector(ptr out, ptr array, int64_t shift, ptr boundary, ptr
      file, int line)
    kind: alloc
    result: out
    on-failure: does-not-return
  - declare: void _FortranATransfer(ptr out, ptr source, ptr mold, ptr file, int line)
    kind: alloc
    result: out
    on-failure: does-not-return
  - declare: void _FortranATransferSize(ptr out, ptr source, ptr mold, ptr file, int line,
      int64_t count)
    kind: alloc
    result: out
    on-failure: does-not-return

  # MATMUL has a function for each pair of types. Those named Direct allocate nothing.
  - declare: void _FortranAMatmul(ptr out, ptr left, ptr right, ptr file, int line)
    symbols: [_FortranAMatmul, _FortranAMatmulTranspose]
    symbol-patterns: [_FortranAMatmulInteger*, _FortranAMatmulUnsigned*, _FortranAMatmulReal*,
      _FortranAMatmulComplex*, _FortranAMatmulLogical*, _FortranAMatmulTransposeInteger*,
      _FortranAMatmulTransposeUnsigned*, _FortranAMatmulTransposeReal*,
      _FortranAMatmulTransposeComplex*, _FortranAMatmulTransposeLogical*]
    kind: alloc
    result: out
    on-failure: does-not-return

  # Reductions.
  - declare: void _FortranASumDim(ptr out, ptr array, int dim, ptr file, int line, ptr mask)
    symbols: [_FortranASumDim, _FortranAProductDim, _FortranAIAllDim, _FortranAIAnyDim,
      _FortranAIParityDim, _FortranAMaxvalDim, _FortranAMinvalDim]
    kind: alloc
    result: out
    on-failure: does-not-return
  - declare: void _FortranAAllDim(ptr out, ptr array, int dim, ptr file, int line)
    symbols: [_FortranAAllDim, _FortranAAnyDim, _FortranAParityDim, _FortranANorm2Dim,
      _FortranANorm2DimReal16]
    kind: alloc
    result: out
    on-failure: does-not-return
  - declare: void _FortranACountDim(ptr out, ptr array, int dim, int kind, ptr file, int line)
    kind: alloc
    result: out
    on-failure: does-not-return
  - declare: void _FortranAMaxvalCharacter(ptr out, ptr array, ptr file, int line, ptr mask)
    symbols: [_FortranAMaxvalCharacter, _FortranAMinvalCharacter]
    kind: alloc
    result: out
    on-failure: does-not-return
  - declare: void _FortranAMaxlocCharacter(ptr out, ptr array, int kind, ptr file, int line, ptr
      mask, bool back)
    symbols: [_FortranAMaxlocCharacter, _FortranAMaxlocInteger1, _FortranAMaxlocInteger2,
      _FortranAMaxlocInteger4, _FortranAMaxlocInteger8, _FortranAMaxlocInteger16,
      _FortranAMaxlocUnsigned1, _FortranAMaxlocUnsigned2, _FortranAMaxlocUnsigned4,
      _FortranAMaxlocUnsigned8, _FortranAMaxlocUnsigned16, _FortranAMaxlocReal4,
      _FortranAMaxlocReal8, _FortranAMaxlocReal10, _FortranAMaxlocReal16, _FortranAMinlocCharacter,
      _FortranAMinlocInteger1, _FortranAMinlocInteger2, _FortranAMinlocInteger4,
      _FortranAMinlocInteger8, _FortranAMinlocInteger16, _FortranAMinlocUnsigned1,
      _FortranAMinlocUnsigned2, _FortranAMinlocUnsigned4, _FortranAMinlocUnsigned8,
      _FortranAMinlocUnsigned16, _FortranAMinlocReal4, _FortranAMinlocReal8, _FortranAMinlocReal10,
      _FortranAMinlocReal16]
    kind: alloc
    result: out
    on-failure: does-not-return
  - declare: void _FortranAMaxlocDim(ptr out, ptr array, int kind, int dim, ptr file, int line,
      ptr mask, bool back)
    symbols: [_FortranAMaxlocDim, _FortranAMinlocDim]
    kind: alloc
    result: out
    on-failure: does-not-return
  - declare: void _FortranAFindloc(ptr out, ptr array, ptr value, int kind, ptr file, int line,
      ptr mask, bool back)
    kind: alloc
    result: out
    on-failure: does-not-return
  - declare: void _FortranAFindlocDim(ptr out, ptr array, ptr value, int kind, int dim, ptr file,
      int line, ptr mask, bool back)
    kind: alloc
    result: out
    on-failure: does-not-return
  - declare: void _FortranAReduceInteger1DimRef(ptr out, ptr array, ptr operation, ptr file, int
      line, int dim, ptr mask, ptr identity, bool ordered)
    symbols: [_FortranAReduceInteger1DimRef, _FortranAReduceInteger1DimValue,
      _FortranAReduceInteger2DimRef, _FortranAReduceInteger2DimValue, _FortranAReduceInteger4DimRef,
      _FortranAReduceInteger4DimValue, _FortranAReduceInteger8DimRef,
      _FortranAReduceInteger8DimValue, _FortranAReduceInteger16DimRef,
      _FortranAReduceInteger16DimValue, _FortranAReduceUnsigned1DimRef,
      _FortranAReduceUnsigned1DimValue, _FortranAReduceUnsigned2DimRef,
      _FortranAReduceUnsigned2DimValue, _FortranAReduceUnsigned4DimRef,
      _FortranAReduceUnsigned4DimValue, _FortranAReduceUnsigned8DimRef,
      _FortranAReduceUnsigned8DimValue, _FortranAReduceUnsigned16DimRef,
      _FortranAReduceUnsigned16DimValue, _FortranAReduceReal4DimRef, _FortranAReduceReal4DimValue,
      _FortranAReduceReal8DimRef, _FortranAReduceReal8DimValue, _FortranAReduceReal10DimRef,
      _FortranAReduceReal10DimValue, _FortranAReduceReal16DimRef, _FortranAReduceReal16DimValue,
      _FortranACppReduceComplex4DimRef, _FortranACppReduceComplex4DimValue,
      _FortranACppReduceComplex8DimRef, _FortranACppReduceComplex8DimValue,
      _FortranACppReduceComplex10DimRef, _FortranACppReduceComplex10DimValue,
      _FortranACppReduceComplex16DimRef, _FortranACppReduceComplex16DimValue,
      _FortranAReduceLogical1DimRef, _FortranAReduceLogical1DimValue, _FortranAReduceLogical2DimRef,
      _FortranAReduceLogical2DimValue, _FortranAReduceLogical4DimRef,
      _FortranAReduceLogical4DimValue, _FortranAReduceLogical8DimRef,
      _FortranAReduceLogical8DimValue, _FortranAReduceCharacter1Dim, _FortranAReduceCharacter2Dim,
      _FortranAReduceCharacter4Dim, _FortranAReduceDerivedTypeDim]
    kind: alloc
    result: out
    on-failure: does-not-return

  # Bessel functions of a range of orders. The type of a real depends on its kind.
  - declare: void _FortranABesselJn_4(ptr out, int32_t first, int32_t last, any x, any start, any
      next, ptr file, int line)
    symbols: [_FortranABesselJn_4, _FortranABesselJn_8, _FortranABesselJn_10, _FortranABesselJn_16,
      _FortranABesselYn_4, _FortranABesselYn_8, _FortranABesselYn_10, _FortranABesselYn_16]
    kind: alloc
    result: out
    on-failure: does-not-return
  - declare: void _FortranABesselJnX0_4(ptr out, int32_t first, int32_t last, ptr file, int line)
    symbols: [_FortranABesselJnX0_4, _FortranABesselJnX0_8, _FortranABesselJnX0_10,
      _FortranABesselJnX0_16, _FortranABesselYnX0_4, _FortranABesselYnX0_8, _FortranABesselYnX0_10,
      _FortranABesselYnX0_16]
    kind: alloc
    result: out
    on-failure: does-not-return
