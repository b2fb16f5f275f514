# AMD's HIP runtime. Compiled against <hip/hip_runtime_api.h> of HIP 5.2. The facts were read in
# that header, and in hip_memory.cpp of ROCm's clr at commit f9f995c6d0ae.
#
# Managed memory is not always accessible: with some devices, the host must not touch it while a
# kernel runs.
#
# A stream-ordered free takes effect when the stream reaches it: work that is ordered before that
# point may still use the block after the call has returned. So its lifetime is unknown.
format: 1
description: HIP's device, managed and page-locked memory
family: hipMalloc
on-failure: returns-nonzero
types:
  hipError_t: int
  hipStream_t: struct ihipStream_t *
  hipMemPool_t: struct ihipMemPoolHandle_t *
functions:
  # Device and managed memory.
  - declare: hipError_t hipMalloc(void **out, size_t size)
    kind: alloc
    result: out
    size: size
    accessible: false
  - declare: hipError_t hipMallocManaged(void **out, size_t size, unsigned flags)
    kind: alloc
    result: out
    size: size
    accessible: false
  - declare: hipError_t hipExtMallocWithFlags(void **out, size_t size, unsigned flags)
    kind: alloc
    result: out
    size: size
    accessible: false
  - declare: hipError_t hipMallocAsync(void **out, size_t size, hipStream_t stream)
    kind: alloc
    result: out
    size: size
    accessible: false
    freed-by: hipFreeAsync
  - declare: hipError_t hipMallocFromPoolAsync(void **out, size_t size, hipMemPool_t pool,
      hipStream_t stream)
    kind: alloc
    result: out
    size: size
    accessible: false
    freed-by: hipFreeAsync
  - declare: hipError_t hipFree(void *block)
    kind: free
    emit: always
  - declare: hipError_t hipFreeAsync(void *block, hipStream_t stream)
    kind: free
    releases: block
    free-operands: [stream=stream]
    lifetime: unknown

  # Rows are padded to a pitch that the call chooses.
  - declare: hipError_t hipMallocPitch(void **out, size_t *pitch, size_t width, size_t height)
    kind: alloc
    result: out
    min-size: width * height
    accessible: false
  - declare: hipError_t hipMemAllocPitch(void **out, size_t *pitch, size_t width, size_t height,
      unsigned element_size)
    kind: alloc
    result: out
    min-size: width * height
    accessible: false

  # Page-locked host memory.
  - declare: hipError_t hipHostMalloc(void **out, size_t size, unsigned flags)
    symbols: [hipHostMalloc, hipHostAlloc]
    kind: alloc
    family: hipHostMalloc
    result: out
    size: size
  - declare: hipError_t hipMallocHost(void **out, size_t size)
    symbols: [hipMallocHost, hipMemAllocHost]
    kind: alloc
    family: hipHostMalloc
    result: out
    size: size
  - declare: hipError_t hipHostFree(void *block)
    symbols: [hipHostFree, hipFreeHost]
    kind: free
    family: hipHostMalloc
    emit: always
