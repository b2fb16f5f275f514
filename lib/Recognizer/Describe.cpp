#include "allocfn/Describe.h"

#include "Recognizer/FindSlots.h"
#include "Recognizer/Rules.h"
#include "Table/FactSpeller.h"

using namespace llvm;

namespace allocfn {

static json::Value jsonText(StringRef Bytes) {
  return json::isUTF8(Bytes) ? Bytes.str() : json::fixUTF8(Bytes);
}

static json::Value textOrNull(StringRef Text) {
  return Text.empty() ? nullptr : jsonText(Text);
}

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
  if (const auto *List = std::get_if<std::vector<std::string>>(&Fact.Value))
    return json::Array(*List);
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

std::vector<EntryKey> describeEntry(const HeapFunction &Function) {
  detail::EntryView E(Function);
  detail::HeapFacts Facts = *E;
  // The symbol and the slot have a say in these.
  Facts.Hosted = Function.isHosted();
  Facts.Assumed = Function.assumption();
  std::vector<EntryKey> Keys = {{"declare", textOrNull(E->Declaration)},
                                {"symbols", jsonNames(E->Symbols)},
                                {"symbol-patterns", jsonNames(E->Patterns)},
                                {"when", jsonWhen(E->Applies)},
                                {"like", textOrNull(E->Like)}};
  for (const detail::SpelledFact &Fact : spellFacts(Facts))
    Keys.emplace_back(Fact.Key, jsonFact(Fact));
  return Keys;
}

std::string describePrototype(const Recognizer &R,
                              const HeapFunction &Function) {
  detail::EntryView E(Function);
  if (E->Declaration.empty())
    return "";
  return detail::Rules::of(R).abi().spell(E->Type, /*TypedPointers=*/false);
}

std::vector<std::string> describeSlots(const CallBase &Call) {
  std::vector<std::string> Spelled;
  for (const detail::Slot &Source : detail::slotsOfCallee(Call).Slots)
    Spelled.emplace_back(Source.spell().str());
  return Spelled;
}

} // namespace allocfn
