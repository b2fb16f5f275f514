#include "Recognizer/AccessPath.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Metadata.h"

using namespace llvm;

namespace allocfn::detail {

template <typename T>
static const T *operandAs(const MDNode &Node, unsigned I) {
  return I < Node.getNumOperands()
             ? dyn_cast_or_null<T>(Node.getOperand(I).get())
             : nullptr;
}

static uint64_t offsetOperand(const MDNode &Node, unsigned I) {
  const auto *Value = operandAs<ConstantAsMetadata>(Node, I);
  const auto *Number =
      Value ? dyn_cast<ConstantInt>(Value->getValue()) : nullptr;
  return Number ? Number->getLimitedValue() : UINT64_MAX;
}

// A tag is {outermost type, accessed type, offset}, and a struct's type is
// {name, field type, field offset, ...}.
SmallVector<TaggedField, 4> fieldsInTag(const Instruction &Access) {
  constexpr size_t MaxDepth = 32;
  const MDNode *Tag = Access.getMetadata(LLVMContext::MD_tbaa);
  if (!Tag)
    return {};
  SmallVector<TaggedField, 4> Path;
  const auto *Type = operandAs<MDNode>(*Tag, 0);
  uint64_t Offset = offsetOperand(*Tag, 2);
  while (Type != operandAs<MDNode>(*Tag, 1)) {
    const auto *Name = Type ? operandAs<MDString>(*Type, 0) : nullptr;
    if (!Name || Path.size() == MaxDepth)
      return {};
    Path.push_back({Name->getString(), Offset});
    // The last field that starts at the offset or before. They are in order.
    auto Later = seq(1U, std::max(1U, (Type->getNumOperands() - 1) / 2));
    unsigned Field =
        (2 * *partition_point(Later,
                              [&](unsigned N) {
                                return offsetOperand(*Type, (2 * N) + 2) <=
                                       Offset;
                              })) -
        1;
    Offset -= offsetOperand(*Type, Field + 1);
    Type = operandAs<MDNode>(*Type, Field);
  }
  if (Offset != 0)
    Path.clear();
  return Path;
}

StringRef typeInTag(const Instruction &Access) {
  const MDNode *Tag = Access.getMetadata(LLVMContext::MD_tbaa);
  const auto *Type = Tag ? operandAs<MDNode>(*Tag, 1) : nullptr;
  const auto *Name = Type ? operandAs<MDString>(*Type, 0) : nullptr;
  return Name ? Name->getString() : "";
}

SmallVector<Slot, 4> readAccessPath(const Instruction &Access) {
  SmallVector<Slot, 4> Path;
  for (const TaggedField &Field : fieldsInTag(Access))
    Path.push_back({Slot::In::Struct, plainTypeName(Field.Type), Field.Offset});
  return Path;
}

} // namespace allocfn::detail
