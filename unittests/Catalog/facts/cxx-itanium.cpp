// libraries: cxx-itanium
// packages: g++
// flags: -std=c++17 -lstdc++
// not-run: _Znwm12__hot_cold_t
// not-run: _ZnwmRKSt9nothrow_t12__hot_cold_t
// not-run: _Znam12__hot_cold_t
// not-run: _ZnamRKSt9nothrow_t12__hot_cold_t
// not-run: _ZnwmSt11align_val_t12__hot_cold_t
// not-run: _ZnwmSt11align_val_tRKSt9nothrow_t12__hot_cold_t
// not-run: _ZnamSt11align_val_t12__hot_cold_t
// not-run: _ZnamSt11align_val_tRKSt9nothrow_t12__hot_cold_t
// not-run: _Znwy
// not-run: _Znwy12__hot_cold_t
// not-run: _ZnwyRKSt9nothrow_t
// not-run: _ZnwyRKSt9nothrow_t12__hot_cold_t
// not-run: _ZnwySt11align_val_t
// not-run: _ZnwySt11align_val_t12__hot_cold_t
// not-run: _ZnwySt11align_val_tRKSt9nothrow_t
// not-run: _ZnwySt11align_val_tRKSt9nothrow_t12__hot_cold_t
// not-run: _Znay
// not-run: _Znay12__hot_cold_t
// not-run: _ZnayRKSt9nothrow_t
// not-run: _ZnayRKSt9nothrow_t12__hot_cold_t
// not-run: _ZnaySt11align_val_t
// not-run: _ZnaySt11align_val_t12__hot_cold_t
// not-run: _ZnaySt11align_val_tRKSt9nothrow_t
// not-run: _ZnaySt11align_val_tRKSt9nothrow_t12__hot_cold_t

// libstdc++ has neither the forms with a hint nor those of 64-bit MinGW.
#include "probe.h"
#include <cxxabi.h>
#include <new>

int main() {
  PROBE(p = operator new(200), operator delete(p));
  PROBE(p = operator new(200, std::nothrow), operator delete(p));
  PROBE(p = operator new(200, std::align_val_t(256)), operator delete(
                                                          p, std::align_val_t(
                                                                 256)));
  PROBE(p = operator new(200, std::align_val_t(256), std::nothrow),
        operator delete(p, std::align_val_t(256)));
  PROBE(p = operator new[](200), operator delete[](p));
  PROBE(p = operator new[](200, std::nothrow), operator delete[](p));
  PROBE(p = operator new[](200, std::align_val_t(256)), operator delete[](
                                                            p, std::align_val_t(
                                                                   256)));
  PROBE(p = operator new[](200, std::align_val_t(256), std::nothrow),
        operator delete[](p, std::align_val_t(256)));
  PROBE(p = abi::__cxa_allocate_exception(200), abi::__cxa_free_exception(p));
  return 0;
}
