// The public queries, and the quick tests that keep most calls from the rules.

#include "allocfn/Recognizer.h"

#include "Recognizer/Rules.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace allocfn {

using namespace detail;

/// The least verdicts that the two kinds of query accept.
constexpr Verdict Matched = Verdict::Recognized;
constexpr Verdict Identified = Verdict::Freestanding;

Recognizer::Recognizer(const Module &M, const Config &C)
    : Recognizer(Triple(M.getTargetTriple()), M.getDataLayout(), C) {}

Recognizer::Recognizer(const Triple &Target, const DataLayout &Layout,
                       const Config &C)
    : Impl(std::make_shared<const Rules>(Target, Layout, C)) {}

/// These return false only for a callee that has no entry and no allockind.
static bool mayBeKnown(const Function &F, const SymbolTable &Table) {
  return !F.isIntrinsic() &&
         (Table.mayList(F.getName()) || hasAllocKind(F.getAttributes()));
}

static bool mayBeKnown(const Value &Callee, const SymbolTable &Table) {
  const GlobalValue *Global = globalBehind(Callee);
  for (unsigned Hops = 0; Global && Hops <= MostHops; ++Hops) {
    if (const auto *F = dyn_cast<Function>(Global))
      return mayBeKnown(*F, Table);
    if (Table.mayList(Global->getName()))
      return true;
    const auto *Alias = dyn_cast<GlobalAlias>(Global);
    Global = Alias ? globalBehind(*Alias->getAliasee()) : nullptr;
  }
  return false;
}

LLVM_ATTRIBUTE_NOINLINE static std::optional<HeapCall>
applyRules(const Rules &Impl, const CallBase &Call, Verdict Least) {
  return Impl.call(Impl.site(&Call, globalBehind(*Call.getCalledOperand())),
                   Least);
}

static std::optional<HeapCall> query(const Rules &Impl, const CallBase &Call,
                                     Verdict Least) {
  const Value &Callee = *Call.getCalledOperand();
  if (const auto *F = dyn_cast<Function>(&Callee)) {
    if (F->isIntrinsic() ||
        (!mayBeKnown(*F, Impl.table()) && !hasAllocKind(Call.getAttributes())))
      return std::nullopt;
  } else if (!mayBeKnown(Callee, Impl.table()) &&
             !hasAllocKind(Call.getAttributes())) {
    return std::nullopt;
  }
  return applyRules(Impl, Call, Least);
}

std::optional<HeapCall> Recognizer::matchCall(const CallBase &Call) const {
  return query(*Impl, Call, Matched);
}

std::optional<HeapCall> Recognizer::identifyCall(const CallBase &Call) const {
  return query(*Impl, Call, Identified);
}

Explanation Recognizer::explain(const CallBase &Call) const {
  return Impl->explain(
      Impl->site(&Call, globalBehind(*Call.getCalledOperand())));
}

std::optional<HeapCall> Recognizer::match(const CallBase &Call,
                                          const Function &Callee) const {
  return Impl->call(Impl->site(&Call, &Callee), Matched);
}

std::optional<HeapCall> Recognizer::identify(const CallBase &Call,
                                             const Function &Callee) const {
  return Impl->call(Impl->site(&Call, &Callee), Identified);
}

Explanation Recognizer::explain(const CallBase &Call,
                                const Function &Callee) const {
  return Impl->explain(Impl->site(&Call, &Callee));
}

std::optional<HeapFunction> Recognizer::matchFunction(const Function &F) const {
  return Impl->function(Impl->site(nullptr, &F), Matched);
}

std::optional<HeapFunction>
Recognizer::identifyFunction(const Function &F) const {
  return Impl->function(Impl->site(nullptr, &F), Identified);
}

Explanation Recognizer::explainFunction(const Function &F) const {
  return Impl->explain(Impl->site(nullptr, &F));
}

/// Adds the matched calls of \p Callee, which is \p Hops casts from the global
/// that \p Known describes.
static void collectCalls(const Rules &Impl, const Site &Known,
                         const Value &Callee, unsigned Hops,
                         std::vector<HeapCall> &Calls) {
  for (const Use &U : Callee.uses()) {
    const auto *Call = dyn_cast<CallBase>(U.getUser());
    if (!Call) {
      if (Hops < MostHops && isPointerCast(*U.getUser()))
        collectCalls(Impl, Known, *U.getUser(), Hops + 1, Calls);
      continue;
    }
    // A use list also holds calls that are in no function, or not yet.
    if (!Call->isCallee(&U) || !Call->getParent() || !Call->getFunction() ||
        Call->getModule() != Known.Callee->getParent())
      continue;
    if (std::optional<HeapCall> Found = Impl.call(Known.at(*Call), Matched))
      Calls.push_back(*Found);
  }
}

std::vector<HeapCall> Recognizer::directCalls(const Module &M) const {
  std::vector<HeapCall> Calls;
  auto Visit = [&](const auto &Globals) {
    for (const auto &Global : Globals) {
      if (Global.materialized_use_empty() || !mayBeKnown(Global, Impl->table()))
        continue;
      Site Known = Impl->site(nullptr, &Global);
      if (Known.Listed.hasEntries() || Known.hasAllocKind())
        collectCalls(*Impl, Known, Global, 0, Calls);
    }
  };
  Visit(M.functions());
  Visit(M.aliases());
  Visit(M.ifuncs());
  return Calls;
}

std::vector<HeapFunction> Recognizer::entries() const {
  return Impl->entries();
}

unsigned Recognizer::sizeBits() const { return Impl->sizeBits(); }

bool Recognizer::isFreestanding() const { return Impl->isFreestanding(); }

} // namespace allocfn
