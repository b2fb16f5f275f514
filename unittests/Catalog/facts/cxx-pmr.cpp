// libraries: cxx-pmr
// packages: g++
// flags: -std=c++17 -lstdc++
// not-run: _ZNSt3pmr15memory_resource8allocateEjj
#include "probe.h"
#include <memory_resource>

static void probe(std::pmr::memory_resource &resource) {
  PROBE(p = resource.allocate(200, 64), resource.deallocate(p, 200, 64));
}

int main() {
  std::pmr::monotonic_buffer_resource buffer;
  std::pmr::unsynchronized_pool_resource pool;
  probe(buffer);
  probe(pool);
  return 0;
}
