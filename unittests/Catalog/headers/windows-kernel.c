// libraries: windows-kernel
// unpack: mingw-w64-common
// targets: i686-w64-windows-gnu x86_64-w64-windows-gnu
// flags: -nostdlibinc
// flags: -isystem $UNPACKED/mingw-w64-common/usr/share/mingw-w64/include
// flags: -isystem $UNPACKED/mingw-w64-common/usr/share/mingw-w64/include/ddk
// read: ExAllocatePool2 ExAllocatePool3 ExAllocatePoolPriorityUninitialized
// read: ExAllocatePoolPriorityZero ExAllocatePoolQuotaUninitialized
// read: ExAllocatePoolQuotaZero ExAllocatePoolUninitialized ExAllocatePoolZero
// read: ExFreePool2 MmAllocateContiguousNodeMemory MmAllocateNodePagesForMdlEx
// read: NdisAllocateGenericObject NdisAllocateMdl NdisAllocateMemory
// read: NdisAllocateMemoryWithTag NdisAllocateMemoryWithTagPriority
// read: NdisAllocateNetBufferListPool NdisAllocateNetBufferPool
// read: NdisFreeGenericObject NdisFreeMdl NdisFreeMemory NdisFreeMemoryWithTag
// read: NdisFreeMemoryWithTagPriority NdisFreeNetBufferListPool
// read: NdisFreeNetBufferPool StorPortAllocateMdl StorPortAllocatePool
// read: StorPortFreeMdl StorPortFreePool

// These headers do not support AArch64, and their <ndis.h> does not compile.
#include <ntifs.h>
