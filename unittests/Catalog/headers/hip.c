// libraries: hip
// packages: libc6-dev
// unpack: libamdhip64-dev
// targets: x86_64-linux-gnu
// flags: -D__HIP_PLATFORM_AMD__ -I $UNPACKED/libamdhip64-dev/usr/include
#include <hip/hip_runtime_api.h>
