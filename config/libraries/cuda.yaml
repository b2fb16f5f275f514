# The CUDA runtime and driver APIs. Read from cuda_runtime_api.h and cuda.h of CUDA 13.0, and the
# facts in those of 13.2; Debian's main archive has neither header. The CUDA C++ Programming Guide
# lets either API free the other's device memory. It does not say so of page-locked memory, which is
# taken to be one family too. The _ptsz names are those of a build with per-thread default streams.
#
# Managed memory is not always accessible: with some devices, the host must not touch it while a
# kernel runs.
#
# A stream-ordered free takes effect when the stream reaches it: work that is ordered before that
# point may still use the block after the call has returned. So its lifetime is unknown.
format: 1
description: CUDA's device, managed and page-locked memory
family: cudaMalloc
on-failure: returns-nonzero
types:
  cudaError_t: int
  cudaStream_t: struct CUstream_st *
  cudaMemPool_t: struct CUmemPoolHandle_st *
  CUresult: int
  CUdeviceptr: uintptr_t
  CUstream: struct CUstream_st *
  CUmemoryPool: struct CUmemPoolHandle_st *
functions:
  # Runtime API: device and managed memory.
  - declare: cudaError_t cudaMalloc(void **out, size_t size)
    kind: alloc
    result: out
    size: size
    contents: uninitialized
    accessible: false
  - declare: cudaError_t cudaMallocManaged(void **out, size_t size, unsigned flags)
    kind: alloc
    result: out
    size: size
    contents: uninitialized
    accessible: false
  # Rows are padded to a pitch that the call chooses.
  - declare: cudaError_t cudaMallocPitch(void **out, size_t *pitch, size_t width, size_t height)
    kind: alloc
    result: out
    min-size: width * height
    accessible: false
  - declare: cudaError_t cudaMallocAsync(void **out, size_t size, cudaStream_t stream)
    symbols: [cudaMallocAsync, cudaMallocAsync_ptsz]
    kind: alloc
    result: out
    size: size
    accessible: false
    freed-by: [cudaFreeAsync, cudaFreeAsync_ptsz]
  - declare: cudaError_t cudaMallocFromPoolAsync(void **out, size_t size, cudaMemPool_t pool,
      cudaStream_t stream)
    symbols: [cudaMallocFromPoolAsync, cudaMallocFromPoolAsync_ptsz]
    kind: alloc
    result: out
    size: size
    accessible: false
    freed-by: [cudaFreeAsync, cudaFreeAsync_ptsz]
  - declare: cudaError_t cudaFree(void *block)
    kind: free
    emit: always
  - declare: cudaError_t cudaFreeAsync(void *block, cudaStream_t stream)
    symbols: [cudaFreeAsync, cudaFreeAsync_ptsz]
    kind: free
    releases: block
    free-operands: [stream=stream]
    lifetime: unknown

  # Runtime API: page-locked host memory.
  - declare: cudaError_t cudaMallocHost(void **out, size_t size)
    kind: alloc
    family: cudaMallocHost
    result: out
    size: size
  - declare: cudaError_t cudaHostAlloc(void **out, size_t size, unsigned flags)
    kind: alloc
    family: cudaMallocHost
    result: out
    size: size
  - declare: cudaError_t cudaFreeHost(void *block)
    kind: free
    family: cudaMallocHost
    emit: always

  # Driver API: device and managed memory. Addresses are integers, and cuda.h turns cuMemAlloc and
  # its relatives into their _v2 names.
  - declare: CUresult cuMemAlloc_v2(CUdeviceptr *out, size_t size)
    kind: alloc
    result: out
    size: size
    contents: uninitialized
    accessible: false
    freed-by: cuMemFree_v2
  - declare: CUresult cuMemAllocManaged(CUdeviceptr *out, size_t size, unsigned flags)
    kind: alloc
    result: out
    size: size
    contents: uninitialized
    accessible: false
    freed-by: cuMemFree_v2
  - declare: CUresult cuMemAllocPitch_v2(CUdeviceptr *out, size_t *pitch, size_t width,
      size_t height, unsigned element_size)
    kind: alloc
    result: out
    min-size: width * height
    accessible: false
    freed-by: cuMemFree_v2
  - declare: CUresult cuMemAllocAsync(CUdeviceptr *out, size_t size, CUstream stream)
    symbols: [cuMemAllocAsync, cuMemAllocAsync_ptsz]
    kind: alloc
    result: out
    size: size
    accessible: false
    freed-by: [cuMemFreeAsync, cuMemFreeAsync_ptsz]
  - declare: CUresult cuMemAllocFromPoolAsync(CUdeviceptr *out, size_t size, CUmemoryPool pool,
      CUstream stream)
    symbols: [cuMemAllocFromPoolAsync, cuMemAllocFromPoolAsync_ptsz]
    kind: alloc
    result: out
    size: size
    accessible: false
    freed-by: [cuMemFreeAsync, cuMemFreeAsync_ptsz]
  - declare: CUresult cuMemFree_v2(CUdeviceptr block)
    kind: free
    releases: block
  - declare: CUresult cuMemFreeAsync(CUdeviceptr block, CUstream stream)
    symbols: [cuMemFreeAsync, cuMemFreeAsync_ptsz]
    kind: free
    releases: block
    free-operands: [stream=stream]
    lifetime: unknown

  # Driver API: page-locked host memory.
  - declare: CUresult cuMemAllocHost_v2(void **out, size_t size)
    kind: alloc
    family: cudaMallocHost
    result: out
    size: size
    freed-by: cuMemFreeHost
  - declare: CUresult cuMemHostAlloc(void **out, size_t size, unsigned flags)
    kind: alloc
    family: cudaMallocHost
    result: out
    size: size
    freed-by: cuMemFreeHost
  - declare: CUresult cuMemFreeHost(void *block)
    kind: free
    family: cudaMallocHost
