#include "Infer/Assume.h"

#include "Infer/Classify.h"
#include "Infer/Declared.h"
#include "Infer/Pools.h"
#include "Infer/Summary/Solver.h"

using namespace llvm;

namespace allocfn::infer {

using namespace summary;

static bool hasEntry(const Definition &D, Program &Whole) {
  return D.Assumed || D.IsKnown ||
         classify(*D.F, *D.Summary, Whole.memory()).Facts.has_value();
}

/// Links each hook whose targets are all allocators or all frees. A free in a
/// struct that has no allocator is somebody's destructor, and stays out.
static bool assumeHooks(Program &Whole) {
  auto OwnerOf = [](const Hook &H) { return H.Slot.rsplit('+').first; };
  SmallVector<Hook *, 4> OnHeap;
  StringSet<> HasAllocator;
  for (Hook &H : Whole.hooks()) {
    auto Facts = classify(*H.Stub->F, *H.Stub->Summary, Whole.memory()).Facts;
    if (Facts && Facts->allocates() && !H.Slot.empty())
      HasAllocator.insert(OwnerOf(H));
    if (Facts && !H.IsLinked && (Facts->allocates() || !H.Slot.empty()))
      OnHeap.push_back(&H);
  }
  erase_if(OnHeap, [&](const Hook *H) {
    return H->Slot.contains('+') && !HasAllocator.contains(OwnerOf(*H));
  });
  for (Hook *H : OnHeap)
    Whole.linkCalls(*H);
  // The struct's other hooks may be asked for the size of a block.
  for (Hook &H : Whole.hooks())
    if (!H.IsLinked && HasAllocator.contains(OwnerOf(H)) &&
        H.Stub->F->getReturnType()->isIntegerTy() && !hasEntry(*H.Stub, Whole))
      Whole.linkCalls(H);
  return !OnHeap.empty();
}

/// Calls \p Try for each function that returns a pointer and has no entry.
static bool tryEach(Program &Whole, function_ref<bool(Definition &)> Try) {
  bool Found = false;
  for (Definition &D : Whole.definitions())
    if (D.Summary && D.F->getReturnType()->isPointerTy() && !D.StandsFor &&
        !hasEntry(D, Whole))
      Found |= Try(D);
  return Found;
}

FunctionSet makeAssumptions(Program &Whole) {
  // Keeps the time linear. Real programs need up to six.
  constexpr unsigned MostRounds = 10;
  ChunkFinder Chunks(Whole);
  FreeLists Lists(Whole, Chunks);
  Pools Carved(Whole, Lists, Chunks);
  assumeDeclarations(Whole);
  for (unsigned Round = 0; Round < MostRounds; ++Round) {
    solve(Whole);
    // Hooks come first, and attributes last: they say the least.
    bool Found = assumeHooks(Whole);
    Found = Found || tryEach(Whole, [&](Definition &D) {
              return Carved.assumeAllocator(D) || Lists.assumePops(D);
            });
    Found |= Lists.assumePushes();
    Found = Found || Carved.assumeFreeAlls();
    Found = Found || tryEach(Whole, [&](Definition &D) {
              return assumeAsDeclared(D, Whole);
            });
    if (!Found)
      return Lists.findUnpaired();
  }
  solve(Whole);
  return Lists.findUnpaired();
}

} // namespace allocfn::infer
