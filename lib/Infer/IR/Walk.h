// The walks over a function's values. Backward: where may a value come
// from? Forward: what is done with it? Each question supplies a callback.

#ifndef ALLOCFN_INFER_IR_WALK_H
#define ALLOCFN_INFER_IR_WALK_H

#include "Infer/IR/Ids.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Instructions.h"

namespace allocfn::infer {

using ValueSet = SmallSetVector<const Value *, 8>;

/// What a backward walk looks through. Each includes those before it.
enum class Through : uint8_t {
  /// Phis and selects.
  Choices,
  /// Casts and the like, which repeat a pointer.
  Copies,
  /// Address computations, to the pointer that they start from.
  Offsets,
  /// All arithmetic, to every operand.
  Arithmetic,
};

class BackwardWalk {
public:
  /// The default keeps each question cheap in a huge function. Once more values
  /// than \p Limit are reached, each counts as a source.
  explicit BackwardWalk(Through Steps, size_t Limit = 128)
      : Steps(Steps), Limit(Limit) {}

  void follow(const Value *V) { Reached.insert({V, nullptr}); }
  void follow(const Use &U) { Reached.insert({U.get(), &U}); }
  void followResultsOf(const Function &F);

  /// Calls \p Visit once for each source: a value that the walk does not look
  /// through. \p Visit may follow more values, and so may the caller later.
  void run(function_ref<void(const Value &)> Visit);
  /// Runs the walk, and returns the sources.
  ValueSet sources();

  bool hasReached(const Value *V) const { return Reached.count(V); }
  auto reached() const { return make_first_range(Reached); }
  bool isPastLimit() const { return Reached.size() > Limit; }

  /// Returns the instruction whose source line best shows how \p V was reached.
  /// The walk must have followed only uses.
  const Instruction *shownAt(const Value &V) const;

private:
  Through Steps;
  size_t Limit;
  SmallMapVector<const Value *, const Use *, 16> Reached;
  size_t Visited = 0;
};

/// Returns the values that \p V may be a copy of.
ValueSet alternativesOf(const Value &V);
/// Returns true if a walk back through the arithmetic of \p V meets its limit.
bool hasTooManyInputs(const Value &V);
/// Returns the alternatives of all that \p F returns.
ValueSet resultsOf(const Function &F);

/// Returns true if the two are computed alike, as an address that unoptimized
/// code works out anew for each use. What they load may have changed.
bool isSameValue(const Value *A, const Value *B, unsigned Depth = 0);

/// Returns the pointer that \p Address is a constant number of bytes after, and
/// that number. \p In is any instruction of its module.
std::pair<const Value *, int64_t> baseOf(const Value &Address,
                                         const Instruction &In);

/// Returns true if \p Parameter is a number that only chooses between paths.
bool isFlag(const Argument &Parameter);

struct LoweredCount {
  /// Null if no number in memory is lowered.
  const Value *Address = nullptr;
  /// It may go down by just 1, as a count of references does.
  bool IsByOne = false;
};

/// Returns the number in memory that \p I subtracts from.
LoweredCount countLoweredBy(const Instruction &I);

enum class Next : uint8_t {
  /// This use needs no further look.
  Skip,
  /// Go on with the uses of its user.
  Follow,
  Stop,
};

/// Calls \p Visit for each use of \p Start and of the users that it follows.
/// Returns false if it was stopped, or would follow more than \p Limit values.
bool walkUses(const Value &Start, function_ref<Next(const Use &)> Visit,
              size_t Limit = SIZE_MAX);

/// Visits the instructions before \p At, on every path. \p Visit may follow an
/// instruction, skip what comes before it, or stop. Returns false if it did, or
/// at a limit.
bool walkBack(const Instruction &At,
              function_ref<Next(const Instruction &)> Visit);

} // namespace allocfn::infer

#endif
