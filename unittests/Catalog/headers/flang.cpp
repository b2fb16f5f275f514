// libraries: flang
// packages: libflang-22-dev
// targets: x86_64-linux-gnu
// flags: -std=c++17 -DFLANG_LITTLE_ENDIAN -idirafter /usr/lib/llvm-22/include
#include <flang/Runtime/allocatable.h>
#include <flang/Runtime/assign.h>
#include <flang/Runtime/character.h>
#include <flang/Runtime/extensions.h>
#include <flang/Runtime/matmul-transpose.h>
#include <flang/Runtime/matmul.h>
#include <flang/Runtime/misc-intrinsic.h>
#include <flang/Runtime/pointer.h>
#include <flang/Runtime/reduce.h>
#include <flang/Runtime/reduction.h>
#include <flang/Runtime/transformational.h>

using namespace Fortran::runtime;
