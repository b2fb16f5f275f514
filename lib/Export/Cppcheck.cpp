// A library file for `cppcheck --library`. A section is a family, and positions
// count from 1.

#include "Export/Formats.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace allocfn::detail {

/// Returns true if a caller may learn of a failure from an argument, and then
/// rightly drop the result.
static bool mayFailThroughArgument(const SourceFunction &F) {
  auto Touched = F.Facts.touches();
  return F.Facts.onFailure() != OnFailure::DoesNotReturn && Touched &&
         any_of(*Touched, [&](unsigned I) { return I > 0 || !F.HasThis; });
}

static StringRef whyNotForCppcheck(const SourceFunction &F,
                                   const Ownership &Model) {
  const HeapFunction &Facts = F.Facts;
  if (StringRef(F.Name).contains(','))
    return "a comma separates names in the format";
  if (Facts.kind() != Kind::Alloc)
    if (StringRef Why = Model.whyNoRelease(Facts); !Why.empty())
      return Why;
  if (!Facts.resultPlace())
    return "";
  for (StringRef Why : {Model.whyNoBlock(Facts), Model.whyNoLeak(Facts)})
    if (!Why.empty())
      return Why;
  if (mayFailThroughArgument(F))
    return "it may report a failure through a parameter that it touches";
  if (Facts.kind() == Kind::Realloc &&
      (Facts.onFailure() != OnFailure::ReturnsNull || alwaysReleases(Facts) ||
       !Facts.releasesFamily().empty()))
    return "the format's realloc has one family, and fails by returning null "
           "and keeping the block";
  return "";
}

/// Returns nothing if the format has no such size.
static std::string bufferSize(const SourceFunction &F) {
  auto Number = [&](unsigned Index) { return utostr(F.position(Index) + 1); };
  SmallVector<unsigned, 2> Factors = sizeFactors(F.Facts);
  if (Factors.size() == 1)
    return "malloc:" + Number(Factors[0]);
  if (Factors.size() == 2)
    return "calloc:" + Number(Factors[0]) + "," + Number(Factors[1]);
  SmallVector<Step, 4> Size = F.Facts.sizeFormula();
  if (Size.size() == 3 && Size[0].Operation == Step::Op::StrLen &&
      Size[1].Operation == Step::Op::Constant && Size[1].Value == 1 &&
      Size[2].Operation == Step::Op::Add)
    return "strdup:" + Number(Size[0].Value);
  return "";
}

Rendered renderForCppcheck(const SourceFunction &F, const Ownership &Model) {
  Rendered Result{{}, whyNotForCppcheck(F, Model)};
  if (!Result.Loss.empty())
    return Result;

  const HeapFunction &Facts = F.Facts;
  bool Allocates = Facts.resultPlace().has_value();
  StringRef Element = Allocates ? toString(Facts.kind()) : "dealloc";
  std::string Line;
  raw_string_ostream Out(Line);
  Out << "    <" << Element;
  if (Allocates) {
    bool Garbage = Facts.kind() == Kind::Alloc &&
                   Facts.contents() == Contents::Uninitialized;
    Out << " init=\"" << (Garbage ? "false" : "true") << '"';
    if (std::string Size = bufferSize(F); !Size.empty())
      Out << " buffer-size=\"" << Size << '"';
    else if (!Facts.sizeFormula().empty())
      Result.Loss = "its size";
  }
  if (std::optional<Place> Released = Facts.releasedPlace())
    Out << (Allocates ? " realloc-arg=\"" : " arg=\"")
        << F.position(Released->Index) + 1 << '"';
  Out << '>';
  printHTMLEscaped(F.qualifiedName(), Out);
  Out << "</" << Element << ">\n";
  Result.Lines.emplace_back(Model.merged(Facts.family()).str(), Out.str());
  return Result;
}

std::string cppcheckFile(const Sections &All) {
  std::string Text = "<?xml version=\"1.0\"?>\n<def format=\"2\">\n";
  for (const auto &[Family, Lines] : All) {
    Text += "  <memory>\n" + Lines;
    // Cppcheck merges the families that name the same free.
    if (Family == Ownership::LibcFamily)
      Text += "    <dealloc>free</dealloc>\n";
    Text += "  </memory>\n";
  }
  return Text + "</def>\n";
}

} // namespace allocfn::detail
