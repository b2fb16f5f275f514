// libraries: hip
// packages: libamdhip64-dev
// targets: x86_64-linux-gnu
// flags: -D__HIP_PLATFORM_AMD__ -Wno-deprecated-declarations
#include <hip/hip_runtime_api.h>
