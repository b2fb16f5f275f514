#include "allocfn/Analysis.h"

#include "Support/Advice.h"
#include "Support/Demangle.h"
#include "Support/Source.h"
#include "Support/Text.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace allocfn {

using namespace detail;

static std::string readableCallee(const CallBase &Call,
                                  const std::optional<HeapCall> &Heap) {
  if (const GlobalValue *Callee = calleeOf(Call))
    return readableName(Callee->getName());
  if (Heap && Heap->isHook())
    return "indirect call through " + readableSlot(Heap->symbol());
  return "indirect call";
}

/// Returns \p Message with the callee that it quotes demangled.
static std::string readableMessage(const CallBase &Call, std::string Message) {
  if (const GlobalValue *Callee = calleeOf(Call)) {
    std::string Quoted = inQuotes(Callee->getName());
    if (size_t At = Message.find(Quoted); At != std::string::npos)
      Message.replace(At, Quoted.size(),
                      "'" + readableName(Callee->getName()) + "'");
  }
  return Message;
}

static void printFacts(raw_ostream &Out, const HeapCall &Heap) {
  Out << toString(Heap.kind());
  if (std::optional<uint64_t> Size = Heap.constantSize())
    Out << ", " << *Size << (*Size == 1 ? " byte" : " bytes");
  else if (std::optional<uint64_t> Least = Heap.constantMinSize())
    Out << ", at least " << *Least << (*Least == 1 ? " byte" : " bytes");
  if (std::optional<uint64_t> Alignment = Heap.constantAlignment())
    Out << ", aligned to " << *Alignment;
  if (Heap.contents() == Contents::Zeroed)
    Out << ", zeroed";
  if (!Heap.family().empty())
    Out << ", family " << printable(Heap.family());
}

void printCall(raw_ostream &Out, const Recognizer &R, const CallBase &Call,
               StringRef Message) {
  std::optional<HeapCall> Heap = R.identify(Call);
  std::string Location = locationOf(Call);
  Out << printable(Location.empty() ? Call.getModule()->getModuleIdentifier()
                                    : Location)
      << ": in " << readableName(Call.getFunction()->getName()) << ": "
      << readableCallee(Call, Heap) << ": ";
  if (Heap) {
    printFacts(Out, *Heap);
    if (R.isHeapFunction(*Call.getFunction()))
      Out << "; inside an allocator";
  }
  Explanation Why = R.explain(Call);
  if (Why.verdict() != Verdict::Recognized)
    Out << (Heap ? "; not matched [" : "declined [") << toString(Why.verdict())
        << "]: "
        << readableMessage(Call,
                           Message.empty() ? Why.message() : Message.str());
  Out << "\n";
}

PreservedAnalyses PrinterPass::run(Module &M, ModuleAnalysisManager &AM) {
  const Recognizer &R = AM.getResult<RecognizerAnalysis>(M);
  for (const Function &F : M)
    for (const Instruction &I : instructions(F))
      if (const auto *Call = dyn_cast<CallBase>(&I))
        if (Explanation Why = R.explain(*Call); isOfInterest(Why))
          printCall(Out, R, *Call, withRemedy(Why, *Call, "use="));
  return PreservedAnalyses::all();
}

} // namespace allocfn
