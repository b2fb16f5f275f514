// clang-format off
// libraries: linux-kernel
// unpack: linux-headers-amd64
// targets: x86_64-linux-gnu
// flags: -nostdinc -std=gnu11
// flags: -I $UNPACKED/linux-headers-amd64/usr/src/*-common/arch/x86/include
// flags: -I $UNPACKED/linux-headers-amd64/usr/src/*-amd64/arch/x86/include/generated
// flags: -I $UNPACKED/linux-headers-amd64/usr/src/*-common/include
// flags: -I $UNPACKED/linux-headers-amd64/usr/src/*-amd64/include
// flags: -I $UNPACKED/linux-headers-amd64/usr/src/*-common/arch/x86/include/uapi
// flags: -I $UNPACKED/linux-headers-amd64/usr/src/*-amd64/arch/x86/include/generated/uapi
// flags: -I $UNPACKED/linux-headers-amd64/usr/src/*-common/include/uapi
// flags: -I $UNPACKED/linux-headers-amd64/usr/src/*-amd64/include/generated/uapi
// read: kmalloc_node_trace_noprof kmalloc_trace_noprof kzfree vmalloc_no_huge
// read: __kmalloc_track_caller kmem_cache_alloc_trace kmem_cache_alloc_node_trace
// read: kmalloc_order kmalloc_order_trace _kmalloc_noprof _kzalloc_noprof
// read: _kmalloc_node_noprof _kmalloc_array_noprof _kmalloc_array_node_noprof
// read: _krealloc_array_noprof _kvmalloc_array_node_noprof kmalloc_nolock_noprof
// read: _kmalloc_nolock_noprof kfree_nolock krealloc_node_align_noprof
// read: vrealloc_node_align_noprof kvrealloc_node_align_noprof kvfree_atomic
// read: vmalloc_huge_node_noprof alloc_pages_nolock_noprof free_pages_nolock

// In this version the second parameter is a function pointer, which fits the
// entries only where pointers are opaque.
#define kvfree_call_rcu older_kvfree_call_rcu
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
