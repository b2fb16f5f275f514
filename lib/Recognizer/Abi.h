// How one target lowers C to IR: the widths of types and the shape of symbols.

#ifndef ALLOCFN_RECOGNIZER_ABI_H
#define ALLOCFN_RECOGNIZER_ABI_H

#include "Config/ActiveProfiles.h"
#include "Recognizer/AllocToken.h"

#include "llvm/IR/CallingConv.h"

namespace llvm {
class DataLayout;
} // namespace llvm

namespace allocfn::detail {

class Abi {
public:
  Abi(const ActiveProfiles &InUse, const llvm::DataLayout &Layout);

  unsigned sizeBits() const { return SizeBits; }

  /// Returns 0 where the heap may be in any.
  unsigned heapSpace() const { return HeapSpace.value_or(0); }

  /// Returns 1 where no profile gives it.
  unsigned defaultAlignment() const { return Alignment; }

  /// Returns the width of an integer type, and 0 for any other.
  unsigned bits(CType Type) const;

  /// Returns true if \p Found is exactly what \p Wanted lowers to, with a
  /// parameter for the token if \p Token says so.
  bool fits(const Prototype &Wanted, const llvm::FunctionType &Found,
            TokenPlace Token) const;

  bool fits(CType Wanted, const llvm::Type &Found) const;

  /// Like fits, but takes any integer for an integer, and any pointer for a
  /// pointer.
  bool fitsAtSomeWidth(const Prototype &Wanted,
                       const llvm::FunctionType &Found) const;

  /// Returns \p Wanted as IR would write it.
  std::string spell(const Prototype &Wanted, bool TypedPointers) const;

  /// Returns the C name behind \p Name, which starts with \01 and so is a
  /// linker symbol. Returns \p Name itself if no C name gives that symbol.
  llvm::StringRef undecorate(llvm::StringRef Name) const;

private:
  unsigned IntBits;
  unsigned LongBits;
  unsigned SizeBits;
  unsigned Alignment = 1;
  unsigned PointerBits;
  /// Empty if the heap may be in any address space.
  std::optional<unsigned> HeapSpace;
  bool HasUnderscorePrefix;
  bool HasMicrosoftDecoration;
};

/// Returns true if a C compiler may give \p Convention to a C function.
bool isCConvention(llvm::CallingConv::ID Convention);

/// Returns an attribute, such as `byval`, that changes how a parameter of \p
/// Wanted is passed. Returns an invalid attribute if there is none.
llvm::Attribute findChangedParameter(const Prototype &Wanted,
                                     llvm::AttributeList Call,
                                     llvm::AttributeList Callee);

/// Returns true if \p Wanted has an `sret` parameter, and neither list agrees.
bool lacksStructReturn(const Prototype &Wanted, llvm::AttributeList Call,
                       llvm::AttributeList Callee);

} // namespace allocfn::detail

#endif
