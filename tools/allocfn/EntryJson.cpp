#include "EntryJson.h"

#include "Output.h"
#include "Recognizer/EntryView.h"
#include "Table/FactSpeller.h"

using namespace llvm;

namespace allocfn::tool {

constexpr StringRef NotInJson[] = {"variant",       "releases-variants",
                                   "implied-align", "emit",
                                   "freed-by",      "free-operands"};

static json::Value jsonNames(detail::Names List) {
  json::Array Array;
  for (StringRef Name : List)
    Array.push_back(jsonText(Name));
  return Array;
}

static json::Value jsonFact(const detail::SpelledFact &Fact) {
  if (const auto *Flag = std::get_if<bool>(&Fact.Value))
    return *Flag;
  if (const auto *List = std::get_if<detail::Names>(&Fact.Value))
    return jsonNames(*List);
  if (const auto *Name = std::get_if<StringRef>(&Fact.Value))
    return jsonText(*Name);
  const auto *Text = std::get_if<std::string>(&Fact.Value);
  return Text && Fact.FitsKind ? jsonText(*Text) : nullptr;
}

static json::Value jsonWhen(const detail::When &Applies) {
  if (Applies.isAlways())
    return nullptr;
  return json::Object{{"arch", jsonNames(Applies.Arch)},
                      {"vendor", jsonNames(Applies.Vendor)},
                      {"os", jsonNames(Applies.OS)},
                      {"env", jsonNames(Applies.Env)},
                      {"size_t", json::Array(Applies.SizeBits)}};
}

EntryJson::EntryJson(const HeapFunction &Function) {
  detail::EntryView E(Function);
  Fields = {{"source", jsonText(E->Source)},
            {"declare", textOrNull(E->Declaration)},
            {"symbols", jsonNames(E->Symbols)},
            {"symbol-patterns", jsonNames(E->Patterns)},
            {"when", jsonWhen(E->Applies)},
            {"like", textOrNull(E->Like)},
            {"families", jsonNames(E->Families)}};
  for (const detail::SpelledFact &Fact : spellFacts(*E))
    if (!is_contained(NotInJson, Fact.Key))
      Fields.emplace_back(Fact.Key, jsonFact(Fact));
  set("family", textOrNull(Function.family()));
  set("hosted", Function.isHosted());
  set("assumed", textOrNull(Function.assumption()));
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
    if (!is_contained(First, Key))
      Json.attribute(Key, Value);
}

} // namespace allocfn::tool
