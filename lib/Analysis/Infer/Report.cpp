#include "Analysis/Infer/Report.h"

#include "Analysis/Infer/EntryText.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"

#include <map>

using namespace llvm;

namespace allocfn::infer {

using detail::makeError;
using detail::printable;
using Namesakes = SmallVector<const Definition *, 1>;

static bool isStatic(const Definition *D) { return D->F->hasLocalLinkage(); }

/// The optimizer changes the convention of the statics whose parameters it may
/// also drop, split or reorder.
static bool isRewritten(const Definition *D) {
  CallingConv::ID Convention = D->F->getCallingConv();
  return isStatic(D) &&
         (Convention == CallingConv::Fast || Convention == CallingConv::Cold);
}

static std::string whereIs(const Definition &D) {
  if (const DISubprogram *Source = D.F->getSubprogram())
    return printable(Source->getFilename()) + ":" + utostr(Source->getLine());
  return printable(D.F->getParent()->getSourceFileName());
}

static bool agree(const Namesakes &All) {
  auto Facts = [](const Definition *D) -> std::string {
    if (!D->Is)
      return "no wrapper";
    Expected<std::string> Text = entryText(*D, *D->Is, Naming::Position);
    return Text ? *Text : llvm::toString(Text.takeError());
  };
  return all_of(drop_begin(All), [&](const Definition *D) {
    return Facts(D) == Facts(All.front());
  });
}

static std::string commentOut(StringRef Entry) {
  std::string Text = "  # Left off: the optimizer has changed its calling "
                     "convention, and so perhaps its parameters.\n";
  for (StringRef Line : split(Entry.rtrim(), '\n'))
    Text += "  # " + Line.drop_front(2).str() + "\n";
  return Text;
}

/// Returns the text for definitions that agree.
static Expected<std::string> describe(const Namesakes &All) {
  const auto *Unchanged = find_if_not(All, isRewritten);
  const Definition &D = Unchanged == All.end() ? *All.front() : **Unchanged;
  if (!D.Is)
    return "";
  Expected<std::string> Entry = entryText(D, *D.Is, Naming::Source);
  if (!Entry)
    return Entry.takeError();
  if (any_of(All, isStatic))
    *Entry += "    local: true\n";
  // The loader has the last word on limits and on keys that contradict.
  if (Error Faults = Config().addText("format: 1\nfunctions:\n" + *Entry, ""))
    return makeError("a profile cannot hold it: " +
                     StringRef(llvm::toString(std::move(Faults)))
                         .split("error: ")
                         .second.split('\n')
                         .first);
  return "\n  # " + whereIs(D) + ": wraps " +
         printable(join(D.Is->Wraps, ", ")) + "\n" +
         (isRewritten(&D) ? commentOut(*Entry) : *Entry);
}

InferredProfile report(const Program &Whole) {
  std::map<StringRef, Namesakes> ByName;
  for (const Definition &D : Whole.definitions())
    ByName[D.F->getName()].push_back(&D);

  InferredProfile Result;
  std::string Entries;
  for (auto &[Symbol, All] : ByName) {
    if (none_of(All, [](const Definition *D) { return D->Is.has_value(); }) ||
        any_of(All, [](const Definition *D) { return D->IsKnown; }))
      continue;
    auto Warn = [&, Name = Symbol](const Twine &Message) {
      Result.Warnings.push_back((detail::inQuotes(Name) + Message).str());
    };
    // `local: true` speaks for every function of that name, anywhere.
    bool Opaque = Whole.isOpaqueSymbol(Symbol);
    if (Opaque || !agree(All)) {
      std::string Places;
      for (const Definition *D : All)
        Places += (Places.empty() ? "" : ", ") + whereIs(*D);
      if (Opaque)
        Places += ", and one without a body to rely on";
      erase_if(All, isStatic);
      bool Saved = !All.empty() && All.front()->Is && agree(All);
      Warn(Twine(Saved ? ": the static ones are" : " is") +
           " left out, as the functions of that name disagree (" + Places +
           ")");
      if (!Saved)
        continue;
    }
    if (Expected<std::string> Text = describe(All))
      Entries += *Text;
    else
      Warn(" is left out: " + llvm::toString(Text.takeError()));
  }

  bool AnyActive = StringRef(Entries).contains("\n  - ");
  Result.Text =
      "# Wrappers that allocfn has inferred. Review them before use.\n"
      "format: 1\nfunctions:";
  Result.Text += (AnyActive ? "" : " []") + (Entries.empty() ? "\n" : Entries);
  return Result;
}

} // namespace allocfn::infer
