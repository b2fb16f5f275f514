// libraries: uefi
// packages: gnu-efi
// targets: x86_64-linux-gnu
// flags: -isystem /usr/include/efi -isystem /usr/include/efi/x86_64
// read: AllocateAlignedPages AllocateAlignedReservedPages
// read: AllocateAlignedRuntimePages AllocateCopyPool AllocatePages
// read: AllocateReservedCopyPool AllocateReservedPages AllocateReservedPool
// read: AllocateReservedZeroPool AllocateRuntimeCopyPool AllocateRuntimePages
// read: AllocateRuntimePool AllocateRuntimeZeroPool FreeAlignedPages FreePages
// read: ReallocatePool ReallocateReservedPool ReallocateRuntimePool

// gnu-efi's function of this name is not EDK II's.
#define ReallocatePool GnuEfiReallocatePool
#include <efi.h>
#include <efilib.h>
