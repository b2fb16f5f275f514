// The triples that the tests compile for.

#ifndef ALLOCFN_UNITTESTS_FRONTENDS_TARGETS_H
#define ALLOCFN_UNITTESTS_FRONTENDS_TARGETS_H

#include "Support/Shell.h"

namespace allocfn::test {

struct TestTarget {
  /// As a user would write it, which is not always LLVM's normal form.
  const char *Triple;
  /// The files of config/targets that must apply to it, sorted.
  const char *Files;
};

inline constexpr TestTarget Targets[] = {
    {"x86_64-unknown-linux-gnu", "linux linux-glibc"},
    {"x86_64-linux-gnux32", "linux linux-glibc"},
    {"x86_64-redhat-linux", "linux linux-glibc"},
    {"i686-linux-gnu", "linux linux-glibc"},
    {"aarch64-linux-gnu", "linux linux-glibc"},
    {"arm-linux-gnueabihf", "linux linux-glibc"},
    {"mips64-linux-gnuabin32", "linux linux-glibc"},
    {"s390x-linux-gnu", "linux linux-glibc"},
    {"x86_64-alpine-linux-musl", "linux linux-musl"},
    {"arm-linux-musleabihf", "linux linux-musl"},
    {"aarch64-linux-android34", "linux linux-android"},
    {"armv7a-linux-androideabi21", "linux linux-android"},
    {"aarch64-linux-ohos", "linux"},
    {"x86_64-unknown-freebsd14.1", "freebsd"},
    {"i386-unknown-netbsd", "netbsd"},
    {"aarch64-unknown-openbsd", "openbsd"},
    {"x86_64-pc-dragonfly", "dragonfly"},
    {"x86_64-apple-darwin23", "darwin"},
    {"arm64-apple-macos14", "darwin"},
    {"arm64-apple-ios17-simulator", "darwin"},
    {"arm64_32-apple-watchos", "darwin"},
    {"i686-pc-windows-msvc", "windows-msvc"},
    {"x86_64-pc-windows-msvc", "windows-msvc"},
    {"aarch64-pc-windows", "windows-msvc"},
    {"i686-w64-mingw32", "windows-mingw"},
    {"x86_64-w64-windows-gnu", "windows-mingw"},
    {"aarch64-w64-mingw32", "windows-mingw"},
    {"x86_64-pc-cygwin", "windows-cygwin"},
    {"x86_64-unknown-uefi", "uefi"},
    {"powerpc-ibm-aix", "aix"},
    {"powerpc64-ibm-aix7.3", "aix"},
    {"wasm32-wasip1", "wasi"},
    {"wasm32-unknown-emscripten", "emscripten"},
    {"wasm64-unknown-emscripten", "emscripten"},
    {"arm-none-eabi", "bare-metal"},
    {"thumbv7em-none-eabihf", "bare-metal"},
    {"aarch64-none-elf", "bare-metal"},
    {"riscv32-unknown-elf", "bare-metal"},
    {"riscv64-unknown-elf", "bare-metal"},
    {"avr", "avr"},
    {"msp430-none-elf", "msp430"},
    {"nvptx-nvidia-cuda", "nvptx"},
    {"nvptx64-nvidia-cuda", "nvptx"},
    {"amdgcn-amd-amdhsa", "amdgpu"},
    {"spir64", "spirv"},
    {"spirv32", "spirv"},
    {"spirv64", "spirv"},
    {"spirv64-amd-amdhsa", "spirv spirv-amd"},
    {"spirv64-intel", "spirv"},
    {"aarch64-unknown-fuchsia", "fallback"},
    {"x86_64-unknown-none", "fallback"},
    {"wasm32-unknown-unknown", "fallback"},
};

} // namespace allocfn::test

/// Older versions lack some of the triples, and cannot read rustc's bitcode.
#define REQUIRE_CLANG_22()                                                     \
  REQUIRE("test \"$(\"$LLVM_BIN/clang\" -dumpversion | cut -d. -f1)\" -ge 22", \
          "a build with LLVM 22 or later, and its clang")

#endif
