// Runs a function on unknown arguments, one path at a time, and keeps what it
// writes to a new block. Small callees are run as part of the path.

#ifndef ALLOCFN_INFER_PATHRUNNER_H
#define ALLOCFN_INFER_PATHRUNNER_H

#include "Infer/Summary/Program.h"
#include "Infer/Sums.h"

#include "llvm/IR/Instructions.h"

namespace allocfn::infer {

/// What a path has done so far.
struct Trace {
  struct Allocation {
    Unknown Address;
    const summary::NewBlock *Block;
    /// The arguments from which its size is computed.
    llvm::SmallVector<Sum, 1> Sizes;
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

class PathRunner {
public:
  /// Returns false to end the path there. \p IsRun says whether the path would
  /// go on in the callee.
  using CallHandler = llvm::function_ref<bool(const llvm::CallBase &,
                                              llvm::ArrayRef<Sum> Arguments,
                                              bool IsRun, const Trace &)>;
  using ReturnHandler = llvm::function_ref<void(const Sum &Result, Trace &)>;

  /// All runs together take at most \p Steps instructions.
  PathRunner(const summary::Program &Whole, unsigned Steps)
      : Whole(Whole), StepsLeft(Steps) {}

  /// Runs each path of \p F from \p Start. The parameters that are not in
  /// \p Given are unknown. Returns false if some path could not be followed.
  bool run(const llvm::Function &F, const Trace &Start,
           const std::map<unsigned, Sum> &Given, CallHandler OnCall,
           ReturnHandler OnReturn);

private:
  using Frame = llvm::DenseMap<const llvm::Value *, Sum>;
  struct Shape {
    llvm::SmallPtrSet<const llvm::BasicBlock *, 2> LoopHeads;
    bool IsSmall = false;
    bool Stores = false;
  };

  const Shape &shapeOf(const llvm::Function &F);
  bool choose();
  bool compare(llvm::CmpInst::Predicate Test, const llvm::Value *A,
               const llvm::Value *B, Frame &Values);
  unsigned bitsOf(const llvm::Value &V) const;
  Sum valueOf(const llvm::Value *V, Frame &Values);
  Sum addressOf(const llvm::GetElementPtrInst &GEP, Frame &Values);
  std::optional<Sum> lookUp(const llvm::LoadInst &Load, const Sum &Address);
  Sum load(const llvm::LoadInst &Load, const Sum &Address);
  Sum evaluate(const llvm::Instruction &I, Frame &Values);
  bool isWorthRunning(const llvm::CallBase &Call,
                      llvm::ArrayRef<Sum> Arguments);
  void noteWrites(const llvm::CallBase &Call, llvm::ArrayRef<Sum> Arguments);
  Sum resultOf(const llvm::CallBase &Call, llvm::ArrayRef<Sum> Arguments);
  const llvm::BasicBlock *successorOf(const llvm::Instruction &Last,
                                      Frame &Values);
  // These two return nothing if the path ends.
  std::optional<Sum> call(const llvm::CallBase &Call, Frame &Values,
                          unsigned Depth);
  std::optional<Sum> runBody(const llvm::Function &F, Frame Values,
                             unsigned Depth);

  const summary::Program &Whole;
  unsigned StepsLeft;
  std::map<const llvm::Function *, Shape> Shapes;
  const llvm::DataLayout *Layout = nullptr;
  CallHandler OnCall;
  /// The choices of this path. The next one starts anew and changes the last.
  std::vector<bool> Choices;
  unsigned ChoicesMade = 0;

  Trace Path;
  std::map<Unknown, const llvm::Constant *> Globals;
  bool HasLooped = false;
};

} // namespace allocfn::infer

#endif
