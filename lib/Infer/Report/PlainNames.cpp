#include "Infer/Report/PlainNames.h"

#include "Support/Compat.h"
#include "Support/Demangle.h"
#include "Support/Text.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"

namespace allocfn::infer {

StringRef withoutParameters(StringRef Readable) {
  size_t Depth = 0;
  for (size_t I = Readable.size(); I-- > 0;) {
    if (Readable[I] == '(' && Depth == 1)
      return Readable.take_front(I);
    if (Readable[I] == ')')
      ++Depth;
    else if (Readable[I] == '(' && Depth > 0)
      --Depth;
  }
  return Readable;
}

/// \p Name has neither parameters nor template arguments.
static StringRef withoutResult(StringRef Name) {
  size_t Depth = 0, Start = 0;
  for (size_t I = 0; I < Name.size(); ++I) {
    Depth += (Name[I] == '(') - (Name[I] == ')');
    if (Depth != 0 || Name[I] != ' ')
      continue;
    if (compat::endsWith(Name.take_front(I), "operator"))
      break;
    Start = I + 1;
  }
  return Name.drop_front(Start);
}

std::string plainNameOf(StringRef Symbol) {
  std::string Name = detail::readableName(Symbol);
  if (Name == detail::printable(Symbol))
    return Name;
  Name = detail::withoutTemplateArguments(withoutParameters(Name));
  for (size_t Tag = Name.find("[abi:"); Tag != std::string::npos;
       Tag = Name.find("[abi:"))
    Name.erase(Tag, StringRef(Name).substr(Tag).split(']').first.size() + 1);
  return withoutResult(Name).str();
}

/// Debug information also has the names that are too large to demangle.
static const DISubprogram *sourceOfMangled(const Function &F) {
  const DISubprogram *Source = F.getSubprogram();
  // With line tables alone, it has no scopes.
  return Source && Source->getUnit() &&
                 Source->getUnit()->getEmissionKind() ==
                     DICompileUnit::FullDebug &&
                 Source->getLinkageName() == F.getName() &&
                 !Source->getName().empty()
             ? Source
             : nullptr;
}

std::string plainNameOf(const Function &F) {
  const DISubprogram *Source = sourceOfMangled(F);
  return Source ? plainNameOf(*Source) : plainNameOf(F.getName());
}

bool isInstance(const Function &F) {
  auto HasArguments = [](StringRef Name) {
    return detail::withoutTemplateArguments(Name) != Name;
  };
  if (const DISubprogram *Source = sourceOfMangled(F))
    return any_of(scopesOf(*Source), [&](const DIScope *Part) {
      return HasArguments(Part->getName());
    });
  std::string Name = detail::readableName(F.getName());
  // Only templates make a name too large to demangle.
  return HasArguments(withoutParameters(Name)) ||
         compat::startsWith(Name, "...::");
}

bool isDeletingDestructor(const Function &F) {
  return compat::endsWith(F.getName(), "D0Ev") &&
         StringRef(plainNameOf(F)).contains('~');
}

bool isInReservedNamespace(StringRef Symbol) {
  if (compat::startsWith(Symbol, "?"))
    return compat::startsWith(plainNameOf(Symbol), "std::");
  return detail::isMangledInReservedNamespace(Symbol);
}

static bool isFromLibraryHeader(const GlobalValue &Global) {
  return Global.isDiscardableIfUnused() &&
         isInReservedNamespace(Global.getName());
}

static bool isUsedByProgram(const Function &F) {
  SmallSetVector<const User *, 8> Users(F.user_begin(), F.user_end());
  for (size_t I = 0; I < Users.size(); ++I) {
    const auto *Inside = dyn_cast<Instruction>(Users[I]);
    const GlobalValue *Owner =
        Inside ? Inside->getFunction() : dyn_cast<GlobalValue>(Users[I]);
    if (!Owner)
      Users.insert(Users[I]->user_begin(), Users[I]->user_end());
    else if (isa<GlobalAlias>(Owner) || !isFromLibraryHeader(*Owner))
      return true;
  }
  return false;
}

LibraryInternals::LibraryInternals(const Modules &Code) {
  for (const Function *F : Code.functionsWhere(isFromLibraryHeader))
    Defined.insert(F->getName());
  for (const Function *F : Code.functionsWhere([](const Function &Next) {
         return isInReservedNamespace(Next.getName()) && isUsedByProgram(Next);
       }))
    UsedByProgram.insert(F->getName());
}

} // namespace allocfn::infer
