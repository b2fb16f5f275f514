#include "allocfn/Analysis.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace allocfn {

using Result = RecognizerAnalysis::Result;

AnalysisKey RecognizerAnalysis::Key;

struct Result::Target {
  std::decay_t<decltype(std::declval<Module>().getTargetTriple())> Triple;
  std::string Layout;
};

Result::Result(const Module &M, const Config &C)
    : Recognizer(M, C), MadeFor(std::make_shared<const Target>(Target{
                            M.getTargetTriple(), M.getDataLayoutStr()})) {}

bool Result::serves(const Module &M) const {
  return MadeFor->Triple == M.getTargetTriple() &&
         MadeFor->Layout == M.getDataLayoutStr();
}

bool Result::invalidate(Module &M, const PreservedAnalyses &,
                        ModuleAnalysisManager::Invalidator &) const {
  return !serves(M);
}

bool Result::invalidate(Function &F, const PreservedAnalyses &,
                        FunctionAnalysisManager::Invalidator &) const {
  return !serves(*F.getParent());
}

Result RecognizerAnalysis::resultFor(const Module &M) {
  if (!Latest || !Latest->serves(M))
    Latest = Result(M, Settings);
  return *Latest;
}

Result RecognizerAnalysis::run(Module &M, ModuleAnalysisManager &) {
  return resultFor(M);
}

Result RecognizerAnalysis::run(Function &F, FunctionAnalysisManager &) {
  return resultFor(*F.getParent());
}

} // namespace allocfn
