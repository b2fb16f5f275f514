// The assumption that a function with both `malloc` and `alloc_size` is what it
// says, unless its body contradicts that. A header's attributes are its
// author's word, and no proof.

#include "Infer/Assume/Assumptions.h"
#include "Support/Compat.h"
#include "Support/Text.h"

namespace allocfn::infer {

static bool saysItAllocates(const Function &F) {
  return F.returnDoesNotAlias() && F.hasFnAttribute(Attribute::AllocSize);
}

static Assumption fromAttributes(const Function &F, const Program &Whole) {
  Interner &Memory = Whole.Memory;
  auto [Size, Count] =
      compat::allocSizeArguments(F.getFnAttribute(Attribute::AllocSize));
  SmallVector<Step, 3> Bytes{{Step::Op::UnsignedArgument, Size}};
  if (Count)
    Bytes.append({{Step::Op::UnsignedArgument, *Count}, {Step::Op::Mul, 0}});
  HeapFacts Facts;
  Facts.Families = Memory.names(F.getName());
  Facts.Result = Place{Place::In::Return, 0};
  Facts.Size = Memory.formula(Bytes);
  Facts.Lifetime = Lifetime::Unknown;
  Assumption New;
  New.Sentence =
      Memory.text(detail::printable(F.getName()) +
                  " is what its attributes malloc and alloc_size say.");
  New.Entry = {Whole.Code.idOf(F), Facts};
  return New;
}

Assumptions findDeclaredAllocators(const Program &Whole) {
  Assumptions All;
  StringSet<> Seen;
  for (const Module &M : Whole.Code.all())
    for (const Function &F : M)
      if (F.isDeclaration() && !F.use_empty() && saysItAllocates(F) &&
          !Whole.Link.isDefined(F.getName()) && !Whole.Link.isKnown(F) &&
          Seen.insert(F.getName()).second)
        All.push_back(fromAttributes(F, Whole));
  return All;
}

Assumptions findDeclaredAllocator(const Definition &D, const Program &Whole) {
  if (!saysItAllocates(*D.F) || findHiddenRelease(D, {}) ||
      describeReturned(
          D, [](const Case &) { return true; }, Whole.Memory)
              .Refused.Why == Refusal::Cause::SeveralFamilies)
    return {};
  for (const Value *Result : resultsOf(*D.F))
    for (const Value *Leaf : leavesOf(*Result, Whole))
      if (isa<Argument, GlobalValue>(Leaf) && Leaf->getType()->isPointerTy())
        return {};
  return {fromAttributes(*D.F, Whole)};
}

} // namespace allocfn::infer
