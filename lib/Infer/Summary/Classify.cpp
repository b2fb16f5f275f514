#include "Infer/Summary/Classify.h"

#include "Infer/IR/Walk.h"
#include "Infer/Summary/Cases.h"
#include "Table/Failure.h"

namespace allocfn::infer {
namespace {

using Cause = Refusal::Cause;

bool anyCase(const Case &) { return true; }

struct Classifier {
  const Definition &D;
  Interner &Memory;
  /// Takes it for granted that unseen code does not leave by longjmp.
  bool IgnoresUnseenJumps;
  /// Takes it for granted that a size which is 0 has not wrapped around.
  bool IgnoresWrapping;
  const Summary &S = *D.Summary;
  const CaseTable &Table = S.General;

  Conclusion run() {
    Conclusion Found = classify();
    if (!Found.Facts)
      if (Conclusion Stored = storingAllocator(); Stored.Facts)
        Found = std::move(Stored);
    if (!Found.Facts)
      return Found;
    if (std::optional<Refusal> Hidden = findHiddenRelease(D, *Found.Facts))
      return Conclusion::refuse(*Hidden);
    finish(*Found.Facts, Found);
    return Found;
  }

  /// Returns true if no caller goes on after \p C.
  bool cannotBeSeen(const Case &C) const {
    return C.Ending == Ending::Terminates ||
           (C.Ending == Ending::MayJump && IgnoresUnseenJumps);
  }

  Conclusion classify() {
    if (Table.Cases.empty())
      return Conclusion::refuse(Table.Refused);
    Conclusion Made = Table.makesBlocks()
                          ? describeReturned(D, anyCase, Memory)
                          : Conclusion::refuse({Cause::NothingOnHeap});
    if (!Made.Facts) {
      Conclusion Other = soleResult([&](unsigned Input) {
        Conclusion Free = asFree(Input);
        return Free.Facts || !Table.makesBlocks() ? Free
                                                  : asReallocInPlace(Input);
      });
      return Other.Facts || !Table.makesBlocks() ? Other : Made;
    }
    Conclusion Both =
        soleResult([&](unsigned Input) { return asRealloc(Made, Input); });
    return Both.Facts || Table.releases() ? Both : Made;
  }

  /// Tries each released parameter, and succeeds if exactly one does.
  Conclusion soleResult(function_ref<Conclusion(unsigned)> Try) const {
    Conclusion Found = Conclusion::refuse({Cause::NothingOnHeap});
    for (unsigned I = 0; I < Table.Inputs.size(); ++I) {
      if (none_of(Table.Cases, [&](const Case &C) {
            return C.returns() && C.Objects[I].Released;
          }))
        continue;
      Conclusion Next = Try(I);
      if (Next.Facts && Found.Facts)
        return Conclusion::refuse({Cause::SeveralReleased});
      if (!Found.Facts)
        Found = std::move(Next);
    }
    return Found;
  }

  Conclusion asFree(unsigned Input) {
    // What a realloc has moved lives on somewhere.
    for (const Case &C : Table.Cases)
      if (const Release *How = C.Objects[Input].Released;
          How && C.returns() && How->Facts.Kind != Kind::Free)
        return Conclusion::refuse(
            {Cause::Escapes, C.Objects[Input].ReleasedBy});
    return describeReleased(D, Input, anyCase, Memory);
  }

  Conclusion asRealloc(Conclusion Made, unsigned Input) {
    if (!Made.Facts)
      return Made;
    HeapFacts &Facts = *Made.Facts;
    // As in `old_size ? realloc(p, n) : malloc(n)`.
    auto HasNoOldBlock = [&](const Case &C) {
      const ObjectState &Object = C.Objects[Input];
      return !Facts.Assumed.empty() && C.returnsBlock() && !Object.Released &&
             !Object.Read && !Object.isLost() &&
             Object.Presence == Presence::Undecided &&
             any_of(numbersThatMeanEmpty(C), [&](unsigned N) {
               return D.F && D.Type->getParamType(N)->isIntegerTy(D.SizeBits) &&
                      !isFlag(*D.F->getArg(N));
             });
    };
    Conclusion Old = describeReleased(
        D, Input,
        [&](const Case &C) { return C.returnsBlock() && !HasNoOldBlock(C); },
        Memory);
    if (!Old.Facts)
      return Old;
    if (any_of(Table.Cases, HasNoOldBlock))
      Facts.Assumed = Memory.joinSentences(
          Facts.Assumed, "Where a count of 0 makes it ignore the old block, it "
                         "is given none.");
    bool Moves = any_of(Table.Cases, [&](const Case &C) {
      return C.block() && C.block()->MadeFrom == Input;
    });
    if (!is_contained(Old.Facts->Families, Facts.Families.front()))
      Facts.ReleasesFamily = Old.Facts->Families.front();
    if (Old.VariesIn || Made.VariesIn || Old.Offset != Made.Offset ||
        !Made.takeSlabFamily(Old.SlabFamily) ||
        (!Facts.ReleasesFamily.empty() && (!Moves || Old.Offset != 0)) ||
        Facts.Lifetime == Lifetime::Counted)
      return Conclusion::refuse({Cause::SeveralFamilies});

    Facts.Kind = Kind::Realloc;
    Facts.Releases = Old.Facts->Releases;
    Facts.Assumed = Memory.joinSentences(Facts.Assumed, Old.Facts->Assumed);
    for (const Case &C : Table.Cases)
      if (const Release *How = C.Objects[Input].Released;
          How &&
          (How->Position::key() != Old.key() ||
           !is_contained(How->Facts.Families, Old.Facts->Families.front())))
        return Conclusion::refuse(
            {Cause::SeveralFamilies, C.Objects[Input].ReleasedBy});
    // An entry has one pool, for the old block and the new.
    if (Facts.Pool && any_of(Table.Cases, [&](const Case &C) {
          const Release *How = C.Objects[Input].Released;
          return How && How->Facts.Pool && How->Facts.Pool != Facts.Pool;
        })) {
      Facts.Pool.reset();
      Facts.Lifetime = Lifetime::Unknown;
    }
    if (const Case *Unclear = settleFailure(Input, Facts))
      return Conclusion::refuse({Cause::UnclearOnFailure, Unclear->Exit});
    settleNoBytes(Input, Facts, Made);
    Made.Wraps.merge(Old.Wraps);
    return Made;
  }

  /// Returns true if \p C asks for 0 bytes, though no operand of that size is
  /// 0.
  bool hasWrapped(const Case &C) const {
    return !C.NoBytes.Bytes.empty() && all_of(C.NoBytes.Bytes, [&](Step Part) {
      if (!detail::isIntegerArgument(Part))
        return Part.Operation == Step::Op::Mul ||
               Part.Operation == Step::Op::Add ||
               (Part.Operation == Step::Op::Constant && Part.Value != 0);
      std::optional<unsigned> Input =
          Table.indexOf({static_cast<unsigned>(Part.Value)});
      return Input && C.Objects[*Input].Presence == Presence::Nonzero;
    });
  }

  /// A proof cannot allow this: a caller may know that the block stays where it
  /// is, and go on using its old pointer.
  Conclusion asReallocInPlace(unsigned Input) {
    auto IsInPlace = [&](const Case &C) {
      const ObjectState &Object = C.Objects[Input];
      return C.Result == AbstractValue::address(Input) && !Object.isLost() &&
             (!Object.Released || (IgnoresWrapping && hasWrapped(C)));
    };
    Conclusion Made = describeReturned(
        D, [&](const Case &C) { return !IsInPlace(C); }, Memory);
    bool HidesFailure = any_of(
        Table.Cases, [&](const Case &C) { return IsInPlace(C) && C.Failed; });
    if (!Made.Facts || (Made.Facts->Assumed.empty() && !HidesFailure))
      return Conclusion::refuse({Cause::ReturnsArgument});
    HeapFacts &Facts = *Made.Facts;
    if (Facts.Assumed.empty()) {
      Made.NeedsPremise = true;
      Made.Refused = {Cause::ReturnsArgument};
    }
    Facts.Size = Facts.MinSize = Facts.Alignment = {};
    Facts.Contents = Contents::Unknown;
    Facts.ZeroedIf.reset();
    if (Facts.Copies.Where != CopySource::From::None &&
        Facts.Copies.Index != Table.Inputs[Input].Parameter)
      Facts.Copies = {};
    if (HidesFailure)
      Facts.OnFailure = OnFailure::Unknown;
    Facts.Assumed = Memory.joinSentences(
        Facts.Assumed,
        "Where it returns its argument, that counts as a new block.");
    return asRealloc(Made, Input);
  }

  /// Returns the numbers that are 0 in \p C, and never 0 when the block moves.
  /// That such a parameter is a size is likely, and not proved.
  SmallVector<unsigned, 2> numbersThatMeanEmpty(const Case &C) const {
    SmallVector<unsigned, 2> All;
    for (size_t I = 0; I < Table.Inputs.size(); ++I)
      if (D.Type->getParamType(Table.Inputs[I].Parameter)->isIntegerTy() &&
          C.Objects[I].Presence == Presence::Zero &&
          all_of(Table.Cases, [&](const Case &Other) {
            return !Other.block() || !Other.block()->MadeFrom ||
                   Other.Objects[I].Presence == Presence::Nonzero;
          }))
        All.push_back(Table.Inputs[I].Parameter);
    return All;
  }

  /// The caller must know whether the old block is still there when it gets no
  /// new one, by an exception or longjmp too. Returns a case that leaves this
  /// unclear, or null.
  const Case *settleFailure(unsigned Input, HeapFacts &Facts) const {
    bool Keeps = false;
    for (const Case &C : Table.Cases) {
      const ObjectState &Object = C.Objects[Input];
      bool MayBeEmpty =
          Facts.usableSize().empty() && !C.Failed &&
          C.NoBytes.Kind != ZeroSize::Form::No &&
          (C.returns() || (Object.Released && Object.Released->ForNoBytes));
      // Without a size, the caller cannot tell such a null from a failure.
      if (MayBeEmpty && C.returns() && C.Result.isNull() && Object.Released &&
          Facts.OnFailure == OnFailure::ReturnsNull)
        Facts.OnFailure = OnFailure::Unknown;
      if (cannotBeSeen(C) || (C.returns() && !C.Result.isNull()) ||
          Object.Presence == Presence::Zero ||
          (!Facts.Assumed.empty() && Facts.usableSize().empty() &&
           !numbersThatMeanEmpty(C).empty()) ||
          MayBeEmpty || isForNoBytes(C, D, Table, Facts) ||
          // A size that wraps to 0 is passed on as a request for 0 bytes.
          ((IgnoresWrapping ||
            (Object.Released && Object.Released->ForNoBytes)) &&
           !Facts.usableSize().empty() &&
           C.NoBytes.Bytes == Facts.usableSize()))
        continue;
      Facts.ReleasesOnFailure |= Object.Released || Object.isLost();
      Keeps |= !Object.Released;
      if (Keeps && Facts.ReleasesOnFailure)
        return &C;
    }
    return nullptr;
  }

  void settleNoBytes(unsigned Input, HeapFacts &Facts, Conclusion &Made) const {
    Formula Size = Facts.usableSize();
    bool Frees = false;
    bool AlwaysNull = true;
    for (const Case &C : Table.Cases) {
      const ObjectState &Object = C.Objects[Input];
      if (presenceIn(Size, C, Table.Inputs) == Presence::Nonzero ||
          cannotBeSeen(C))
        continue;
      bool IsNull = C.returns() && C.Result.isNull();
      if (Object.Presence != Presence::Zero && !(IsNull && Object.Released))
        return;
      Frees |= Object.Released != nullptr;
      AlwaysNull &= IsNull;
    }
    if (!Frees || Size.empty())
      return;
    Facts.OnZeroSize = OnZeroSize::Frees;
    if (AlwaysNull && Size.size() == 1 && detail::isIntegerArgument(Size[0]) &&
        Facts.ReleasesFamily.empty())
      Made.FreesIf = {static_cast<unsigned>(Size[0].Value), std::nullopt, true};
  }

  /// Only a parameter that is used for nothing else counts, or every function
  /// that sets the first field of a struct would be an allocator.
  Conclusion storingAllocator() const {
    const CaseTable &Fielded = S.WithFields;
    Conclusion Found;
    for (unsigned I = 0; I < Fielded.Inputs.size(); ++I) {
      const Input &In = Fielded.Inputs[I];
      if (In.Field != 0 || In.OnlyTested ||
          S.Parameters[In.Parameter].Words != 1 ||
          any_of(Fielded.Cases, [&](const Case &C) {
            return C.returns() && !(C.Objects[I] == ObjectState());
          }))
        continue;
      if (Conclusion Next = describeStored(D, I, Memory); Next.Facts)
        Found = std::move(Next);
    }
    bool NeedsStatus =
        Found.Facts && detail::failureSign(Found.Facts->OnFailure).Where ==
                           detail::FailureSign::In::Status;
    return NeedsStatus && !D.Type->getReturnType()->isIntegerTy() ? Conclusion()
                                                                  : Found;
  }

  void finish(HeapFacts &Facts, Conclusion &Found) const {
    if (Facts.Kind == Kind::Alloc &&
        Facts.Copies.Where == CopySource::From::Argument) {
      Facts.Contents = Contents::Unknown;
      Facts.ZeroedIf.reset();
    }
    if (Found.VariesIn && Facts.Kind == Kind::Free)
      return;
    SmallVector<StringRef, 2> Families;
    for (StringRef Name : Facts.Families)
      Families.push_back(Found.Offset == 0
                             ? Name
                             : Memory.text(Name + "+" + Twine(Found.Offset)));
    if (!Found.SlabFamily.empty()) {
      if (Facts.Kind == Kind::Alloc) {
        Found.BypassesSlabIf = conditionWithoutSlab();
        Found.FamilyWithoutSlab = Memory.names(Families);
      }
      if (Facts.allocates())
        Families.clear();
      Families.insert(Families.begin(), Found.SlabFamily);
    }
    Facts.Families = Memory.names(Families);
  }

  /// Finds `db == NULL` for `db ? take_slot(db) : malloc(n)`.
  std::optional<detail::Condition> conditionWithoutSlab() const {
    for (unsigned I = 0; I < Table.Inputs.size(); ++I) {
      auto MakesBlockForZero = [&](const Case &C) {
        return C.block() && C.Objects[I].Presence != Presence::Nonzero;
      };
      auto Plain = make_filter_range(Table.Cases, MakesBlockForZero);
      if (!Table.Inputs[I].Test && Plain.begin() != Plain.end() &&
          all_of(Plain, [](const Case &C) {
            return C.block()->Block->SlabFamily.empty();
          }))
        return detail::Condition{Table.Inputs[I].Parameter, std::nullopt, true};
    }
    return std::nullopt;
  }
};

} // namespace

std::optional<Refusal> findHiddenRelease(const Definition &D,
                                         const HeapFacts &Facts) {
  for (const CaseTable *Table : {&D.Summary->General, &D.Summary->WithFields})
    for (const Case &C : Table->Cases)
      for (auto [In, Object] : zip(Table->Inputs, C.Objects))
        if (!In.Field && Object.Released &&
            !(Facts.Releases && Facts.Releases->Index == In.Parameter))
          return Refusal{Facts.Releases ? Cause::SeveralReleased
                                        : Cause::NotAlwaysReleased,
                         Object.ReleasedBy};
  // The cases do not follow a callee that has none.
  const CaseTable &Table = D.Summary->General;
  for (unsigned N = 0; N < D.Summary->Parameters.size(); ++N) {
    std::optional<unsigned> Input = Table.indexOf({N});
    if (D.Summary->Parameters[N].ReachesFree &&
        !(Facts.Releases && Facts.Releases->Index == N) &&
        (!Input || any_of(Table.Cases, [&](const Case &C) {
          return C.Objects[*Input].MayBeFreed;
        })))
      return Refusal{Cause::SeveralReleased};
  }
  return std::nullopt;
}

Conclusion classify(const Definition &D, Interner &Memory) {
  Conclusion Proved = Classifier{D, Memory, false, false}.run();
  if (Proved.Facts || !D.Summary->General.releases() ||
      !D.Summary->General.makesBlocks())
    return Proved;
  // A realloc may need a premise, so that its caller knows where the block is.
  for (auto [NoJump, NoWrap] :
       {std::pair(true, false), {false, true}, {true, true}}) {
    Conclusion Found = Classifier{D, Memory, NoJump, NoWrap}.run();
    if (!Found.Facts)
      continue;
    Found.Refused = Proved.Refused;
    Found.NeedsPremise = true;
    StringRef &Sentences = Found.Facts->Assumed;
    if (NoJump)
      Sentences = Memory.joinSentences(Sentences,
                                       "No code outside the inputs that this "
                                       "function runs leaves by longjmp.");
    if (NoWrap)
      Sentences =
          Memory.joinSentences(Sentences, "Its size never wraps around to 0.");
    return Found;
  }
  return Proved;
}

std::optional<HeapFacts> Conclusion::refinement() const {
  if (Facts && BypassesSlabIf) {
    HeapFacts Plain = *Facts;
    Plain.OnlyIf = BypassesSlabIf;
    Plain.Families = FamilyWithoutSlab;
    return Plain;
  }
  if (!FreesIf || !Facts)
    return std::nullopt;
  const HeapFacts &Realloc = *Facts;
  HeapFacts Free;
  Free.Kind = Kind::Free;
  Free.OnlyIf = FreesIf;
  Free.Families = Realloc.Families;
  Free.Releases = Realloc.Releases;
  Free.Pool = Realloc.Pool;
  Free.Lifetime = Realloc.Lifetime;
  Free.Movable = Realloc.Movable;
  Free.Touches = Realloc.Touches;
  Free.Assumed = Realloc.Assumed;
  return Free;
}

} // namespace allocfn::infer
