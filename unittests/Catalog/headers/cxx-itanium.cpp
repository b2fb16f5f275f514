// clang-format off
// libraries: cxx-itanium
// packages: g++
// targets: x86_64-linux-gnu i386-linux-gnu x86_64-w64-mingw32 wasm32-wasi
// flags: -std=c++17 -fsized-deallocation -nostdinc++
// flags: -isystem $(ls -d /usr/include/c++/[0-9]* | tail -n 1)
// flags: -isystem $(ls -d /usr/include/$(gcc -dumpmachine)/c++/[0-9]* | tail -n 1)
// flags: -idirafter /usr/include
// read: _Znwj12__hot_cold_t
// read: _Znwm12__hot_cold_t
// read: _Znwy12__hot_cold_t
// read: _ZnwjRKSt9nothrow_t12__hot_cold_t
// read: _ZnwmRKSt9nothrow_t12__hot_cold_t
// read: _ZnwyRKSt9nothrow_t12__hot_cold_t
// read: _Znaj12__hot_cold_t
// read: _Znam12__hot_cold_t
// read: _Znay12__hot_cold_t
// read: _ZnajRKSt9nothrow_t12__hot_cold_t
// read: _ZnamRKSt9nothrow_t12__hot_cold_t
// read: _ZnayRKSt9nothrow_t12__hot_cold_t
// read: _ZnwjSt11align_val_t12__hot_cold_t
// read: _ZnwmSt11align_val_t12__hot_cold_t
// read: _ZnwySt11align_val_t12__hot_cold_t
// read: _ZnwjSt11align_val_tRKSt9nothrow_t12__hot_cold_t
// read: _ZnwmSt11align_val_tRKSt9nothrow_t12__hot_cold_t
// read: _ZnwySt11align_val_tRKSt9nothrow_t12__hot_cold_t
// read: _ZnajSt11align_val_t12__hot_cold_t
// read: _ZnamSt11align_val_t12__hot_cold_t
// read: _ZnaySt11align_val_t12__hot_cold_t
// read: _ZnajSt11align_val_tRKSt9nothrow_t12__hot_cold_t
// read: _ZnamSt11align_val_tRKSt9nothrow_t12__hot_cold_t
// read: _ZnaySt11align_val_tRKSt9nothrow_t12__hot_cold_t
// clang-format on

// These headers need nothing from glibc, so without its <features.h> the host's
// copy of them serves every target.
#define _FEATURES_H
#define __GLIBC_PREREQ(major, minor) 0

#include <cxxabi.h>
#include <new>

// So that the ABI's functions can be named without qualification.
using namespace abi;

void referenceOperators(void *block, std::size_t size, std::align_val_t align) {
  operator delete(operator new(size));
  operator delete(operator new(size, std::nothrow), std::nothrow);
  operator delete(block, size);
  operator delete(operator new(size, align), align);
  operator delete(operator new(size, align, std::nothrow), align, std::nothrow);
  operator delete(block, size, align);
  operator delete[](operator new[](size));
  operator delete[](operator new[](size, std::nothrow), std::nothrow);
  operator delete[](block, size);
  operator delete[](operator new[](size, align), align);
  operator delete[](operator new[](size, align, std::nothrow), align,
                    std::nothrow);
  operator delete[](block, size, align);
  __cxa_free_exception(__cxa_allocate_exception(size));
}
