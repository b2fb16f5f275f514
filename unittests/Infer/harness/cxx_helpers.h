// The helpers that generated wrappers in C++ use. Inference sees their bodies.

#include "exceptions.h"

#include <memory>

static size_t least(size_t a, size_t b) { return a < b ? a : b; }
static void may_throw_in_helper() { may_throw(); }

static void throw_unless(bool holds) {
  if (!holds)
    throw Error();
}

static void *or_throw(void *block) {
  if (!block)
    throw std::bad_alloc();
  return block;
}

struct Guard {
  void *block;

  ~Guard() { free(block); }

  void *dismiss() {
    void *result = block;
    block = nullptr;
    return result;
  }
};

struct ArmedGuard {
  void *block;
  bool armed = true;

  ~ArmedGuard() {
    if (armed)
      free(block);
  }
};

struct Keeper {
  void *block;

  ~Keeper() { kept = block; }
};

struct Free {
  void operator()(void *block) const { free(block); }
};

// Its constructor may throw, and then `new` releases the block.
struct Widget {
  long cells[3];

  Widget() { may_throw(); }
};

struct ListedWidget : Widget {
  ListedWidget() { kept = this; }
};
