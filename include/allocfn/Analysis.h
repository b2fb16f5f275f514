// The recognizer as an analysis of the new pass manager, and its printer.

#ifndef ALLOCFN_ANALYSIS_H
#define ALLOCFN_ANALYSIS_H

#include "allocfn/Pass.h"
#include "allocfn/Recognizer.h"

#include "llvm/IR/PassManager.h"

namespace allocfn {

/// Hands a Recognizer to module passes and to function passes. Register it with
/// the manager of each kind of pass that asks for it:
///
///   FAM.registerPass([&] { return allocfn::RecognizerAnalysis(C); });
///   const allocfn::Recognizer &R = FAM.getResult<RecognizerAnalysis>(F);
///
/// A manager keeps only the first registration. In a plugin, which shares its
/// managers with other plugins, use RecognizerAnalysisFor.
class RecognizerAnalysis : public llvm::AnalysisInfoMixin<RecognizerAnalysis> {
public:
  /// No pass need preserve this: it is made anew only if the module's triple or
  /// data layout has changed.
  class Result : public Recognizer {
  public:
    bool invalidate(llvm::Module &M, const llvm::PreservedAnalyses &,
                    llvm::ModuleAnalysisManager::Invalidator &) const;
    bool invalidate(llvm::Function &F, const llvm::PreservedAnalyses &,
                    llvm::FunctionAnalysisManager::Invalidator &) const;

  private:
    friend RecognizerAnalysis;
    struct Target;

    Result(const llvm::Module &M, const Config &C);
    bool serves(const llvm::Module &M) const;

    std::shared_ptr<const Target> MadeFor;
  };

  explicit RecognizerAnalysis(Config C = Config()) : Settings(std::move(C)) {}

  Result run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  Result run(llvm::Function &F, llvm::FunctionAnalysisManager &);

private:
  friend llvm::AnalysisInfoMixin<RecognizerAnalysis>;
  static llvm::AnalysisKey Key;

  Result resultFor(const llvm::Module &M);

  Config Settings;
  /// Shared by all the functions of a target.
  std::optional<Result> Latest;
};

/// RecognizerAnalysis under a key of the client's own, so that each plugin in
/// one compiler keeps its Config. \p Tag is any type that no other plugin has,
/// such as the client's pass or a struct in an anonymous namespace.
template <typename Tag>
class RecognizerAnalysisFor
    : public llvm::AnalysisInfoMixin<RecognizerAnalysisFor<Tag>> {
public:
  using Result = RecognizerAnalysis::Result;

  explicit RecognizerAnalysisFor(Config C = Config()) : Inner(std::move(C)) {}

  Result run(llvm::Module &M, llvm::ModuleAnalysisManager &AM) {
    return Inner.run(M, AM);
  }
  Result run(llvm::Function &F, llvm::FunctionAnalysisManager &AM) {
    return Inner.run(F, AM);
  }

private:
  friend llvm::AnalysisInfoMixin<RecognizerAnalysisFor>;
  static inline llvm::AnalysisKey Key;

  RecognizerAnalysis Inner;
};

/// Prints the line that `print<allocfn>` and `allocfn scan` give for \p Call,
/// which must be in a module. Its wording may change. If the call is not
/// matched, the line ends with \p Message, or else with the explanation's own.
void printCall(llvm::raw_ostream &Out, const Recognizer &R,
               const llvm::CallBase &Call, llvm::StringRef Message = "");

/// `print<allocfn>`: each heap call and near miss, with its verdict.
class PrinterPass : public detail::PassBase<PrinterPass> {
public:
  explicit PrinterPass(llvm::raw_ostream &Out) : Out(Out) {}

  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);

private:
  llvm::raw_ostream &Out;
};

} // namespace allocfn

#endif
