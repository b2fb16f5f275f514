// The assumption that an alignment which is chosen at run time is small.
// Rounding to 0 gives null, and the remainder by a huge number is the whole
// address.

#include "Infer/Assume/Assumptions.h"

#include "Infer/Summary/PointerOrigins.h"
#include "Support/Text.h"

#include "llvm/IR/InstIterator.h"

namespace allocfn::infer {

Assumptions findSmallAlignments(const Program &Whole) {
  return collect<Assumption>(
      Whole.Code.Threads, Whole.definitions(),
      [&](const Definition &D, Assumptions &All) {
        if (!D.hasBody())
          return;
        Assumption New;
        for (const Instruction &I : instructions(*D.F)) {
          std::optional<Rounding> Found =
              isa<BinaryOperator>(I) ? matchRounding(I) : std::nullopt;
          if (Found && Found->Keeps != Rounding::Part::Quotient &&
              !Found->Alignment.isConstant() &&
              any_of(Found->Operand.Factors,
                     [](auto Term) { return isa<PtrToIntInst>(Term.first); }) &&
              !isBetween(1, Found->Alignment, LargestAlignment, I))
            New.Roundings.push_back(Whole.Code.idOf(I));
        }
        if (New.Roundings.empty())
          return;
        New.Sentence = Whole.Memory.text(
            detail::printable(D.F->getName()) +
            " rounds or divides an address only by a number from 1 to " +
            Twine(LargestAlignment) + ".");
        All.push_back(std::move(New));
      });
}

} // namespace allocfn::infer
