// Untraced code makes and releases blocks, at addresses that traced ones had.
// Needs hooks, or the blocks that it releases would be listed.
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>

void *make(size_t Size);
void release(void *Block);
void *enlarge(void *Block);

#ifdef UNTRACED
void *make(size_t Size) { return malloc(Size); }
void release(void *Block) { free(Block); }
void *enlarge(void *Block) { return realloc(Block, 100000); }
#else
extern "C" void put(void *Block) { free(Block); }

static std::string Lasting(100, 'x');

struct Throws {
  Throws() { throw std::runtime_error(Lasting); }
};

int main() {
  for (int I = 0; I < 3; ++I) {
    free(malloc(24));
    free(make(24));
    put(make(24));
    release(malloc(24));
// LeakSanitizer 14 tells no hook of a realloc.
#if __clang_major__ > 14
    put(enlarge(malloc(24)));
#endif
    delete new long;
    free(make(sizeof(long)));
    std::string Text(40, 'y');
    Text += Lasting + std::to_string(I);
    try {
      new Throws;
    } catch (const std::exception &) {
    }
  }
  FILE *Lines = fmemopen(&Lasting[0], Lasting.size(), "r");
  size_t Size = 4;
  char *Line = static_cast<char *>(malloc(Size));
  getline(&Line, &Size, Lines);
  free(Line);
  fclose(Lines);
  new int[3]; // leak: 1 block, 12 bytes
}
#endif
