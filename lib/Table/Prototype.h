// A C prototype, reduced to what can be seen of it in IR.

#ifndef ALLOCFN_TABLE_PROTOTYPE_H
#define ALLOCFN_TABLE_PROTOTYPE_H

#include "llvm/ADT/ArrayRef.h"

#include <cstdint>
#include <string>

namespace allocfn::detail {

struct CType {
  enum class Base : uint8_t {
    Void,
    Float,
    Double,
    /// One parameter of whatever type and attributes.
    Any,
    /// An integer of Bits bits...
    Fixed,
    /// ...or of a width that the target decides.
    Int,
    Long,
    Size,
    IntPtr,
    /// `void *` and `char *`, which are exactly `i8*` with typed pointers.
    BytePointer,
    /// Any other pointer into the heap's address space.
    DataPointer,
    /// `ptr`: a pointer into any address space.
    AnyPointer,
    /// `sret`: such a pointer with that attribute, as the first parameter.
    StructReturn,
  };
  Base Kind = Base::Void;
  bool Signed = false;
  uint16_t Bits = 0;

  bool operator==(const CType &Other) const {
    return Kind == Other.Kind && Signed == Other.Signed && Bits == Other.Bits;
  }

  bool isInteger() const { return Kind >= Base::Fixed && Kind <= Base::IntPtr; }
  bool isPointer() const { return Kind >= Base::BytePointer; }

  /// Some languages pass addresses as integers.
  bool mayBeAddress() const {
    return isPointer() || (isInteger() && (Kind != Base::Fixed || Bits >= 16));
  }
};

struct Prototype {
  /// One type, or the fields of a struct.
  llvm::ArrayRef<CType> Result;
  llvm::ArrayRef<CType> Parameters;
  bool ReturnsStruct = false;
  bool Variadic = false;

  bool operator==(const Prototype &Other) const {
    return Result == Other.Result && Parameters == Other.Parameters &&
           ReturnsStruct == Other.ReturnsStruct && Variadic == Other.Variadic;
  }

  bool returnsInMemory() const {
    return !Parameters.empty() &&
           Parameters.front().Kind == CType::Base::StructReturn;
  }

  /// Returns the form "ptr (i64, ...)", with \p Spell's name for each type.
  std::string spell(llvm::function_ref<std::string(CType)> Spell) const;
};

} // namespace allocfn::detail

#endif
