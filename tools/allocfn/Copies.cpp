#include "Copies.h"

#include "Support/Compat.h"
#include "Support/Digest.h"
#include "Support/Source.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace allocfn::tool {

UnitIdentity identifyUnit(const Module &M) {
  // A sum does not depend on the order.
  uint64_t Symbols = 0;
  uint64_t Code = 0;
  for (const GlobalValue &Global : M.global_values()) {
    if (Global.isDeclaration())
      continue;
    Code += detail::Digest(Global).Code;
    if (!Global.isDiscardableIfUnused() && !Global.hasAppendingLinkage())
      Symbols += xxHash64(Global.getName());
  }
  auto Units = M.debug_compile_units();
  std::string Source = hasSingleElement(Units)
                           ? detail::fullPathOf(**Units.begin())
                           : M.getSourceFileName();
  // Many a main.c defines just main, so a relative name is not enough.
  bool IsSure = sys::path::is_absolute(Source) && Symbols != 0;
  return {join_items(' ', Source, Triple(M.getTargetTriple()).str(),
                     utostr(Symbols), IsSure ? "" : utostr(Code)),
          utostr(Code)};
}

} // namespace allocfn::tool
