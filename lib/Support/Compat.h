// Every difference between versions of LLVM that allocfn meets. No other file
// tests the version.

#ifndef ALLOCFN_SUPPORT_COMPAT_H
#define ALLOCFN_SUPPORT_COMPAT_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/Attributes.h"
#include "llvm/IR/DerivedTypes.h"

#if LLVM_VERSION_MAJOR >= 16
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"
#else
#include "llvm/ADT/Triple.h"
#include "llvm/Support/Host.h"
#endif

// Too heavy to include everywhere.
#if LLVM_VERSION_MAJOR >= 22
#define ALLOCFN_PASS_PLUGIN_HEADER "llvm/Plugins/PassPlugin.h"
#else
#define ALLOCFN_PASS_PLUGIN_HEADER "llvm/Passes/PassPlugin.h"
#endif

#include <optional>

namespace llvm {
#if LLVM_VERSION_MAJOR >= 23
class CondBrInst;
class UncondBrInst;
#else
class BranchInst;
#endif
} // namespace llvm

namespace allocfn::compat {

inline constexpr unsigned LLVMMajor = LLVM_VERSION_MAJOR;

/// `m68k_rtdcc`. Bitcode fixes the number, and older versions have no name for
/// it.
inline constexpr unsigned M68kRTD = 106;

inline bool startsWith(llvm::StringRef Text, llvm::StringRef Prefix) {
  return Text.take_front(Prefix.size()) == Prefix;
}

inline bool endsWith(llvm::StringRef Text, llvm::StringRef Suffix) {
  return Text.take_back(Suffix.size()) == Suffix;
}

/// A template, so that this header need not define Module.
template <typename Module> void setTriple(Module &M, llvm::StringRef Text) {
  M.setTargetTriple(std::decay_t<decltype(M.getTargetTriple())>(Text));
}

/// Returns \p V if it is a `br` with a condition, and else null. These two need
/// llvm/IR/Instructions.h.
template <typename Value> auto *asConditionalBranch(const Value &V) {
#if LLVM_VERSION_MAJOR >= 23
  return llvm::dyn_cast<llvm::CondBrInst>(&V);
#else
  const auto *Branch = llvm::dyn_cast<llvm::BranchInst>(&V);
  return Branch && Branch->isConditional() ? Branch : nullptr;
#endif
}

template <typename Value> bool isBranch(const Value &V) {
#if LLVM_VERSION_MAJOR >= 23
  return llvm::isa<llvm::CondBrInst, llvm::UncondBrInst>(V);
#else
  return llvm::isa<llvm::BranchInst>(V);
#endif
}

/// Returns the LibFunc of a function or a call, if it has one.
template <typename LibFunc, typename LibraryInfo, typename Subject>
std::optional<LibFunc> findLibFunc(const LibraryInfo &Info, const Subject &Of) {
#if LLVM_VERSION_MAJOR >= 24
  LibFunc Which = Info.getLibFunc(Of);
  bool Found = Which != LibFunc::NotLibFunc;
#else
  LibFunc Which{};
  bool Found = Info.getLibFunc(Of, Which);
#endif
  return Found ? std::optional(Which) : std::nullopt;
}

/// Needs llvm/Transforms/Utils/BuildLibCalls.h.
template <typename Function, typename LibraryInfo>
void inferLibraryAttributes(Function &F, const LibraryInfo &Info) {
#if LLVM_VERSION_MAJOR >= 15
  inferNonMandatoryLibFuncAttrs(F, Info);
#else
  inferLibFuncAttributes(F, Info);
#endif
}

/// Calls \p Visit with the variable of each debug record before \p I. Older
/// versions have only the debug intrinsics.
template <typename Instruction, typename Callback>
void forEachRecordedVariable([[maybe_unused]] const Instruction &I,
                             [[maybe_unused]] Callback Visit) {
#if LLVM_VERSION_MAJOR >= 19
  for (const auto &Record : filterDbgVars(I.getDbgRecordRange()))
    Visit(*Record.get().getVariable());
#endif
}

template <typename Instruction>
void dropDebugRecords([[maybe_unused]] Instruction &I) {
#if LLVM_VERSION_MAJOR >= 19
  I.dropDbgRecords();
#endif
}

/// Returns what a typed pointer points to, or null for an opaque one.
inline llvm::Type *pointeeType([[maybe_unused]] const llvm::Type &Pointer) {
#if LLVM_VERSION_MAJOR <= 15
  if (!Pointer.isOpaquePointerTy())
    return Pointer.getNonOpaquePointerElementType();
#endif
  return nullptr;
}

/// Returns `Pointee*`, or `ptr` where pointers are opaque.
inline llvm::PointerType *pointerTo(llvm::Type *Pointee, unsigned Space) {
#if LLVM_VERSION_MAJOR <= 16
  return llvm::PointerType::get(Pointee, Space);
#else
  return llvm::PointerType::get(Pointee->getContext(), Space);
#endif
}

/// Returns the argument numbers in an `allocsize` attribute.
inline std::pair<unsigned, std::optional<unsigned>>
allocSizeArguments(llvm::Attribute AllocSize) {
  auto [Size, Count] = AllocSize.getAllocSizeArgs();
  return {Size, Count ? std::optional<unsigned>(*Count) : std::nullopt};
}

inline llvm::Attribute makeAllocSize(llvm::LLVMContext &Context, unsigned Size,
                                     std::optional<unsigned> Count) {
  return Count ? llvm::Attribute::getWithAllocSizeArgs(Context, Size, *Count)
               : llvm::Attribute::getWithAllocSizeArgs(Context, Size, {});
}

#if LLVM_VERSION_MAJOR >= 15
inline constexpr bool HasAllocKind = true;
inline constexpr auto AllocKind = llvm::Attribute::AllocKind;
inline constexpr auto AllocAlign = llvm::Attribute::AllocAlign;
inline constexpr auto AllocPtr = llvm::Attribute::AllocatedPointer;
using llvm::AllocFnKind;
#else
// Stand-ins, so that code behind HasAllocKind compiles.
inline constexpr bool HasAllocKind = false;
inline constexpr auto AllocKind = llvm::Attribute::None;
inline constexpr auto AllocAlign = llvm::Attribute::None;
inline constexpr auto AllocPtr = llvm::Attribute::None;
enum class AllocFnKind : uint8_t {
  Alloc,
  Realloc,
  Free,
  Uninitialized,
  Zeroed,
  Aligned
};
#endif

} // namespace allocfn::compat

#endif
