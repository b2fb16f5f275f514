// Untraced code frees a traced block, and gets its address for a block of another family.
#include <cstdlib>
extern "C" void *lib_make(size_t), lib_free(void *);
int main() {
  for (int i = 0; i < 3; i++) {
    free(malloc(24));
    free(lib_make(24));
    delete new long;
    free(lib_make(sizeof(long)));
    lib_free(malloc(24));
    void *(*volatile unseen)(size_t) = operator new;
    operator delete(unseen(24));
  }
}
