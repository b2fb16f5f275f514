#include "Support/Advice.h"

#include "Support/Source.h"
#include "Support/Text.h"

using namespace llvm;

namespace allocfn::detail {

bool isInlineFunction(const GlobalValue &Callee) {
  return Callee.hasLinkOnceODRLinkage();
}

std::string asOwnFunction(const Explanation &Why, const GlobalValue &Callee) {
  return inQuotes(Callee.getName()) +
         (Why.verdict() == Verdict::NotEnabled
              ? " has no entry in use"
              : " has another prototype than its entry") +
         ", and is defined by the program; allocfn infer may describe it";
}

std::string withRemedy(const Explanation &Why, const CallBase &Call,
                       StringRef UseOption) {
  if (Why.suggestedLibrary().empty())
    return Why.message();
  const GlobalValue *Callee = calleeOf(Call);
  if (Callee && !Callee->isDeclarationForLinker() && !isInlineFunction(*Callee))
    return asOwnFunction(Why, *Callee);
  return (Why.message() + "; add " + UseOption + Why.suggestedLibrary()).str();
}

} // namespace allocfn::detail
