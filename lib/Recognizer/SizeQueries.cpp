#include "Recognizer/SizeQueries.h"

#include "Recognizer/Rules.h"

using namespace llvm;

namespace allocfn::detail {

static std::optional<SizeQueryCall> findQuery(const Recognizer &R,
                                              const CallBase *Call,
                                              const GlobalValue *Called) {
  if (!Called || Called->hasLocalLinkage())
    return std::nullopt;
  const Rules &Impl = Rules::of(R);
  ResolvedCall Site = Impl.resolve(Call, Called);
  if (Site.Listed.DisabledBy || (Call && !Site.agreesWith(*Call)))
    return std::nullopt;
  for (const SizeQuery *Query : reverse(Impl.table().sizeQueries())) {
    const Entry &E = Query->Function;
    if ((is_contained(E.Symbols, Called->getName()) ||
         is_contained(E.Symbols, Site.Symbol)) &&
        Impl.fits(E, Site))
      return SizeQueryCall{Query->Block, E.Families};
  }
  return std::nullopt;
}

std::optional<SizeQueryCall> findSizeQuery(const Recognizer &R,
                                           const CallBase &Call) {
  return findQuery(R, &Call, globalBehind(*Call.getCalledOperand()));
}

std::optional<SizeQueryCall> findSizeQuery(const Recognizer &R,
                                           const Function &F) {
  return findQuery(R, nullptr, &F);
}

} // namespace allocfn::detail
