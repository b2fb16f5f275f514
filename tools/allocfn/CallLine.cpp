#include "CallLine.h"

#include "Output.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace allocfn::tool {

using detail::printable;

static std::string locationOf(const CallBase &Call) {
  const DILocation *At = Call.getDebugLoc().get();
  if (!At)
    return "";
  return (At->getFilename() + ":" + Twine(At->getLine()) + ":" +
          Twine(At->getColumn()))
      .str();
}

static const GlobalValue *calleeOf(const CallBase &Call) {
  return dyn_cast<GlobalValue>(Call.getCalledOperand()->stripPointerCasts());
}

static std::string messageOf(const Explanation &Why) {
  StringRef Library = Why.suggestedLibrary();
  return Why.message() + (Library.empty() ? "" : "; add --use ") +
         Library.str();
}

void CallLine::printText(raw_ostream &Out) const {
  std::string Location = locationOf(Call);
  const GlobalValue *Callee = calleeOf(Call);
  Out << printable(Location.empty() ? Call.getModule()->getModuleIdentifier()
                                    : Location)
      << ": in " << printable(Call.getFunction()->getName()) << ": "
      << (Callee ? printable(Callee->getName()) : "indirect call") << ": ";
  if (Heap) {
    Out << toString(Heap->kind());
    if (std::optional<uint64_t> Size = Heap->constantSize())
      Out << ", " << *Size << (*Size == 1 ? " byte" : " bytes");
    if (std::optional<uint64_t> Alignment = Heap->constantAlignment())
      Out << ", aligned to " << *Alignment;
    if (Heap->contents() == Contents::Zeroed)
      Out << ", zeroed";
    if (!Heap->family().empty())
      Out << ", family " << printable(Heap->family());
    if (Why.verdict() != Verdict::Recognized)
      Out << "; not matched";
  } else {
    Out << "declined";
  }
  if (Why.verdict() != Verdict::Recognized)
    Out << " [" << toString(Why.verdict()) << "]: " << messageOf(Why);
  Out << "\n";
}

static json::Value textOrNull(StringRef Text) {
  return Text.empty() ? nullptr : jsonText(Text);
}

static json::Value numberOrNull(std::optional<uint64_t> Number) {
  return Number ? json::Value(*Number) : nullptr;
}

static json::Value spellResult(std::optional<Place> At) {
  if (!At)
    return nullptr;
  if (At->Where == Place::In::Return)
    return "return";
  return (At->Where == Place::In::ReturnField ? "return." : "arg") +
         utostr(At->Index);
}

static json::Value spellReleased(std::optional<Place> At) {
  if (!At)
    return nullptr;
  std::string Argument = "arg" + utostr(At->Index);
  return At->Where == Place::In::Pointee ? "deref(" + Argument + ")" : Argument;
}

void CallLine::printJson(raw_ostream &Out) const {
  json::OStream Json(Out);
  Json.object([&] {
    const GlobalValue *Callee = calleeOf(Call);
    Json.attribute("file", jsonText(Call.getModule()->getModuleIdentifier()));
    Json.attribute("function", jsonText(Call.getFunction()->getName()));
    Json.attribute("callee", Callee ? jsonText(Callee->getName()) : nullptr);
    Json.attribute("location", textOrNull(locationOf(Call)));
    Json.attribute("verdict", toString(Why.verdict()));
    Json.attribute("message", messageOf(Why));
    if (!Heap)
      return;
    Json.attribute("kind", toString(Heap->kind()));
    Json.attribute("family", textOrNull(Heap->family()));
    Json.attribute("source", jsonText(Heap->source()));
    Json.attribute("size", numberOrNull(Heap->constantSize()));
    Json.attribute("align", numberOrNull(Heap->constantAlignment()));
    Json.attribute(
        "contents",
        textOrNull(Heap->resultPlace() ? toString(Heap->contents()) : ""));
    Json.attribute("result", spellResult(Heap->resultPlace()));
    Json.attribute("releases", spellReleased(Heap->releasedPlace()));
    Json.attribute("on-failure", toString(Heap->onFailure()));
    Json.attribute("lifetime", toString(Heap->lifetime()));
  });
  Out << "\n";
}

} // namespace allocfn::tool
