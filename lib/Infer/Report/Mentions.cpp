#include "Infer/Report/Mentions.h"

#include "Infer/Summary/Hooks.h"
#include "Support/Demangle.h"
#include "Support/Source.h"
#include "Support/Text.h"

#include "llvm/IR/DebugInfoMetadata.h"

namespace allocfn::infer {

std::pair<StringRef, unsigned> sourceLineOf(const Function &F) {
  if (const DISubprogram *Source = F.getSubprogram();
      Source && Source->getLine() != 0)
    return {Source->getFilename(), Source->getLine()};
  return {F.getParent()->getSourceFileName(), 0};
}

std::string positionOf(const Function &F) {
  auto [File, Line] = sourceLineOf(F);
  return detail::printable(File) + (Line ? ":" + utostr(Line) : "");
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

static std::string spell(const std::optional<detail::Slot> &Slot) {
  return Slot ? Slot->spell().str().str() : "";
}

std::string symbolOf(const Definition &D) {
  return D.StandsFor ? spell(D.StandsFor->Slot) : D.F->getName().str();
}

std::string symbolOf(const CallBase &Call) {
  const GlobalValue *Callee = detail::calleeOf(Call);
  return Callee ? Callee->getName().str()
                : spell(slotIn(detail::slotsOfCallee(Call)));
}

std::string mentionCallee(const CallBase &Call) {
  if (const GlobalValue *Callee = detail::calleeOf(Call))
    return mention(Callee->getName());
  if (Call.isInlineAsm())
    return "inline assembly";
  std::string Slot = symbolOf(Call);
  return "a call through " + (Slot.empty() ? "a pointer" : mention(Slot));
}

std::string counted(size_t Count, StringRef Noun) {
  return utostr(Count) + " " + Noun.str() + (Count == 1 ? "" : "s");
}

} // namespace allocfn::infer
