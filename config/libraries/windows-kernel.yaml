# The allocators of Windows drivers. Compiled against the DDK headers of mingw-w64 10.0.0, except
# for these, which were read in the Windows 10 WDK's reference or headers: the pool functions of
# version 2004 (ExAllocatePool2, ExAllocatePoolZero and their kin), MmAllocateContiguousNodeMemory,
# MmAllocateNodePagesForMdlEx, StorPort* and Ndis* (some of those in mingw-w64's <ndis.h>). The
# facts were read in Microsoft's reference: windows-driver-docs-ddi at commit 6dcd4d9f2ada, and the
# archived pages of NDIS 5.
format: 1
description: Windows kernel pools, lookaside lists, contiguous memory, NDIS and Storport
types:
  BOOLEAN: uint8_t
  EX_POOL_PRIORITY: int
  MEMORY_CACHING_TYPE: int
  NDIS_HANDLE: void *
  NDIS_STATUS: int32_t
  PHYSICAL_ADDRESS: any
  POOL_FLAGS: uint64_t
  POOL_TYPE: int
  UINT: uint32_t
  ULONG: uint32_t
functions:
  # Bits in the pool type or flags choose between null and an exception. Another bit in the type
  # asks newer kernels for zeroed memory, so the old functions' contents are unknown.
  - declare: void *ExAllocatePool(POOL_TYPE type, size_t size)
    symbols: [ExAllocatePool, ExAllocatePoolWithQuota]
    kind: alloc
    family: ExAllocatePool
    size: size
  - declare: void *ExAllocatePoolWithTag(POOL_TYPE type, size_t size, ULONG tag)
    symbols: [ExAllocatePoolWithTag, ExAllocatePoolWithQuotaTag]
    kind: alloc
    family: ExAllocatePool
    size: size
  - declare: void *ExAllocatePoolWithTagPriority(POOL_TYPE type, size_t size, ULONG tag,
      EX_POOL_PRIORITY priority)
    kind: alloc
    family: ExAllocatePool
    size: size
  # The contents are unknown: with an early WDK, the Zero forms may not zero on Windows 10 1909.
  - declare: void *ExAllocatePoolZero(POOL_TYPE type, size_t size, ULONG tag)
    symbols: [ExAllocatePoolZero, ExAllocatePoolQuotaZero]
    kind: alloc
    family: ExAllocatePool
    local: true
    size: size
    copies: none
  - declare: void *ExAllocatePoolPriorityZero(POOL_TYPE type, size_t size, ULONG tag,
      EX_POOL_PRIORITY priority)
    kind: alloc
    family: ExAllocatePool
    local: true
    size: size
    copies: none
  - declare: void *ExAllocatePoolUninitialized(POOL_TYPE type, size_t size, ULONG tag)
    symbols: [ExAllocatePoolUninitialized, ExAllocatePoolQuotaUninitialized]
    kind: alloc
    family: ExAllocatePool
    local: true
    size: size
  - declare: void *ExAllocatePoolPriorityUninitialized(POOL_TYPE type, size_t size, ULONG tag,
      EX_POOL_PRIORITY priority)
    kind: alloc
    family: ExAllocatePool
    local: true
    size: size
  # 0x2 is POOL_FLAG_UNINITIALIZED.
  - declare: void *ExAllocatePool2(POOL_FLAGS flags, size_t size, ULONG tag)
    kind: alloc
    family: ExAllocatePool
    size: size
    contents: uninitialized
    zeroed-if: (flags & 0x2) == 0
  # The extended parameters may ask for a block of the secure pool, and supply its first contents.
  # Such a block is written through ExSecurePoolUpdate.
  - declare: void *ExAllocatePool3(POOL_FLAGS flags, size_t size, ULONG tag,
      const POOL_EXTENDED_PARAMETER *parameters, ULONG count)
    kind: alloc
    family: ExAllocatePool
    size: size
    accessible: false
    freed-by: none
  - declare: void ExFreePool(void *block)
    kind: free
    family: ExAllocatePool
    emit: always
  - declare: void ExFreePoolWithTag(void *block, ULONG tag)
    kind: free
    family: ExAllocatePool
  - declare: void ExFreePool2(void *block, ULONG tag, const POOL_EXTENDED_PARAMETER *parameters,
      ULONG count)
    kind: free
    family: ExAllocatePool
    releases: block

  # The result is the descriptor of the pages, a pool block. MmFreePagesFromMdl gives the pages back
  # and leaves the descriptor to ExFreePool, so it is no free.
  - declare: MDL *MmAllocatePagesForMdl(PHYSICAL_ADDRESS lowest, PHYSICAL_ADDRESS highest,
      PHYSICAL_ADDRESS skip, size_t bytes)
    kind: alloc
    family: ExAllocatePool
    on-failure: returns-null
    freed-by: none
  - declare: MDL *MmAllocatePagesForMdlEx(PHYSICAL_ADDRESS lowest, PHYSICAL_ADDRESS highest,
      PHYSICAL_ADDRESS skip, size_t bytes, MEMORY_CACHING_TYPE caching, ULONG flags)
    kind: alloc
    family: ExAllocatePool
    on-failure: returns-null
    freed-by: none
  - declare: MDL *MmAllocateNodePagesForMdlEx(PHYSICAL_ADDRESS lowest, PHYSICAL_ADDRESS highest,
      PHYSICAL_ADDRESS skip, size_t bytes, MEMORY_CACHING_TYPE caching, ULONG node, ULONG flags)
    kind: alloc
    family: ExAllocatePool
    on-failure: returns-null
    freed-by: none

  # Lookaside lists are inline functions in some kits and imports in others.
  - declare: void *ExAllocateFromLookasideListEx(LOOKASIDE_LIST_EX *list)
    kind: alloc
    family: ExAllocateFromLookasideListEx
    local: true
    pool: list
  - declare: void ExFreeToLookasideListEx(LOOKASIDE_LIST_EX *list, void *entry)
    kind: free
    family: ExAllocateFromLookasideListEx
    local: true
    pool: list
    releases: entry
    emit: unless-inlined
  - declare: void *ExAllocateFromNPagedLookasideList(NPAGED_LOOKASIDE_LIST *list)
    kind: alloc
    family: ExAllocateFromNPagedLookasideList
    local: true
    pool: list
  - declare: void ExFreeToNPagedLookasideList(NPAGED_LOOKASIDE_LIST *list, void *entry)
    kind: free
    family: ExAllocateFromNPagedLookasideList
    local: true
    pool: list
    releases: entry
    emit: unless-inlined
  - declare: void *ExAllocateFromPagedLookasideList(PAGED_LOOKASIDE_LIST *list)
    kind: alloc
    family: ExAllocateFromPagedLookasideList
    local: true
    pool: list
  - declare: void ExFreeToPagedLookasideList(PAGED_LOOKASIDE_LIST *list, void *entry)
    kind: free
    family: ExAllocateFromPagedLookasideList
    local: true
    pool: list
    releases: entry
    emit: unless-inlined

  # These hand out whole pages, but a driver must not go past its request.
  - declare: void *MmAllocateContiguousMemory(size_t size, PHYSICAL_ADDRESS highest)
    kind: alloc
    family: MmAllocateContiguousMemory
    size: size
    on-failure: returns-null
  - declare: void *MmAllocateContiguousMemorySpecifyCache(size_t size, PHYSICAL_ADDRESS lowest,
      PHYSICAL_ADDRESS highest, PHYSICAL_ADDRESS boundary, MEMORY_CACHING_TYPE caching)
    kind: alloc
    family: MmAllocateContiguousMemory
    variant: cache
    size: size
    on-failure: returns-null
  - declare: void *MmAllocateContiguousMemorySpecifyCacheNode(size_t size, PHYSICAL_ADDRESS lowest,
      PHYSICAL_ADDRESS highest, PHYSICAL_ADDRESS boundary, MEMORY_CACHING_TYPE caching, ULONG node)
    kind: alloc
    family: MmAllocateContiguousMemory
    variant: cache
    size: size
    on-failure: returns-null
  - declare: void *MmAllocateContiguousNodeMemory(size_t size, PHYSICAL_ADDRESS lowest,
      PHYSICAL_ADDRESS highest, PHYSICAL_ADDRESS boundary, ULONG protection, ULONG node)
    kind: alloc
    family: MmAllocateContiguousMemory
    size: size
    on-failure: returns-null
  - declare: void MmFreeContiguousMemory(void *block)
    kind: free
    family: MmAllocateContiguousMemory
    emit: always
  - declare: void MmFreeContiguousMemorySpecifyCache(void *block, size_t size,
      MEMORY_CACHING_TYPE caching)
    kind: free
    family: MmAllocateContiguousMemory
    releases-variants: cache
    size: size
  # Whole pages, with no such rule.
  - declare: void *MmAllocateNonCachedMemory(size_t size)
    kind: alloc
    family: MmAllocateNonCachedMemory
    min-size: size
    on-failure: returns-null
  - declare: void MmFreeNonCachedMemory(void *block, size_t size)
    kind: free
    family: MmAllocateNonCachedMemory
    size: size
    emit: always

  - declare: IRP *IoAllocateIrp(int8_t stack_size, BOOLEAN charge_quota)
    kind: alloc
    family: IoAllocateIrp
    on-failure: returns-null
  - declare: void IoFreeIrp(IRP *irp)
    kind: free
    family: IoAllocateIrp
    emit: always
  - declare: IO_WORKITEM *IoAllocateWorkItem(DEVICE_OBJECT *device)
    kind: alloc
    family: IoAllocateWorkItem
    on-failure: returns-null
  - declare: void IoFreeWorkItem(IO_WORKITEM *item)
    kind: free
    family: IoAllocateWorkItem
    emit: always
  # The system frees an MDL that is attached to a completed IRP, and a log entry that is written.
  - declare: MDL *IoAllocateMdl(void *address, ULONG length, BOOLEAN secondary,
      BOOLEAN charge_quota, IRP *irp)
    kind: alloc
    family: IoAllocateMdl
    on-failure: returns-null
    lifetime: unknown
  - declare: void IoFreeMdl(MDL *mdl)
    kind: free
    family: IoAllocateMdl
    lifetime: unknown
    emit: always
  - declare: void *IoAllocateErrorLogEntry(void *object, uint8_t size)
    kind: alloc
    family: IoAllocateErrorLogEntry
    min-size: size
    on-failure: returns-null
    lifetime: unknown
  - declare: void IoFreeErrorLogEntry(void *entry)
    kind: free
    family: IoAllocateErrorLogEntry
    lifetime: unknown
    emit: always

  - declare: NDIS_STATUS NdisAllocateMemory(void **out, UINT size, UINT flags,
      PHYSICAL_ADDRESS highest)
    kind: alloc
    family: NdisAllocateMemory
    result: out
    size: size
    on-failure: returns-nonzero
  - declare: NDIS_STATUS NdisAllocateMemoryWithTag(void **out, UINT size, ULONG tag)
    kind: alloc
    family: NdisAllocateMemory
    result: out
    size: size
    on-failure: returns-nonzero
    free-operands: [flags=0]
    variant: tag
  - declare: void *NdisAllocateMemoryWithTagPriority(NDIS_HANDLE driver, UINT size, ULONG tag,
      EX_POOL_PRIORITY priority)
    kind: alloc
    family: NdisAllocateMemory
    variant: priority
    size: size
    on-failure: returns-null
    freed-by: NdisFreeMemoryWithTagPriority
  # The length is ignored for most blocks, and callers pass 0.
  - declare: void NdisFreeMemory(void *block, UINT length, UINT flags)
    kind: free
    family: NdisAllocateMemory
    emit: always
    free-operands: [length=size, flags=flags]
  - declare: void NdisFreeMemoryWithTag(void *block, ULONG tag)
    kind: free
    family: NdisAllocateMemory
    releases-variants: tag
  - declare: void NdisFreeMemoryWithTagPriority(NDIS_HANDLE driver, void *block, ULONG tag)
    kind: free
    family: NdisAllocateMemory
    releases-variants: priority
    releases: block
    free-operands: [driver=driver, tag=tag]
  - declare: MDL *NdisAllocateMdl(NDIS_HANDLE driver, void *address, UINT length)
    kind: alloc
    family: NdisAllocateMdl
    on-failure: returns-null
  - declare: void NdisFreeMdl(MDL *mdl)
    kind: free
    family: NdisAllocateMdl
    emit: always
  - declare: NDIS_GENERIC_OBJECT *NdisAllocateGenericObject(DRIVER_OBJECT *driver, ULONG tag,
      uint16_t extra)
    kind: alloc
    family: NdisAllocateGenericObject
    on-failure: returns-null
  - declare: void NdisFreeGenericObject(NDIS_GENERIC_OBJECT *object)
    kind: free
    family: NdisAllocateGenericObject
    emit: always
  - declare: NDIS_HANDLE NdisAllocateNetBufferPool(NDIS_HANDLE driver,
      NET_BUFFER_POOL_PARAMETERS *parameters)
    kind: alloc
    family: NdisAllocateNetBufferPool
    on-failure: returns-null
  - declare: void NdisFreeNetBufferPool(NDIS_HANDLE pool)
    kind: free
    family: NdisAllocateNetBufferPool
    releases: pool
    emit: always
  - declare: NDIS_HANDLE NdisAllocateNetBufferListPool(NDIS_HANDLE driver,
      NET_BUFFER_LIST_POOL_PARAMETERS *parameters)
    kind: alloc
    family: NdisAllocateNetBufferListPool
    on-failure: returns-null
  - declare: void NdisFreeNetBufferListPool(NDIS_HANDLE pool)
    kind: free
    family: NdisAllocateNetBufferListPool
    releases: pool
    emit: always

  - declare: ULONG StorPortAllocatePool(void *adapter, ULONG size, ULONG tag, void **out)
    kind: alloc
    family: StorPortAllocatePool
    local: true
    result: out
    size: size
    on-failure: returns-nonzero
  - declare: ULONG StorPortFreePool(void *adapter, void *block)
    kind: free
    family: StorPortAllocatePool
    local: true
    releases: block
    on-failure: returns-nonzero
    emit: unless-inlined
    free-operands: [adapter=adapter]
  - declare: ULONG StorPortAllocateMdl(void *adapter, void *address, ULONG length, void **out)
    kind: alloc
    family: StorPortAllocateMdl
    local: true
    result: out
    on-failure: returns-nonzero
  - declare: ULONG StorPortFreeMdl(void *adapter, void *mdl)
    kind: free
    family: StorPortAllocateMdl
    local: true
    releases: mdl
    on-failure: returns-nonzero
    emit: unless-inlined
    free-operands: [adapter=adapter]
