// clang-format off
// libraries: linux-kernel
// packages: linux-headers-6.12-amd64
// targets: x86_64-linux-gnu
// flags: -nostdinc -std=gnu11 -w
// flags: -I $(ls -dv /usr/src/linux-headers-6.12.*-common/arch/x86/include | tail -n 1)
// flags: -I $(ls -dv /usr/src/linux-headers-6.12.*-amd64/arch/x86/include/generated | tail -n 1)
// flags: -I $(ls -dv /usr/src/linux-headers-6.12.*-common/include | tail -n 1)
// flags: -I $(ls -dv /usr/src/linux-headers-6.12.*-amd64/include | tail -n 1)
// flags: -I $(ls -dv /usr/src/linux-headers-6.12.*-common/arch/x86/include/uapi | tail -n 1)
// flags: -I $(ls -dv /usr/src/linux-headers-6.12.*-amd64/arch/x86/include/generated/uapi | tail -n 1)
// flags: -I $(ls -dv /usr/src/linux-headers-6.12.*-common/include/uapi | tail -n 1)
// flags: -I $(ls -dv /usr/src/linux-headers-6.12.*-amd64/include/generated/uapi | tail -n 1)
#define __KERNEL__
#define CC_USING_FENTRY
#define KBUILD_MODNAME "allocfn"
#include <linux/kconfig.h>
#include <linux/compiler_types.h>
// clang-format on

#include <kunit/test.h>
#include <linux/bitmap.h>
#include <linux/device.h>
#include <linux/dma-mapping.h>
#include <linux/dmapool.h>
#include <linux/mempool.h>
#include <linux/mm.h>
#include <linux/percpu.h>
#include <linux/skbuff.h>
#include <linux/slab.h>
#include <linux/string.h>
#include <linux/vmalloc.h>
#include <net/sock.h>
