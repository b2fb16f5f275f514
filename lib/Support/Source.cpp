#include "Support/Source.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Function.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace allocfn::detail {

std::string locationOf(const CallBase &Call) {
  const DILocation *At = Call.getDebugLoc().get();
  if (!At)
    return "";
  return (At->getFilename() + ":" + Twine(At->getLine()) + ":" +
          Twine(At->getColumn()))
      .str();
}

std::string fullPathOf(const DIScope &Scope) {
  SmallString<128> Path;
  if (!sys::path::is_absolute(Scope.getFilename()))
    Path = Scope.getDirectory();
  sys::path::append(Path, Scope.getFilename());
  sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
  return Path.str().str();
}

std::string placeInHeader(const Function &F) {
  const DISubprogram *Source = F.getSubprogram();
  // Instances of a template for two files' own types may have one name.
  if (!Source || !Source->getUnit() || !Source->getTemplateParams().empty() ||
      !isa_and_nonnull<DIFile, DINamespace>(Source->getScope()))
    return "";
  if (fullPathOf(*Source) == fullPathOf(*Source->getUnit()))
    return "";
  return (fullPathOf(*Source) + ":" + Twine(Source->getLine()) + ":" +
          Source->getName())
      .str();
}

const GlobalValue *calleeOf(const CallBase &Call) {
  return dyn_cast<GlobalValue>(Call.getCalledOperand()->stripPointerCasts());
}

} // namespace allocfn::detail
