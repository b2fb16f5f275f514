// The part of the harness that needs C++.

#include "exceptions.h"

#include <exception>

extern "C" {
#include "allocator.h"
#include "calls.h"
}

void throw_error() { throw Error(); }

void may_throw() {
  if (is_interrupted())
    throw_error();
}

void *operator new(size_t size, const std::nothrow_t &) noexcept {
  return get(FromNew, nullptr, size, 16);
}

void *operator new(size_t size) {
  if (void *start = operator new(size, std::nothrow))
    return start;
  throw std::bad_alloc();
}

void operator delete(void *start) noexcept { release(FromNew, nullptr, start); }
void operator delete(void *start, size_t) noexcept { operator delete(start); }

void operator delete(void *start, const std::nothrow_t &) noexcept {
  operator delete(start);
}

bool throws(const wrapper *callee, call *arguments) {
  std::set_terminate(abort);
  try {
    callee->call(arguments);
    return false;
  } catch (...) {
    return true;
  }
}
