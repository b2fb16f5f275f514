// Turns the facts of a table entry into the cases of a summary.

#include "Infer/Summary/Cases.h"

#include "Recognizer/FailureRange.h"

namespace allocfn::infer {
namespace {

using detail::FailureSign;

class EntryCases {
public:
  EntryCases(const HeapFacts &Entry, Interner &Memory, CaseTable &Result)
      : Entry(Entry), Memory(Memory), Result(Result),
        Sign(detail::failureSign(Entry.OnFailure)) {
    if (Entry.Releases)
      Old = addInput({Entry.Releases->Index, std::nullopt});
    if (Entry.Result && Entry.Result->Where == Place::In::Pointee)
      Slot = addInput({Entry.Result->Index, 0});
    Formula Bytes = Entry.usableSize();
    if (Entry.OnZeroSize == OnZeroSize::Frees && Bytes.size() == 1 &&
        detail::isIntegerArgument(Bytes[0])) {
      Size = addInput({static_cast<unsigned>(Bytes[0].Value), std::nullopt});
      Result.Inputs.back().OnlyTested = true;
    }
  }

  void addFree() {
    Case C = start();
    release(C, Entry.Kind);
    Result.Cases.push_back(C);
  }

  void addSuccess(bool Resettable) {
    NewBlock Block;
    HeapFacts &Facts = Block.Facts;
    Facts.Families = Entry.Families.take_front();
    Facts.Pool = Entry.Pool;
    Facts.Size = Entry.usableSize();
    Facts.Alignment = Entry.Alignment;
    Facts.Contents = Entry.Contents;
    Facts.ZeroedIf = Entry.ZeroedIf;
    Facts.Copies = Entry.Copies;
    Facts.Accessible = Entry.Accessible;
    Facts.Lifetime = Entry.Lifetime;
    Facts.Assumed = Entry.Assumed;
    Block.IsExact = Entry.MinSize.empty();
    Block.Resettable = Resettable || Entry.Lifetime == Lifetime::Arena;
    Block.FailureUnknown = Entry.OnFailure == OnFailure::Unknown;

    Case C = start();
    release(C, Entry.Kind);
    ObjectState &New = C.Objects.emplace_back();
    New.Presence = Presence::Nonzero;
    New.Block = Memory.block(Block);
    New.MadeFrom = Old;
    succeed(AbstractValue::address(Result.Inputs.size()), C);
  }

  void addFailure() {
    Case C = start();
    C.Failed = true;
    if (Entry.ReleasesOnFailure)
      release(C, Entry.Kind);
    if (Entry.OnFailure == OnFailure::DoesNotReturn) {
      C.Ending = Ending::Jumps;
    } else if (Sign.Where == FailureSign::In::Status) {
      deliver(AbstractValue(), C);
      C.Result = AbstractValue::number(signsIn(failures()));
    } else {
      deliver({AbstractValue::Form::FailedPointer,
               Sign.marksPointer() ? signsIn(failures()) : sign::Zero},
              C);
    }
    Result.Cases.push_back(C);
  }

  /// For 0 bytes, an allocator may succeed and yet give null, and a
  /// realloc may be a free.
  void addNoBytes() {
    if (Old ? Entry.OnZeroSize == OnZeroSize::Allocates
            : Entry.OnFailure != OnFailure::DoesNotReturn &&
                  Sign.Where != FailureSign::In::Status)
      return;
    Case C = start();
    if (Size)
      C.Objects[*Size].Presence = Presence::Zero;
    release(C, Kind::Free);
    Formula Bytes = Entry.usableSize();
    C.NoBytes = {Bytes.empty() ? ZeroSize::Form::Unstated
                               : ZeroSize::Form::OfFormula,
                 Memory.formula(Bytes)};
    succeed({AbstractValue::Form::EmptyPointer, sign::Zero}, C);
  }

  /// `on-zero-size: frees` says nothing of a call that is given no block.
  void addNothingToFree() {
    if (!Size || !Old)
      return;
    Case C = Result.Cases.front();
    C.Objects[*Size].Presence = Presence::Zero;
    C.Objects[*Old] = {};
    C.Objects[*Old].Presence = Presence::Zero;
    Result.Cases.push_back(C);
  }

private:
  uint8_t addInput(const Input &New) {
    Result.Inputs.push_back(New);
    return Result.Inputs.size() - 1;
  }

  /// The classes of numbers are the same at any width.
  ConstantRange failures() const { return detail::failureRange(Sign, 64); }

  Case start() const {
    Case C;
    C.Objects.resize(Result.Inputs.size());
    for (unsigned I = 0; I < Result.Inputs.size(); ++I)
      C.Fields.push_back(AbstractValue::address(I));
    if (Size)
      C.Objects[*Size].Presence = Presence::Nonzero;
    return C;
  }

  void deliver(const AbstractValue &Pointer, Case &C) const {
    (Slot ? C.Fields[*Slot] : C.Result) = Pointer;
  }

  void succeed(const AbstractValue &Pointer, Case &C) const {
    deliver(Pointer, C);
    if (Sign.Where == FailureSign::In::Status)
      C.Result = AbstractValue::number(signsIn(failures().inverse()));
    Result.Cases.push_back(C);
  }

  void release(Case &C, Kind By) const {
    if (!Old)
      return;
    Release How;
    How.Facts.Kind = By;
    How.ForNoBytes = By != Entry.Kind;
    How.Facts.Families = Entry.ReleasesFamily.empty()
                             ? Entry.Families
                             : Memory.names(Entry.ReleasesFamily);
    How.Facts.Pool = Entry.Pool;
    How.Facts.Lifetime = Entry.Lifetime;
    How.Facts.Assumed = Entry.Assumed;
    C.Objects[*Old].Released = Memory.release(How);
  }

  const HeapFacts &Entry;
  Interner &Memory;
  CaseTable &Result;
  FailureSign Sign;
  /// The inputs that are the released pointer, the place of the new one, and a
  /// size that decides between a realloc and a free.
  std::optional<uint8_t> Old;
  std::optional<uint8_t> Slot;
  std::optional<uint8_t> Size;
};

bool canBeFollowed(const HeapFacts &Entry) {
  if (Entry.resets() || Entry.Families.empty())
    return false;
  if (Entry.Releases && (Entry.Releases->Where != Place::In::Argument ||
                         Entry.Lifetime == Lifetime::Counted))
    return false;
  return !Entry.Result || Entry.Result->Where == Place::In::Return ||
         (Entry.Result->Where == Place::In::Pointee &&
          Entry.OnFailure != OnFailure::Unknown);
}

} // namespace

Summary summarizeEntry(const HeapFacts &Entry, bool Resettable,
                       Interner &Memory) {
  Summary Result;
  Result.MayReset = Entry.resets();
  if (!canBeFollowed(Entry))
    return Result;
  EntryCases Builder(Entry, Memory, Result.General);
  if (Entry.Kind == Kind::Free) {
    Builder.addFree();
  } else {
    Builder.addSuccess(Resettable);
    Builder.addFailure();
    Builder.addNoBytes();
    Builder.addNothingToFree();
  }
  return Result;
}

} // namespace allocfn::infer
