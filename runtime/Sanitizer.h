// What the runtime uses of a sanitizer's. Each function is null in a program
// whose sanitizer lacks it.

#ifndef ALLOCFN_RUNTIME_SANITIZER_H
#define ALLOCFN_RUNTIME_SANITIZER_H

#include <stdbool.h>
#include <stddef.h>

#define OPTIONAL __attribute__((weak, visibility("default")))

// NOLINTBEGIN(bugprone-reserved-identifier): the sanitizers' names.
/// These are the sanitizer's even if the program has a malloc of its own.
OPTIONAL void *__interceptor_memalign(size_t Alignment, size_t Size);
OPTIONAL void __interceptor_free(void *Block);
OPTIONAL size_t __sanitizer_get_allocated_size(const void *Block);
OPTIONAL int __sanitizer_get_ownership(const void *Block);
OPTIONAL int __sanitizer_install_malloc_and_free_hooks(
    void (*OnMalloc)(const void *, size_t), void (*OnFree)(const void *));
OPTIONAL void __sanitizer_symbolize_pc(void *ReturnAddress, const char *Format,
                                       char *Text, size_t Size);
OPTIONAL void __lsan_register_root_region(const void *Start, size_t Size);
OPTIONAL void __asan_poison_memory_region(const void *Start, size_t Size);
OPTIONAL void __asan_unpoison_memory_region(const void *Start, size_t Size);
OPTIONAL int __asan_address_is_poisoned(const void *Address);
OPTIONAL void __asan_set_error_report_callback(void (*OnReport)(const char *));
OPTIONAL void *__asan_get_report_address(void);
OPTIONAL void *__asan_get_current_fake_stack(void);
OPTIONAL void *__asan_addr_is_in_fake_stack(void *Stack, void *Address,
                                            void **Start, void **End);
OPTIONAL void __tsan_acquire(void *Lock);
OPTIONAL void __tsan_release(void *Lock);
// NOLINTEND(bugprone-reserved-identifier)

/// Has the sanitizer tell us of every malloc and free, and of its reports.
void installHooks(void);
extern bool HasHooks;

static inline bool checksAddresses(void) { return __asan_get_report_address; }

static inline bool checksLeaks(void) {
  return __lsan_register_root_region && __interceptor_memalign;
}

#endif
