#include "CallJson.h"

#include "Analysis/CallLine.h"
#include "Output.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace allocfn::tool {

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

void printCallJson(raw_ostream &Out, const CallBase &Call,
                   const Explanation &Why,
                   const std::optional<HeapCall> &Heap) {
  json::OStream Json(Out);
  Json.object([&] {
    const GlobalValue *Callee = detail::calleeOf(Call);
    Json.attribute("file", jsonText(Call.getModule()->getModuleIdentifier()));
    Json.attribute("function", jsonText(Call.getFunction()->getName()));
    Json.attribute("callee", Callee ? jsonText(Callee->getName()) : nullptr);
    Json.attribute("location", textOrNull(detail::locationOf(Call)));
    Json.attribute("verdict", toString(Why.verdict()));
    Json.attribute("message", detail::withRemedy(Why, UseOption));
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
