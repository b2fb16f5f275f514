// The C declaration under which a profile names a function of the IR.

#ifndef ALLOCFN_INFER_SIGNATURE_H
#define ALLOCFN_INFER_SIGNATURE_H

#include "Infer/Summary/Program.h"
#include "Table/Profile.h"

namespace allocfn::infer {

/// Returns true if one parameter is read both as signed and as unsigned, which
/// no declaration can say.
bool mixesSigns(const detail::HeapFacts &Facts);

/// Returns true if a declaration may have \p Name as it is.
bool isPlainWord(llvm::StringRef Name);

class Signature {
public:
  /// \p Facts decide which integers are signed.
  Signature(const llvm::Function &F, unsigned SizeBits,
            const detail::HeapFacts &Facts);

  /// Uses a stand-in for a symbol that is no plain word. Returns an error if a
  /// profile has no name for the result's type.
  llvm::Expected<std::string> declare(llvm::StringRef Symbol,
                                      bool IsHook) const;

  /// Parameter names do not count.
  bool operator==(const Signature &Other) const;

private:
  std::optional<detail::CType> Result;
  llvm::SmallVector<detail::CType, 4> Parameters;
  llvm::SmallVector<std::string, 4> Names;
  bool Variadic;
};

} // namespace allocfn::infer

#endif
