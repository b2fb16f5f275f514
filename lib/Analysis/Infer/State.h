// What is known at one point of one path through a function, and what a branch
// adds to that.

#ifndef ALLOCFN_INFER_STATE_H
#define ALLOCFN_INFER_STATE_H

#include "Analysis/Infer/Subjects.h"

#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/Instructions.h"

#include <map>

namespace allocfn::infer {

/// What a value is on one path.
struct Fact {
  enum class Is : uint8_t { Unknown, Zero, True, Into };
  Is What = Is::Unknown;
  /// For Into: an index of Subjects::Objects, and the bytes from its start.
  unsigned Object = 0;
  std::optional<int64_t> Offset = 0;

  static Fact zero() { return {Is::Zero}; }
  static Fact into(unsigned Object) { return {Is::Into, Object}; }

  bool operator==(const Fact &O) const {
    return std::tie(What, Object, Offset) ==
           std::tie(O.What, O.Object, O.Offset);
  }
};

struct ObjectState {
  enum class Is : uint8_t {
    /// A call that has not run, or a parameter that has not been tested.
    Undecided,
    Live,
    /// A null parameter, or the null that a call may give for 0 bytes.
    Null,
    Failed,
  };
  Is What = Is::Undecided;
  /// It may be kept somewhere, or may have been freed.
  bool Lost = false;
  /// Its address is stored in itself, so loading from it can leak that.
  bool HoldsItself = false;
  /// A realloc has made it from a parameter.
  bool FromParameter = false;
  Contents Holds = Contents::Unknown;
  const llvm::CallBase *ReleasedBy = nullptr;
  /// Where the released pointer was, from the object's start.
  int64_t ReleasedAt = 0;

  bool operator==(const ObjectState &O) const {
    return std::tie(What, Lost, HoldsItself, FromParameter, Holds, ReleasedBy,
                    ReleasedAt) == std::tie(O.What, O.Lost, O.HoldsItself,
                                            O.FromParameter, O.Holds,
                                            O.ReleasedBy, O.ReleasedAt);
  }
};

struct State {
  llvm::SmallVector<ObjectState, 4> Objects;
  /// Of phis, selects, slots and loads of them. Holds no Unknown.
  std::map<const llvm::Value *, Fact> Values;
  /// The path has found the size to be 0.
  bool SizeIsZero = false;

  void set(const llvm::Value *V, const Fact &Is);
  bool hasFailure() const;

  bool operator==(const State &O) const {
    return std::tie(SizeIsZero, Objects, Values) ==
           std::tie(O.SizeIsZero, O.Objects, O.Values);
  }
};

using States = llvm::SmallVector<State, 2>;

class Evaluator {
public:
  Evaluator(const Flow &Body, const Subjects &Followed)
      : Body(Body), Followed(Followed) {}

  /// Says into which object \p V points, even if that turned out not to exist.
  Fact locate(const llvm::Value *V, const State &S) const;

  /// Like locate, but Zero or Unknown for an object that does not exist.
  Fact evaluate(const llvm::Value *V, const State &S) const;

  /// Returns the states, if any, that \p S becomes once \p V is known to be
  /// nonzero, or zero.
  States assume(const llvm::Value *V, bool Nonzero, State S,
                unsigned Depth = 0) const;

private:
  States assumeComparison(const llvm::ICmpInst &Compare, bool Holds, State S,
                          unsigned Depth) const;
  bool statusAllows(const llvm::Value *V, const llvm::ConstantRange &Range,
                    const State &S) const;

  const Flow &Body;
  const Subjects &Followed;
};

} // namespace allocfn::infer

#endif
