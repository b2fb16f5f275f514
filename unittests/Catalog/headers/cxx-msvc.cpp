// clang-format off
// libraries: cxx-msvc
// packages: g++
// targets: x86_64-pc-windows-msvc i686-pc-windows-msvc aarch64-pc-windows-msvc thumbv7-pc-windows-msvc
// flags: -std=c++17 -fsized-deallocation -nostdinc++
// flags: -isystem $(ls -d /usr/include/c++/[0-9]* | tail -n 1)
// flags: -isystem $(ls -d /usr/include/$(gcc -dumpmachine)/c++/[0-9]* | tail -n 1)
// flags: -idirafter /usr/include
// flags: -fgnuc-version=4.2.1
// read: ??2@YAPAXIW4__hot_cold_t@@@Z
// read: ??2@YAPEAX_KW4__hot_cold_t@@@Z
// read: ??2@YAPAXIABUnothrow_t@std@@W4__hot_cold_t@@@Z
// read: ??2@YAPEAX_KAEBUnothrow_t@std@@W4__hot_cold_t@@@Z
// read: ??_U@YAPAXIW4__hot_cold_t@@@Z
// read: ??_U@YAPEAX_KW4__hot_cold_t@@@Z
// read: ??_U@YAPAXIABUnothrow_t@std@@W4__hot_cold_t@@@Z
// read: ??_U@YAPEAX_KAEBUnothrow_t@std@@W4__hot_cold_t@@@Z
// read: ??2@YAPAXIW4align_val_t@std@@W4__hot_cold_t@@@Z
// read: ??2@YAPEAX_KW4align_val_t@std@@W4__hot_cold_t@@@Z
// read: ??2@YAPAXIW4align_val_t@std@@ABUnothrow_t@1@W4__hot_cold_t@@@Z
// read: ??2@YAPEAX_KW4align_val_t@std@@AEBUnothrow_t@1@W4__hot_cold_t@@@Z
// read: ??_U@YAPAXIW4align_val_t@std@@W4__hot_cold_t@@@Z
// read: ??_U@YAPEAX_KW4align_val_t@std@@W4__hot_cold_t@@@Z
// read: ??_U@YAPAXIW4align_val_t@std@@ABUnothrow_t@1@W4__hot_cold_t@@@Z
// read: ??_U@YAPEAX_KW4align_val_t@std@@AEBUnothrow_t@1@W4__hot_cold_t@@@Z
// clang-format on

// These headers need nothing from glibc, so without its <features.h> the host's
// copy of them serves every target.
#define _FEATURES_H
#define __GLIBC_PREREQ(major, minor) 0

#include <new>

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
}
