#include "Infer/Mentions.h"

#include "Infer/Summary/SlotIndex.h"
#include "Support/Demangle.h"
#include "Support/Source.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace allocfn::infer {

std::string positionOf(const Function &F) {
  if (const DISubprogram *Source = F.getSubprogram();
      Source && Source->getLine() != 0)
    return detail::printable(Source->getFilename()) + ":" +
           utostr(Source->getLine());
  return detail::printable(F.getParent()->getSourceFileName());
}

std::string positionOf(const Instruction &I) {
  const DILocation *At = I.getDebugLoc();
  if (!At || At->getLine() == 0)
    return positionOf(*I.getFunction());
  return detail::printable(At->getFilename()) + ":" + utostr(At->getLine());
}

std::string mention(StringRef Symbol) {
  return "'" + detail::readableSlot(Symbol) + "'";
}

std::string mention(const Argument &Parameter) {
  return "its parameter " + (Parameter.hasName()
                                 ? detail::inQuotes(Parameter.getName())
                                 : "arg" + utostr(Parameter.getArgNo()));
}

std::string slotOf(const CallBase &Call) {
  return summary::SlotNames(detail::slotsOfCallee(Call)).mostSpecific();
}

std::string mentionCallee(const CallBase &Call) {
  if (const GlobalValue *Callee = detail::calleeOf(Call))
    return mention(Callee->getName());
  if (Call.isInlineAsm())
    return "inline assembly";
  std::string Slot = slotOf(Call);
  return "a call through " + (Slot.empty() ? "a pointer" : mention(Slot));
}

std::string counted(size_t Count, StringRef Noun) {
  return utostr(Count) + " " + Noun.str() + (Count == 1 ? "" : "s");
}

} // namespace allocfn::infer
