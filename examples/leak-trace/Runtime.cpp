// Keeps the live blocks of a traced program, and prints them when it exits.

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>
#include <string_view>

namespace {

/// The program may have replaced operator new with one that is traced, or that
/// is not ready yet.
template <typename T> struct Malloc {
  using value_type = T;
  Malloc() = default;
  template <typename U> Malloc(const Malloc<U> &) {}
  T *allocate(size_t Count) {
    return static_cast<T *>(calloc(Count, sizeof(T)));
  }
  void deallocate(T *Block, size_t) { free(Block); }
};

template <typename Key, typename Value>
using Map =
    std::multimap<Key, Value, std::less<>, Malloc<std::pair<const Key, Value>>>;

constexpr uint64_t UnknownSize = UINT64_MAX;

struct Block {
  const char *File;
  uint64_t Line;
  const char *Symbol;
  const char *Family;
  uint64_t Size;
  uint64_t Pool;
  bool MustBeFreed;
  bool MadeByAllocator;
};

std::mutex Lock;

/// By address. An arena's first block may start where the arena's own block
/// does. Never destroyed, as destructors of the program may still report.
Map<uint64_t, Block> &live() {
  using Blocks = Map<uint64_t, Block>;
  static auto *All = ::new (Malloc<Blocks>().allocate(1)) Blocks;
  return *All;
}

/// \p Families has one a line.
bool accepts(std::string_view Families, std::string_view Family) {
  while (!Families.empty()) {
    size_t End = std::min(Families.find('\n'), Families.size());
    if (Families.substr(0, End) == Family)
      return true;
    Families.remove_prefix(std::min(End + 1, Families.size()));
  }
  return false;
}

/// Runs after the program's static destructors.
__attribute__((destructor(101))) void printLeaks() {
  std::lock_guard<std::mutex> Guard(Lock);
  Map<std::pair<std::string_view, uint64_t>, const Block *> BySite;
  for (const auto &[Address, B] : live())
    if (B.MustBeFreed)
      BySite.insert({{B.File, B.Line}, &B});
  fflush(stdout);
  for (auto Next = BySite.begin(); Next != BySite.end();) {
    const Block &First = *Next->second;
    uint64_t Blocks = 0, Bytes = 0;
    bool Exact = true;
    for (auto End = BySite.upper_bound(Next->first); Next != End; ++Next) {
      ++Blocks;
      Exact &= Next->second->Size != UnknownSize;
      Bytes += Next->second->Size != UnknownSize ? Next->second->Size : 0;
    }
    fprintf(stderr,
            "%s:%" PRIu64 ": leak: %" PRIu64 " block%s, %s%" PRIu64
            " bytes, from %s\n",
            First.File, First.Line, Blocks, Blocks == 1 ? "" : "s",
            Exact ? "" : "at least ", Bytes, First.Symbol);
  }
}

} // namespace

extern "C" void leaktrace_allocate(const char *File, uint64_t Line,
                                   const char *Symbol, const char *Family,
                                   uint64_t Address, uint64_t Size,
                                   uint64_t Pool, uint64_t MustBeFreed,
                                   uint64_t InsideAllocator) {
  if (Address == 0)
    return;
  std::lock_guard<std::mutex> Guard(Lock);
  // An allocator has handed on a block that it made, or a part of one: from now
  // on its caller answers for that.
  if (auto Next = live().upper_bound(Address); Next != live().begin()) {
    const auto &[Start, Whole] = *--Next;
    if (Whole.MadeByAllocator &&
        (Start == Address ||
         (Whole.Size != UnknownSize && Address - Start < Whole.Size)))
      live().erase(Next);
  }
  // If its family has a block there, code that is not traced has freed that.
  for (auto [Old, End] = live().equal_range(Address); Old != End;)
    Old = accepts(Family, Old->second.Family) ? live().erase(Old) : ++Old;
  live().emplace(Address, Block{File, Line, Symbol, Family, Size, Pool,
                                MustBeFreed != 0, InsideAllocator != 0});
}

extern "C" void leaktrace_release(const char *File, uint64_t Line,
                                  const char *Symbol, const char *Families,
                                  uint64_t Address, uint64_t InsideAllocator) {
  std::lock_guard<std::mutex> Guard(Lock);
  auto [First, End] = live().equal_range(Address);
  if (First == End)
    return;
  auto Found = std::find_if(First, End, [&](const auto &Entry) {
    return accepts(Families, Entry.second.Family);
  });
  if (Found == End) {
    // A custom free may well pass its block on to another family.
    if (InsideAllocator)
      return;
    const Block &B = (--Found)->second;
    fprintf(stderr,
            "%s:%" PRIu64 ": mismatch: released by %s (line %" PRIu64
            " of %s), from %s\n",
            B.File, B.Line, Symbol, Line, File, B.Symbol);
  }
  live().erase(Found);
}

extern "C" void leaktrace_reset(const char *, uint64_t, const char *,
                                const char *Families, uint64_t Pool) {
  std::lock_guard<std::mutex> Guard(Lock);
  for (auto Next = live().begin(); Next != live().end();)
    Next = Next->second.Pool == Pool && accepts(Families, Next->second.Family)
               ? live().erase(Next)
               : std::next(Next);
}
