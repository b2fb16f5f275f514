// What a function does with its pointers, in a form that its callers can use.
//
// A summary is a list of cases. Each has a condition on the inputs, an outcome,
// and effects. For
//
//   void *resize(void *block, size_t n) {
//     if (n == 0) { free(block); return NULL; }
//     return realloc(block, n);
//   }
//
//   condition   outcome                       effects
//   n == 0      returns null                  releases block
//   n != 0      returns a new block of n      releases block
//   n != 0      returns null, having failed   none
//
// The cases cover every way in which a call can end. A table entry is turned
// into cases too (EntryCases.cpp), so the walk over a caller's paths treats
// both alike: at a call it goes on once for each case whose condition can hold
// (PathExplorer.cpp). Callees are summarized before their callers (Solver.cpp).
//
// Beside the cases stand facts that hold on all paths, such as "parameter 0
// does not escape". Every function has those; it has cases only if it has to do
// with the heap and is small enough.
//
// A summary names functions and instructions by id, and points into no IR.

#ifndef ALLOCFN_INFER_SUMMARY_SUMMARY_H
#define ALLOCFN_INFER_SUMMARY_SUMMARY_H

#include "Infer/Summary/AbstractValue.h"
#include "Table/HeapFacts.h"

#include "llvm/IR/InstrTypes.h"

#include <vector>

namespace allocfn::infer {

using detail::Formula;
using detail::HeapFacts;
using detail::Names;

/// Returns the index of \p Wanted in \p All, counted from \p First.
template <typename Range, typename T>
std::optional<unsigned> indexIn(const Range &All, const T &Wanted,
                                unsigned First = 0) {
  const auto *Found = llvm::find(All, Wanted);
  return Found == All.end()
             ? std::nullopt
             : std::optional<unsigned>(First + (Found - All.begin()));
}

/// Why something could not be proved, and where. No comparison looks at this.
struct Refusal {
  enum class Cause : uint8_t {
    None,
    NothingOnHeap,
    TooManyObjects,
    TooManyPaths,
    UnknownResult,
    ReturnsArgument,
    Escapes,
    Freed,
    SeveralFamilies,
    BeforeBlock,
    NotAlwaysReleased,
    SeveralReleased,
    UnclearOnFailure,
    UnknownHeader,
  };
  Cause Why = Cause::None;
  MaybeInstruction At = {};
};

/// What a function may do, on any path, with the memory that a pointer is into.
struct PointerUse {
  /// Keeps the pointer somewhere.
  bool Escapes = false;
  bool MayFree = false;
  /// It is seen to reach a free, and not only code that is unknown.
  bool ReachesFree = false;
  bool Returned = false;
  bool Reads = false;
  bool Writes = false;
  /// Chooses between this pointer and others, as a phi does.
  bool Merged = false;
  /// Asks how many bytes of the block are usable.
  bool Measures = false;
  /// Bit N: stores the pointer in the block that parameter N points into.
  uint64_t StoredInto = 0;
  /// The parts that are read or written: see wordsAt.
  uint64_t Words = 0;
  /// The assumptions without which it might do more. join leaves these out.
  StringRef RestsOn;

  static constexpr uint64_t AllWords = UINT64_MAX;

  /// Whoever has the pointer may do anything with the block.
  static PointerUse anything() {
    PointerUse Use;
    Use.Escapes = Use.MayFree = Use.Returned = Use.Reads = Use.Writes = true;
    Use.Words = AllWords;
    return Use;
  }

  /// Adds what another use, or another callee, may do.
  void join(const PointerUse &O) {
    Escapes |= O.Escapes;
    MayFree |= O.MayFree;
    ReachesFree |= O.ReachesFree;
    Returned |= O.Returned;
    Reads |= O.Reads;
    Writes |= O.Writes;
    Merged |= O.Merged;
    Measures |= O.Measures;
    StoredInto |= O.StoredInto;
    Words |= O.Words;
  }

  // Here and below, the binding stops compiling if a member is added.
  auto key() const {
    const auto &[A, B, C, D, E, F, G, H, I, J, K] = *this;
    return std::tie(A, B, C, D, E, F, G, H, I, J, K);
  }
  bool operator==(const PointerUse &O) const { return key() == O.key(); }
};

/// `(x & Mask) Predicate Constant` for a parameter x, compared in Bits bits.
struct ParameterTest {
  uint64_t Mask;
  CmpInst::Predicate Predicate;
  uint64_t Constant;
  unsigned Bits;

  auto key() const { return std::tie(Mask, Predicate, Constant, Bits); }
  bool operator==(const ParameterTest &O) const { return key() == O.key(); }
};

/// A value that the caller supplies, and that the cases speak of.
struct Input {
  unsigned Parameter = 0;
  /// If set, the input is what is stored this many bytes after where the
  /// parameter points.
  std::optional<int64_t> Field = {};
  /// The size of a field that holds an integer, and 0 for a pointer.
  unsigned NumberBytes = 0;
  /// If set, the input is the result of this test of the parameter.
  std::optional<ParameterTest> Test = {};
  /// The cases say whether it is 0, and not what becomes of it.
  bool OnlyTested = false;

  auto key() const { return std::tie(Parameter, Field, NumberBytes, Test); }
  bool operator==(const Input &O) const { return key() == O.key(); }
};

/// Where a pointer lies in the block that its allocator made.
struct Position {
  /// How far it lies into a block of the family in the facts.
  int64_t Offset = 0;
  /// The function that has added or removed a header of varying size.
  std::optional<FunctionId> VariesIn;
  /// For a new block: the family of the block that holds that header. Empty if
  /// the function writes no header.
  StringRef UnderlyingFamily;

  /// If set, the block may be a part of a buffer instead, which only the frees
  /// of this family take. It is no part of key().
  StringRef SlabFamily;

  auto key() const { return std::tie(Offset, VariesIn, UnderlyingFamily); }
  bool operator==(const Position &O) const { return key() == O.key(); }
};

/// A block as it is when it has just been made. Its formulas and its pool speak
/// of the function's parameters.
struct NewBlock : Position {
  /// Its Size stands for `min-size` too.
  HeapFacts Facts;
  /// The block has no more bytes than its Size.
  bool IsExact = true;
  /// How far after the parameter that it `copies` the copied bytes start.
  int64_t CopyOffset = 0;
  /// The copy leaves the last byte for a terminator.
  bool SparesLastByte = false;
  /// A call that never sees the pointer may release the block.
  bool Resettable = false;
  /// It comes from an entry that does not say how it fails.
  bool FailureUnknown = false;

  /// Where nobody can tell which reset releases the block, a missing free need
  /// not be a leak.
  void forgetPool() {
    if (Facts.Pool && Resettable && Facts.Lifetime == Lifetime::Manual)
      Facts.Lifetime = Lifetime::Unknown;
    Facts.Pool.reset();
  }

  void setContents(Contents Kind, CopySource From = {}) {
    Facts.Contents = Kind;
    Facts.ZeroedIf.reset();
    Facts.Copies = From;
    CopyOffset = 0;
    SparesLastByte = false;
  }

  auto key() const {
    return std::tuple_cat(Position::key(),
                          std::tie(Facts, SlabFamily, IsExact, CopyOffset,
                                   SparesLastByte, Resettable, FailureUnknown));
  }
  bool operator==(const NewBlock &O) const { return key() == O.key(); }
};

/// How a pointer was released. The kind in Facts is Free or Realloc.
struct Release : Position {
  HeapFacts Facts;
  /// A realloc has freed it, being asked for 0 bytes.
  bool ForNoBytes = false;

  bool operator==(const Release &O) const {
    return Facts == O.Facts && ForNoBytes == O.ForNoBytes &&
           SlabFamily == O.SlabFamily && key() == O.key();
  }
};

enum class Presence : uint8_t { Undecided, Nonzero, Zero };

/// What has become of an input or a new block. The pointers are to unique
/// copies that the Program owns, so equal things have equal addresses.
struct ObjectState {
  /// For an input, this is the condition.
  infer::Presence Presence = infer::Presence::Undecided;
  /// Its address is kept somewhere.
  bool Escaped = false;
  /// It may have been freed, in a way that Released cannot describe.
  bool MayBeFreed = false;
  bool Read = false;
  /// For a new block: it no longer holds what Block says.
  bool Written = false;
  bool Measured = false;
  /// It was in a parameter's field while other memory was used, which may be
  /// that same field unless the caller's struct is private.
  bool Exposed = false;
  /// The words of it (see wordsAt) that hold its own address, so that reading
  /// them can leak that.
  uint64_t HoldsItself = 0;
  const Release *Released = nullptr;
  /// Null for an input.
  const NewBlock *Block = nullptr;
  /// The input from which a realloc has made this block.
  std::optional<uint8_t> MadeFrom;

  // These two are for messages, and are not compared.
  MaybeInstruction LostAt, ReleasedBy;

  bool isLost() const { return Escaped || MayBeFreed; }

  auto effects() const {
    const auto &[Condition, A, B, C, D, E, F, G, H, I, J, Lost, By] = *this;
    return std::tie(A, B, C, D, E, F, G, H, I, J);
  }
  bool operator==(const ObjectState &O) const {
    return Presence == O.Presence && effects() == O.effects();
  }
};

/// What a path knows of a request for 0 bytes, whose null is no failure.
struct ZeroSize {
  enum class Form : uint8_t {
    No,
    /// Bytes is 0.
    OfFormula,
    /// The size was 0, and is no formula over the parameters.
    OfOtherValue,
    /// An entry that gives no size at all has returned null.
    Unstated,
  };
  Form Kind = Form::No;
  Formula Bytes;

  bool operator==(const ZeroSize &O) const {
    return Kind == O.Kind && Bytes == O.Bytes;
  }
};

/// What is known at one point of a path, but for the values of instructions.
struct HeapState {
  /// The inputs, and then the new blocks.
  SmallVector<ObjectState, 4> Objects;
  /// The pointers in the fields that are followed. In a Case there is one for
  /// each input, which has a meaning if that input is a field.
  SmallVector<AbstractValue, 2> Fields;
  ZeroSize NoBytes;
  /// An allocation has failed...
  bool Failed = false;
  /// ...and its null pointer may have been used as a block.
  bool UsedFailure = false;

  auto rest() const { return std::tie(Fields, NoBytes, Failed, UsedFailure); }
};

enum class Ending : uint8_t {
  Returns,
  Throws,
  /// Leaves by longjmp, or by a call that does not return and may do that.
  Jumps,
  /// Calls code that is not among the inputs, which might leave by longjmp.
  MayJump,
  /// Ends the process, or has undefined behaviour.
  Terminates,
};

/// One way in which a call can end. It hands out at most one new block, which
/// is the object that follows the inputs.
struct Case : HeapState {
  infer::Ending Ending = infer::Ending::Returns;
  AbstractValue Result;

  // The rest is for messages, and is not compared.
  MaybeInstruction Exit;
  /// Why Result is not known, or why the block is no longer fresh.
  Refusal Refused;
  /// The calls that have made or released an object, by its index.
  SmallVector<std::pair<unsigned, MaybeInstruction>, 2> Calls;

  bool returns() const { return Ending == infer::Ending::Returns; }

  bool failsWithAnyNegative() const {
    return returns() && Failed &&
           Result.Signs == (sign::BelowMinusOne | sign::MinusOne);
  }

  /// Returns null if the case hands out no block.
  const ObjectState *block() const {
    return !Objects.empty() && Objects.back().Block ? &Objects.back() : nullptr;
  }
  bool returnsBlock() const {
    return Result.isAddress() && Objects[Result.Object].Block;
  }

  auto rest() const {
    return std::tuple_cat(HeapState::rest(), std::tie(Ending, Result));
  }
  bool operator==(const Case &O) const {
    return Objects == O.Objects && rest() == O.rest();
  }
};

struct CaseTable {
  SmallVector<Input, 4> Inputs;
  /// Empty if they are not known, and then Refused says why.
  std::vector<Case> Cases;
  Refusal Refused;

  bool makesBlocks() const {
    return any_of(Cases, [](const Case &C) { return C.block(); });
  }

  /// Returns true if some case releases \p Parameter, or else any.
  bool releases(std::optional<unsigned> Parameter = {}) const {
    bool Found = false;
    forEachRelease([&](unsigned Own, const Release &) {
      Found |= !Parameter || Parameter == Own;
    });
    return Found;
  }
  bool isOnHeap() const { return releases() || makesBlocks(); }

  /// Calls \p Visit with each parameter that some case releases, and how.
  void
  forEachRelease(function_ref<void(unsigned, const Release &)> Visit) const {
    for (const Case &C : Cases)
      for (auto [In, Object] : zip(Inputs, C.Objects))
        if (Object.Released)
          Visit(In.Parameter, *Object.Released);
  }

  std::optional<unsigned> indexOf(const Input &In) const {
    return indexIn(Inputs, In);
  }

  bool operator==(const CaseTable &O) const {
    return Inputs == O.Inputs && Cases == O.Cases;
  }
};

struct Summary {
  /// Empty for a table entry.
  SmallVector<PointerUse, 4> Parameters;
  /// The parameter that every `ret` returns.
  std::optional<unsigned> Returns;
  /// The size_t that every `ret` returns, as in a checked `a * b`.
  Formula ReturnsSize;
  bool ReturnsNull = false;
  bool NeverReturns = false;
  /// May release blocks that it is not given, as an arena's reset does.
  bool MayReset = false;

  /// These cases hold for every caller.
  CaseTable General;
  /// These follow the fields of parameters as well. They hold for a caller
  /// whose structs nothing else can reach.
  CaseTable WithFields;

  auto key() const {
    const auto &[A, B, C, D, E, F, G, H] = *this;
    return std::tie(A, B, C, D, E, F, G, H);
  }
  bool operator==(const Summary &O) const { return key() == O.key(); }
};

/// These print one line for a state, and one for each case.
raw_ostream &operator<<(raw_ostream &Out, const HeapState &S);
raw_ostream &operator<<(raw_ostream &Out, const CaseTable &Table);
raw_ostream &operator<<(raw_ostream &Out, const Summary &S);

/// Returns true if \p Table keeps the invariants that its readers rely on.
bool isWellFormed(const CaseTable &Table);

} // namespace allocfn::infer

#endif
