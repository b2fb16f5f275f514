// Chooses the entries to export, and keeps each name to one meaning.

#include "allocfn/Export.h"

#include "Export/Formats.h"
#include "Support/Compat.h"
#include "Support/Demangle.h"

#include "llvm/IR/DataLayout.h"

using namespace llvm;

namespace allocfn {

using detail::Rendered;

static std::vector<HeapFunction> addedEntries(const Recognizer &R,
                                              const Triple &Target) {
  Recognizer Plain(Target, DataLayout(""));
  StringSet<> Implied;
  for (const HeapFunction &F : Plain.allEntries())
    Implied.insert(F.source());
  std::vector<HeapFunction> Added = R.allEntries();
  erase_if(Added,
           [&](const HeapFunction &F) { return Implied.contains(F.source()); });
  return Added;
}

Exported exportEntries(const Config &C, const Triple &Target,
                       ExportFormat Format) {
  Recognizer R(Target, DataLayout(""), C);
  detail::Ownership Model(R);
  bool ForCppcheck = Format == ExportFormat::Cppcheck;
  auto Render =
      ForCppcheck ? detail::renderForCppcheck : detail::renderForCodeQL;
  Exported Result;
  auto LeaveOut = [&](const HeapFunction &F, const Twine &Why) {
    std::string Name = F.isHook() ? detail::readableSlot(F.symbol())
                                  : detail::readableName(F.symbol());
    Result.LeftOut.push_back((Name + ": " + Why).str());
  };

  // Overloads, and statics of several files, have one name in the source.
  std::map<std::string, std::vector<std::pair<HeapFunction, Rendered>>> ByName;
  for (const HeapFunction &F : addedEntries(R, Target)) {
    if (auto Source = detail::SourceFunction::of(F))
      ByName[Source->qualifiedName()].emplace_back(F, Render(*Source, Model));
    else
      LeaveOut(F, llvm::toString(Source.takeError()));
  }

  detail::Sections All;
  for (const auto &Named : ByName) {
    const Rendered &First = Named.second.front().second;
    bool Agree = all_of(Named.second, [&](const auto &Other) {
      return Other.second.Lines == First.Lines;
    });
    for (const auto &[F, Said] : Named.second) {
      if (Said.Lines.empty())
        LeaveOut(F, Said.Loss);
      else if (!Agree)
        LeaveOut(F, "another function of that name has other facts");
      else if (!Said.Loss.empty())
        LeaveOut(F, "only " + Said.Loss + ", for which the format has no form");
    }
    if (Agree)
      for (const auto &[Section, Line] : First.Lines)
        All[Section] += Line;
  }
  Result.Text =
      ForCppcheck ? detail::cppcheckFile(All) : detail::codeQLFile(All);
  return Result;
}

} // namespace allocfn
