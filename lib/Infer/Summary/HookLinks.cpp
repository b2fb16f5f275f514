// Gives each hook a definition, and links its calls to that.

#include "Infer/Summary/Hooks.h"

#include "Recognizer/SizeQueries.h"

namespace allocfn::infer {

void Program::addHooks() {
  Hooks = findHooks(*this);
  for (Hook &H : Hooks) {
    const CallBase &First = *H.Calls.front();
    for (HookTarget &Target : H.Targets) {
      resolve(Target, First);
      if (!Target.Body || !Target.Arguments.empty())
        continue;
      if (auto &Holders = HooksHolding[Target.Body->F];
          Holders.empty() || Holders.back() != &H)
        Holders.push_back(&H);
    }
    Definition &D = *(H.Joined = &Definitions.emplace_back());
    D.Id = Code.idOf(*First.getFunction());
    D.StandsFor = &H;
    D.Type = First.getFunctionType();
    D.SizeBits = Code.recognizerFor(*First.getModule()).sizeBits();
    for (const CallBase *Call : H.Calls)
      HookOf[Call] = &H;
    if (H.IsComplete && !H.IsCallback && !H.Targets.empty())
      link(H, "");
  }
}

void Program::resolve(HookTarget &Target, const CallBase &Call) {
  const Function &F = *Target.F;
  // The call has the hook's type, which the function need not have. A fallback
  // is called directly.
  if (!Target.IsFallback &&
      (F.getCallingConv() != Call.getCallingConv() ||
       !isAlike(*F.getFunctionType(), *Call.getFunctionType())))
    return;
  const Recognizer &R = Code.recognizerFor(*F.getParent());
  if (auto Query = detail::findSizeQuery(R, F);
      Query && !Link.isOverridden(F)) {
    Target.Measures = Query->Block;
    return;
  }
  const Function *Body = Link.bodyOf(F);
  if (Body && !isAlike(*Body->getFunctionType(), *F.getFunctionType()))
    Body = nullptr;
  std::optional<HeapFunction> Heap = R.identifyFunction(F);
  static_cast<CallTarget &>(Target) =
      resolve(F, Body, Heap ? &*Heap : nullptr, false, *F.getParent());
}

void Program::link(Hook &H, StringRef Sentence) {
  assert(H.Sentence.empty() && (H.IsComplete || !Sentence.empty()));
  Graph.reset();
  H.IsLinked = true;
  H.Sentence = Sentence;
  H.Joined->markStale(Sentence);
  for (const CallBase *Call : H.Calls) {
    Targets[Call].Body = H.Joined;
    markStale(*Call, Sentence);
  }
}

} // namespace allocfn::infer
