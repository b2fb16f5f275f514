#include "Infer/Coverage.h"

#include "Support/Source.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace allocfn::infer {

/// Returns what all copies of \p F share, or nothing if it has no copies.
static std::string identityOfCopies(const Function &F) {
  if (F.hasLocalLinkage())
    return detail::placeInHeader(F);
  return F.hasExternalLinkage() ? "" : F.getName().str();
}

std::vector<Caller> callersIn(const summary::Program &Whole) {
  DenseSet<const Function *> Stubs;
  for (const summary::Hook &H : Whole.hooks())
    Stubs.insert(H.Stub->F);
  StringSet<> Seen;
  std::vector<Caller> All;
  for (const Module *M : Whole.modules()) {
    for (const Function &F : *M) {
      if (F.isDeclaration() || Stubs.contains(&F))
        continue;
      if (std::string Key = identityOfCopies(F);
          !Key.empty() && !Seen.insert(Key).second)
        continue;
      All.push_back({&F, {}});
      for (const Instruction &I : instructions(F))
        if (isa<CallBase>(I) && !isa<IntrinsicInst>(I))
          All.back().Calls.push_back(cast<CallBase>(&I));
    }
  }
  return All;
}

Coverage coverageOf(ArrayRef<Caller> Callers, const Config &C) {
  Coverage Total;
  StringMap<Recognizer> ByPlatform;
  const Module *Current = nullptr;
  const Recognizer *R = nullptr;
  for (const auto &[F, Calls] : Callers) {
    if (const Module *M = F->getParent(); std::exchange(Current, M) != M)
      R = &ByPlatform.try_emplace(summary::platformKey(*M), *M, C)
               .first->second;
    std::optional<bool> IsAllocator;
    for (const CallBase *Call : Calls) {
      std::optional<HeapCall> Heap = R->identify(*Call);
      if (!Heap)
        continue;
      if (!IsAllocator)
        IsAllocator = R->isHeapFunction(*F);
      if (*IsAllocator)
        break;
      bool Makes = Heap->kind() == Kind::Alloc || Heap->kind() == Kind::Realloc;
      ++(Makes ? Total.Allocations : Total.Frees);
      if (!Heap->assumption().empty())
        ++(Makes ? Total.AssumedAllocations : Total.AssumedFrees);
    }
  }
  return Total;
}

} // namespace allocfn::infer
