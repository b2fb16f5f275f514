#include "EntryJson.h"

#include "Output.h"
#include "allocfn/Describe.h"

using namespace llvm;

namespace allocfn::tool {

/// `never-releases` and `min-align` give what the first three come to. The
/// others only steer emitFree.
constexpr StringRef NotInJson[] = {"variant",       "releases-variants",
                                   "implied-align", "emit",
                                   "freed-by",      "free-operands"};

EntryJson::EntryJson(const HeapFunction &Function) {
  Fields.emplace_back("source", jsonText(Function.source()));
  for (auto &[Key, Value] : describeEntry(Function)) {
    // The whole list of families stands before the facts, the first of which is
    // the kind.
    if (Key == "kind")
      Fields.emplace_back("families", nullptr);
    Fields.emplace_back(Key, std::move(Value));
  }
  set("families", get("family"));
  set("family", textOrNull(Function.family()));
}

const json::Value &EntryJson::get(StringRef Key) const {
  return find_if(Fields, [&](const auto &Field) { return Field.first == Key; })
      ->second;
}

void EntryJson::set(StringRef Key, json::Value Value) {
  auto Found =
      find_if(Fields, [&](const auto &Field) { return Field.first == Key; });
  if (Found == Fields.end())
    Fields.emplace_back(Key, std::move(Value));
  else
    Found->second = std::move(Value);
}

void EntryJson::evaluate(StringRef Key, StringRef FormulaKey,
                         std::optional<uint64_t> Number) {
  set(FormulaKey, get(Key));
  set(Key, Number ? json::Value(*Number) : nullptr);
}

void EntryJson::write(json::OStream &Json, ArrayRef<StringRef> First) const {
  for (StringRef Key : First)
    Json.attribute(Key, get(Key));
  for (const auto &[Key, Value] : Fields)
    if (!is_contained(First, Key) && !is_contained(NotInJson, Key))
      Json.attribute(Key, Value);
}

} // namespace allocfn::tool
