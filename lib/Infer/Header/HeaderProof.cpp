#include "Infer/Header/HeaderProof.h"

#include <set>

namespace allocfn::infer {

constexpr unsigned MostAllocatorSteps = 50000;
constexpr unsigned MostFreeSteps = 30000;

Headers::Headers(const Definition &Allocator, const Program &Whole)
    : Whole(Whole) {
  bool Ran = SymbolicExecutor(Whole, MostAllocatorSteps)
                 .run(
                     *Allocator.F, {}, {}, [](auto &&...) { return true; },
                     [&](const Sum &Result, Trace &Path) {
                       addOutcome(Result, Path, Allocator.SizeBits);
                     });
  // A block that is handed out through a parameter is not followed.
  IsComplete &= Ran && !Outcomes.empty() && Allocator.Summary &&
                none_of(Allocator.Summary->WithFields.Cases, [](const Case &C) {
                  return C.block() && !C.returnsBlock();
                });
}

void Headers::addOutcome(const Sum &Result, Trace &Path, unsigned SizeBits) {
  if (Result.isConstant())
    return;
  auto From = find_if(Path.Allocations, [&](const Trace::Allocation &A) {
    return Result.Factors.count(A.Address);
  });
  if (From == Path.Allocations.end()) {
    IsComplete = false;
    return;
  }
  // The lengths that add up to a block's size are not negative, so `p[n] = 0`
  // is after the header. Otherwise the size would have wrapped around.
  ConstantRange Lengths(APInt(64, 0),
                        APInt::getOneBitSet(64, std::min(SizeBits - 1, 62U)));
  for (const Sum &Size : From->Sizes)
    if (Size.isAtLeast(INT64_MIN))
      for (auto [Length, Factor] : Size.Factors)
        Path.Numbers.learn(Length, Lengths);
  Path.Numbers.learn(Result, ConstantRange(APInt(64, 0)).inverse());
  // The bytes from the result on are the caller's to change.
  for (Trace::Write &Write : Path.Writes)
    if (Write.Start && !Path.Numbers.rangeOf(*Write.Start - Result)
                            .getSignedMin()
                            .isNegative())
      Write.Value.reset();
  Path.AddressIsStored = false;
  Outcomes.push_back({Path, Result, *From});
}

/// Returns true if \p Callee subtracts a varying offset from \p Parameter.
static bool varies(const Summary &Callee, unsigned Parameter) {
  std::set<int64_t> Offsets;
  bool IsComputed = false;
  Callee.General.forEachRelease([&](unsigned Index, const Release &How) {
    if (Index == Parameter) {
      Offsets.insert(How.Offset);
      IsComputed |= How.VariesIn.has_value();
    }
  });
  return IsComputed || Offsets.size() > 1;
}

static bool alwaysReleases(const Summary &Callee, ArrayRef<Sum> Arguments) {
  const CaseTable &Table = Callee.General;
  return all_of(Table.Cases, [&](const Case &C) {
    for (unsigned I = 0; I < Table.Inputs.size(); ++I)
      if (isFromBlock(Arguments[Table.Inputs[I].Parameter]) &&
          (C.Objects[I].Released || C.Objects[I].Presence == Presence::Zero))
        return true;
    return C.Ending == Ending::Terminates;
  });
}

Pairing Headers::runFree(const Outcome &Made, const Definition &Free,
                         unsigned Parameter, SymbolicExecutor &Runner) const {
  const NewBlock &Block = *Made.From.Block;
  Sum Start = Sum(Made.From.Address) - Block.Offset;
  SmallVector<Pairing, 4> Seen;
  auto Judge = [&](const Sum &Pointer, const Release &How, const Trace &Path) {
    ConstantRange Error =
        Path.Numbers.rangeOf(Pointer - How.Offset - Start, Free.SizeBits);
    if (How.VariesIn)
      return Pairing::Unknown;
    if (!is_contained(How.Facts.Families, Block.Facts.Families.front()) ||
        !Error.getUnsignedMin().isZero())
      return Pairing::Mismatched;
    return Error.isSingleElement() ? Pairing::Proved : Pairing::Unknown;
  };
  auto OnCall = [&](const CallBase &Call, ArrayRef<Sum> Arguments, bool IsRun,
                    const Trace &Path) {
    size_t Before = Seen.size();
    if (const Summary *Callee = Whole.summaryOf(Call))
      Callee->General.forEachRelease([&](unsigned Index, const Release &How) {
        if (isFromBlock(Arguments[Index]) && !(IsRun && varies(*Callee, Index)))
          Seen.push_back(Judge(Arguments[Index], How, Path));
      });
    // A callee that only may release it leaves the rest of the path to do so.
    return Seen.size() == Before ||
           !alwaysReleases(*Whole.summaryOf(Call), Arguments);
  };
  auto OnReturn = [&](const Sum &, Trace &Path) {
    if (Path.AddressIsStored)
      Seen.push_back(Pairing::Unknown);
  };
  if (!Runner.run(*Free.F, Made.Path, {{Parameter, Made.Result}}, OnCall,
                  OnReturn))
    return Pairing::Unknown;
  // Where the paths disagree, the free depends on something that is not known.
  bool Agree =
      !Seen.empty() && size_t(count(Seen, Seen.front())) == Seen.size();
  return Agree ? Seen.front() : Pairing::Unknown;
}

Pairing Headers::pairWith(const Definition &Free) const {
  SmallVector<unsigned, 1> Parameters;
  for (unsigned I = 0; I < Free.F->arg_size(); ++I)
    if (Free.Summary && varies(*Free.Summary, I))
      Parameters.push_back(I);
  Pairing Worst =
      IsComplete && !Parameters.empty() ? Pairing::Proved : Pairing::Unknown;
  SymbolicExecutor Runner(Whole, MostFreeSteps);
  for (unsigned Parameter : Parameters)
    for (const Outcome &Made : Outcomes)
      if (Worst != Pairing::Mismatched)
        Worst = std::min(Worst, runFree(Made, Free, Parameter, Runner));
  return Worst;
}

} // namespace allocfn::infer
