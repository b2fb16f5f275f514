#include "CallJson.h"

#include "EntryJson.h"
#include "Output.h"
#include "Support/Source.h"
#include "allocfn/Describe.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace allocfn::tool {

/// Of the callee's slots, gives the one with the entry, or the most specific.
static json::Value hookOf(const CallBase &Call,
                          const std::optional<HeapCall> &Heap) {
  if (Heap && Heap->isHook())
    return jsonText(Heap->symbol());
  std::vector<std::string> Slots = describeSlots(Call);
  return Slots.empty() ? nullptr : jsonText(Slots.front());
}

/// Tells apart the functions that have no name, as after `opt -passes=strip`.
static json::Value indexIfUnnamed(const Function &F) {
  if (F.hasName())
    return nullptr;
  return std::distance(F.getParent()->begin(), F.getIterator());
}

void printCallJson(raw_ostream &Out, const CallFinding &Found, size_t Index) {
  const CallBase &Call = Found.Call;
  const std::optional<HeapCall> &Heap = Found.Heap;
  printJsonLine(Out, [&](json::OStream &Json) {
    const GlobalValue *Callee = detail::calleeOf(Call);
    Json.attribute("file", jsonText(Call.getModule()->getModuleIdentifier()));
    Json.attribute("function", jsonText(Call.getFunction()->getName()));
    Json.attribute("function-index", indexIfUnnamed(*Call.getFunction()));
    Json.attribute("index", static_cast<int64_t>(Index));
    Json.attribute("in-allocator", Found.InAllocator);
    Json.attribute("callee", Callee ? jsonText(Callee->getName()) : nullptr);
    Json.attribute("hook", hookOf(Call, Heap));
    Json.attribute("location", textOrNull(detail::locationOf(Call)));
    Json.attribute("verdict", toString(Found.Outcome));
    Json.attribute("message", jsonText(Found.Message));
    if (!Heap)
      return;
    EntryJson Fields(*Heap);
    // A call's operands turn the formulas into numbers, and settle `zeroed-if`.
    Fields.evaluate("size", "size-formula", Heap->constantSize());
    if (Heap->resultPlace() && Fields.get("min-size") == nullptr)
      Fields.set("min-size", Fields.get("size-formula"));
    Fields.evaluate("min-size", "min-size-formula", Heap->constantMinSize());
    Fields.evaluate("align", "align-formula", Heap->constantAlignment());
    if (Heap->resultPlace())
      Fields.set("contents", toString(Heap->contents()));
    Fields.set("min-align", Heap->resultPlace()
                                ? json::Value(Heap->minAlignment())
                                : nullptr);
    Fields.set("may-be-elided", Heap->mayBeElided());
    Fields.set("symbol", textOrNull(Heap->symbol()));
    Fields.write(Json, {"kind", "family", "source", "size", "align", "contents",
                        "result", "releases", "on-failure", "lifetime"});
  });
}

} // namespace allocfn::tool
