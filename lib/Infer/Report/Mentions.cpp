#include "Infer/Report/Mentions.h"

#include "Infer/IR/DebugInfo.h"
#include "Infer/IR/Slots.h"
#include "Infer/Report/SourceTypes.h"
#include "Infer/Summary/Hooks.h"
#include "Support/Demangle.h"
#include "Support/Source.h"
#include "Support/Text.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Support/Path.h"

namespace allocfn::infer {

std::pair<StringRef, unsigned> sourceLineOf(const Function &F) {
  if (const DISubprogram *Source = F.getSubprogram();
      Source && Source->getLine() != 0)
    return {Source->getFilename(), Source->getLine()};
  return {F.getParent()->getSourceFileName(), 0};
}

/// One header has as many paths as ways to include it. An absolute path stays,
/// since a compiler's own often go back over a symbolic link.
static std::string spellPosition(StringRef File, unsigned Line) {
  SmallString<128> Path(File);
  sys::path::remove_dots(Path, /*remove_dot_dot=*/sys::path::is_relative(Path));
  return detail::printable(Path) + (Line ? ":" + utostr(Line) : "");
}

std::string positionOf(const Function &F) {
  auto [File, Line] = sourceLineOf(F);
  return spellPosition(File, Line);
}

std::string positionOf(const Instruction &I) {
  const DILocation *At = I.getDebugLoc();
  if (!At || At->getLine() == 0)
    return positionOf(*I.getFunction());
  return spellPosition(At->getFilename(), At->getLine());
}

std::string mention(StringRef Symbol) {
  return "'" + detail::readableSlot(Symbol) + "'";
}

std::string mention(const Argument &Parameter) {
  unsigned Number = Parameter.getArgNo();
  StringRef Name = sourceParametersOf(*Parameter.getParent())[Number].Name;
  if (Name.empty())
    Name = Parameter.getName();
  return "its parameter " +
         (Name.empty() ? "arg" + utostr(Number) : detail::inQuotes(Name));
}

static std::string spell(const std::optional<detail::Slot> &Slot) {
  return Slot ? Slot->spell().str().str() : "";
}

std::string symbolOf(const Definition &D) {
  return D.StandsFor ? spell(D.StandsFor->Slot) : D.F->getName().str();
}

std::string symbolOf(const CallBase &Call) {
  const GlobalValue *Callee = detail::calleeOf(Call);
  return Callee ? Callee->getName().str() : spell(slotIn(slotsOfCallee(Call)));
}

std::string mentionCallee(const CallBase &Call) {
  if (const GlobalValue *Callee = detail::calleeOf(Call))
    return mention(Callee->getName());
  if (Call.isInlineAsm())
    return "inline assembly";
  std::string Slot = symbolOf(Call);
  return "a call through " + (Slot.empty() ? "a pointer" : mention(Slot));
}

std::string mentionField(const Instruction &At) {
  StringRef Name = fieldNameOf(At);
  return Name.empty() ? "" : " (the field " + detail::inQuotes(Name) + ")";
}

std::string counted(size_t Count, StringRef Noun) {
  return utostr(Count) + " " + Noun.str() + (Count == 1 ? "" : "s");
}

} // namespace allocfn::infer
