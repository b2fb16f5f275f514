// A container holds the chunks, and the destructor releases them.
#include <stddef.h>
#include <vector>

class Region {
public:
  ~Region();
  char *take(size_t n);

private:
  char *grow(size_t n);
  char *next = nullptr;
  size_t left = 0;
  std::vector<char *> chunks;
};
Region::~Region() {
  for (size_t i = 0; i < chunks.size(); ++i)
    delete[] chunks[i];
}
char *Region::grow(size_t n) {
  char *chunk = new char[n];
  chunks.push_back(chunk);
  return chunk;
}
char *Region::take(size_t n) {
  if (n > left) {
    next = grow(n + 4096);
    left = n + 4096;
  }
  char *block = next;
  next += n;
  left -= n;
  return block;
}

extern "C" {
// expect [--assume]: assumed kind=alloc pool=arg0 lifetime=arena
char *use_take(Region *r) { return r->take(8); }
// expect [--assume]: assumed kind=free-all pool=arg0
void use_end(Region *r) { r->~Region(); }
}
