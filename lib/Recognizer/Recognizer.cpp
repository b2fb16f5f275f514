// The public queries that need no quick rejection.

#include "allocfn/Recognizer.h"

#include "Recognizer/Rules.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace allocfn {

using namespace detail;

Recognizer::Recognizer(const Module &M, const Config &C)
    : Recognizer(Triple(M.getTargetTriple()), M.getDataLayout(), C) {}

Recognizer::Recognizer(const Triple &Target, const DataLayout &Layout,
                       const Config &C)
    : Impl(std::make_shared<const Rules>(Target, Layout, C)) {}

Explanation Recognizer::explain(const CallBase &Call) const {
  const GlobalValue *Called = globalBehind(*Call.getCalledOperand());
  return Impl->explain(Called ? Impl->resolve(&Call, Called)
                              : Impl->resolveHook(Call));
}

std::optional<HeapCall> Recognizer::match(const CallBase &Call,
                                          const Function &Callee) const {
  return Impl->call(Impl->resolve(&Call, &Callee), Query::Match);
}

std::optional<HeapCall> Recognizer::identify(const CallBase &Call,
                                             const Function &Callee) const {
  return Impl->call(Impl->resolve(&Call, &Callee), Query::Identify);
}

Explanation Recognizer::explain(const CallBase &Call,
                                const Function &Callee) const {
  return Impl->explain(Impl->resolve(&Call, &Callee));
}

std::optional<HeapFunction> Recognizer::matchFunction(const Function &F) const {
  return Impl->function(Impl->resolve(nullptr, &F), Query::Match);
}

std::optional<HeapFunction>
Recognizer::identifyFunction(const Function &F) const {
  return Impl->function(Impl->resolve(nullptr, &F), Query::Identify);
}

Explanation Recognizer::explainFunction(const Function &F) const {
  return Impl->explain(Impl->resolve(nullptr, &F));
}

bool Recognizer::isHeapFunction(const Function &F) const {
  return identifyFunction(F) ||
         explainFunction(F).verdict() == Verdict::Conditional;
}

std::vector<HeapCall> Recognizer::identifiedCalls(const Module &M) const {
  std::vector<HeapCall> Calls;
  for (const Function &F : M)
    for (const BasicBlock &Block : F)
      for (const Instruction &I : Block)
        if (std::optional<HeapCall> Heap = identify(I))
          Calls.push_back(*Heap);
  return Calls;
}

std::vector<HeapFunction> Recognizer::candidates(const Function &F) const {
  return Impl->candidates(Impl->resolve(nullptr, &F));
}

std::vector<HeapFunction> Recognizer::entries() const {
  return Impl->entries(Rules::Listed::OneForEachFunction);
}

std::vector<HeapFunction> Recognizer::allEntries() const {
  return Impl->entries(Rules::Listed::Everything);
}

unsigned Recognizer::sizeBits() const { return Impl->sizeBits(); }

bool Recognizer::isFreestanding() const { return Impl->isFreestanding(); }

} // namespace allocfn
