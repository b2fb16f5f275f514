// Runs a function on unknown arguments, one path at a time, and keeps what it
// writes to a new block. Small callees are run as part of the path.

#ifndef ALLOCFN_INFER_HEADER_SYMBOLICEXECUTOR_H
#define ALLOCFN_INFER_HEADER_SYMBOLICEXECUTOR_H

#include "Infer/Header/Arithmetic.h"
#include "Infer/Summary/Program.h"

#include "llvm/IR/Instructions.h"

namespace allocfn::infer {

/// What a path has done so far.
struct Trace {
  struct Allocation {
    Unknown Address;
    const NewBlock *Block;
    /// The arguments from which its size is computed.
    SmallVector<Sum, 1> Sizes;
  };
  /// A write that may be to a new block. What is not known is left out.
  struct Write {
    std::optional<Sum> Start, Bytes, Value;
  };

  Arithmetic Numbers;
  std::vector<Allocation> Allocations;
  std::vector<Write> Writes;
  /// A block's address may be in memory, where any load or call can find it.
  bool AddressIsStored = false;
};

class SymbolicExecutor {
public:
  /// Returns false to end the path there. \p IsRun says whether the path would
  /// go on in the callee.
  using CallHandler = function_ref<bool(
      const CallBase &, ArrayRef<Sum> Arguments, bool IsRun, const Trace &)>;
  using ReturnHandler = function_ref<void(const Sum &Result, Trace &)>;

  /// All runs together take at most \p Steps instructions.
  SymbolicExecutor(const Program &Whole, unsigned Steps)
      : Whole(Whole), StepsLeft(Steps) {}

  /// Runs each path of \p F from \p Start. The parameters that are not in
  /// \p Given are unknown. Returns false if some path could not be followed.
  bool run(const Function &F, const Trace &Start,
           const std::map<unsigned, Sum> &Given, CallHandler OnCall,
           ReturnHandler OnReturn);

private:
  using Frame = DenseMap<const Value *, Sum>;
  struct Shape {
    SmallPtrSet<const BasicBlock *, 2> LoopHeads;
    bool IsSmall = false;
    bool Stores = false;
  };

  const Shape &shapeOf(const Function &F);
  bool choose();
  bool compare(CmpInst::Predicate Test, const Value *A, const Value *B,
               Frame &Values);
  unsigned bitsOf(const Value &V) const;
  Sum valueOf(const Value *V, Frame &Values);
  Sum addressOf(const GetElementPtrInst &GEP, Frame &Values);
  std::optional<Sum> lookUp(const LoadInst &Load, const Sum &Address);
  Sum load(const LoadInst &Load, const Sum &Address);
  Sum evaluate(const Instruction &I, Frame &Values);
  bool isWorthRunning(const CallBase &Call, ArrayRef<Sum> Arguments);
  void noteWrites(const CallBase &Call, ArrayRef<Sum> Arguments);
  Sum resultOf(const CallBase &Call, ArrayRef<Sum> Arguments);
  const BasicBlock *successorOf(const Instruction &Last, Frame &Values);
  // These two return nothing if the path ends.
  std::optional<Sum> call(const CallBase &Call, Frame &Values, unsigned Depth);
  std::optional<Sum> runBody(const Function &F, Frame Values, unsigned Depth);

  const Program &Whole;
  unsigned StepsLeft;
  std::map<const Function *, Shape> Shapes;
  const DataLayout *Layout = nullptr;
  CallHandler OnCall;
  /// The choices of this path. The next one starts anew and changes the last.
  std::vector<bool> Choices;
  unsigned ChoicesMade = 0;

  Trace Path;
  std::map<Unknown, const Constant *> Globals;
  bool HasLooped = false;
};

} // namespace allocfn::infer

#endif
