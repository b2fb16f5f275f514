// Finds the shipped library that would describe a declined call, and decides
// whether to advise it.

#include "Config/Shipped.h"
#include "Recognizer/Rules.h"

#include "llvm/IR/Metadata.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace allocfn::detail {

/// Returns how many shipped targets switch on the library of \p E.
static size_t countTargets(const Entry &E) {
  return count_if(Shipped.Targets, [&](const Profile &File) {
    return is_contained(File.Use, E.Source);
  });
}

/// Returns true if \p M names its compilers, and none is named \p Library.
static bool isFromAnotherCompiler(const Module &M, StringRef Library) {
  const NamedMDNode *Compilers = M.getNamedMetadata("llvm.ident");
  return Compilers && none_of(Compilers->operands(), [&](const MDNode *Node) {
           return any_of(Node->operands(), [&](const MDOperand &Operand) {
             const auto *Name = dyn_cast_or_null<MDString>(Operand);
             return Name && Name->getString().contains_insensitive(Library);
           });
         });
}

/// Returns true if \p E is one language's way to declare a function of the C
/// library, and the callee was declared in another language.
static bool isForAnotherLanguage(const Entry &E, const ResolvedCall &Site) {
  const Module *M = Site.Callee ? Site.Callee->getParent() : nullptr;
  return M && countTargets(E) == 0 && E.Hosted.value_or(true) &&
         isHostedSymbol(Site.Symbol) && isFromAnotherCompiler(*M, E.Source);
}

const Entry *Rules::findDormant(const ResolvedCall &Site) const {
  // Of several libraries, the one that most targets use is the likeliest.
  auto Find = [&](const ResolvedCall &As) {
    const Entry *Best = nullptr;
    findShippedEntry(As.Symbol, [&](const Entry &E) {
      if (isSuggested(E) && Table.applies(E) && fits(E, As) &&
          !isForAnotherLanguage(E, As) &&
          (!Best || countTargets(E) > countTargets(*Best)))
        Best = &E;
      return false;
    });
    return Best;
  };
  const Entry *Own = Find(Site);
  TokenForm Form = splitTokenForm(Site.Symbol);
  if (Own || Form.Token == TokenPlace::None)
    return Own;
  ResolvedCall Original = Site;
  Original.Symbol = Form.Original;
  Original.Token = Form.Token;
  return Find(Original);
}

bool Rules::isForOtherSystems(const Entry &E) const {
  // A library that more targets use, such as posix or bsd, is ported widely.
  constexpr size_t MostTargetsOfOneSystem = 3;
  size_t Targets = countTargets(E);
  return Targets > 0 && Targets <= MostTargetsOfOneSystem &&
         any_of(Shipped.Targets, [&](const Profile &File) {
           return !File.Applies.isAlways() && InUse.fits(File.Applies);
         });
}

} // namespace allocfn::detail
