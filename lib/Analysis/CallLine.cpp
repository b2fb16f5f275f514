#include "Analysis/CallLine.h"

#include "Support/Text.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace allocfn::detail {

bool isInlineFunction(const GlobalValue &Callee) {
  return Callee.hasLinkOnceODRLinkage();
}

std::string asOwnFunction(const Explanation &Why, const GlobalValue &Callee) {
  return inQuotes(Callee.getName()) +
         (Why.verdict() == Verdict::NotEnabled
              ? " has no entry in use"
              : " has another prototype than its entry") +
         ", and is defined by the program; allocfn infer may describe it";
}

std::string withRemedy(const Explanation &Why, const CallBase &Call,
                       StringRef UseOption) {
  if (Why.suggestedLibrary().empty())
    return Why.message();
  const GlobalValue *Callee = calleeOf(Call);
  if (Callee && !Callee->isDeclarationForLinker() && !isInlineFunction(*Callee))
    return asOwnFunction(Why, *Callee);
  return (Why.message() + "; add " + UseOption + Why.suggestedLibrary()).str();
}

bool isAllocator(const Function &F, const Recognizer &R) {
  return R.identifyFunction(F) ||
         R.explainFunction(F).verdict() == Verdict::Conditional;
}

static std::string readableCallee(const CallFinding &Found) {
  if (const GlobalValue *Callee = calleeOf(Found.Call))
    return readableName(Callee->getName());
  if (Found.Heap && Found.Heap->isHook())
    return "indirect call through " + readableSlot(Found.Heap->symbol());
  return "indirect call";
}

/// Returns the message with the callee that it quotes demangled.
static std::string readableMessage(const CallFinding &Found) {
  std::string Message = Found.Message;
  if (const GlobalValue *Callee = calleeOf(Found.Call)) {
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

void printCallLine(raw_ostream &Out, const CallFinding &Found) {
  const CallBase &Call = Found.Call;
  std::string Location = locationOf(Call);
  Out << printable(Location.empty() ? Call.getModule()->getModuleIdentifier()
                                    : Location)
      << ": in " << readableName(Call.getFunction()->getName()) << ": "
      << readableCallee(Found) << ": ";
  if (Found.Heap) {
    printFacts(Out, *Found.Heap);
    if (Found.InAllocator)
      Out << "; inside an allocator";
  }
  if (Found.Outcome != Verdict::Recognized)
    Out << (Found.Heap ? "; not matched [" : "declined [")
        << toString(Found.Outcome) << "]: " << readableMessage(Found);
  Out << "\n";
}

} // namespace allocfn::detail
