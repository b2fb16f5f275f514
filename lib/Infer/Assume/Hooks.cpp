// The assumption that a hook behaves as the functions that it is seen to hold,
// where those are all allocators or all frees.

#include "Infer/Assume/Assumptions.h"
#include "Support/Text.h"

namespace allocfn::infer {

static StringRef sentenceFor(const Hook &H, const Program &Whole) {
  auto Names = map_range(
      H.Targets, [](const HookTarget &Target) { return Target.F->getName(); });
  return Whole.Memory.text(detail::printable(
      (H.Slot ? "Whatever is in " + H.Slot->spell().str().str()
              : "A function pointer") +
      " behaves as " + join(Names, " or ") +
      (H.Targets.front().IsFallback ? ", which is called where it is not set."
                                    : ", which the program puts there.")));
}

Assumptions findHookAssumptions(const Program &Whole) {
  std::vector<std::optional<HeapFacts>> Facts;
  std::set<Location> HasAllocator;
  for (const Hook &H : Whole.hooks()) {
    const auto &Own =
        Facts.emplace_back(classify(*H.Joined, Whole.Memory).Facts);
    if (Own && Own->allocates() && H.Slot)
      HasAllocator.insert(H.Where.owner());
  }
  Assumptions All;
  for (size_t I = 0; I < Facts.size(); ++I) {
    const Hook &H = Whole.hooks()[I];
    if (H.IsLinked || H.IsCallback || H.Targets.empty())
      continue;
    const std::optional<HeapFacts> &Own = Facts[I];
    bool BesideAllocator = H.Slot && HasAllocator.count(H.Where.owner());
    // A free in a struct that has no allocator is somebody's destructor. The
    // other hooks beside an allocator may be asked for the size of a block.
    if (Own ? Own->allocates() || BesideAllocator || (H.Slot && !H.IsMember)
            : BesideAllocator &&
                  H.Joined->Type->getReturnType()->isIntegerTy()) {
      All.emplace_back().Sentence = sentenceFor(H, Whole);
      All.back().Hooks.push_back(I);
    }
  }
  return All;
}

} // namespace allocfn::infer
