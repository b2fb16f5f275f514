// The words of each enum in a profile, in the order of its values.

#ifndef ALLOCFN_TABLE_WORDS_H
#define ALLOCFN_TABLE_WORDS_H

#include "Table/HeapFacts.h"

#include "llvm/ADT/ArrayRef.h"

namespace allocfn::detail {

/// Returns true if a table has one row for each value from 0 to \p Last.
template <typename Row, size_t Rows, typename Enum>
constexpr bool coversEnum(const Row (&)[Rows], Enum Last) {
  return Rows == static_cast<size_t>(Last) + 1;
}

inline constexpr llvm::StringRef KindWords[] = {"alloc", "realloc", "free",
                                                "free-all", "free-some"};
static_assert(coversEnum(KindWords, Kind::FreeSome));

inline constexpr llvm::StringRef ContentsWords[] = {"unknown", "uninitialized",
                                                    "zeroed"};
static_assert(coversEnum(ContentsWords, Contents::Zeroed));

inline constexpr llvm::StringRef OnFailureWords[] = {
    "unknown",           "returns-null",         "does-not-return",
    "returns-nonzero",   "returns-negative",     "returns-zero",
    "returns-minus-one", "returns-error-pointer"};
static_assert(coversEnum(OnFailureWords, OnFailure::ReturnsErrorPointer));

inline constexpr llvm::StringRef OnZeroSizeWords[] = {"unknown", "frees",
                                                      "allocates"};
static_assert(coversEnum(OnZeroSizeWords, OnZeroSize::Allocates));

inline constexpr llvm::StringRef LifetimeWords[] = {
    "unknown", "manual", "collected", "counted", "arena"};
static_assert(coversEnum(LifetimeWords, Lifetime::Arena));

inline constexpr llvm::StringRef OtherEffectsWords[] = {"unknown", "none"};
static_assert(coversEnum(OtherEffectsWords, OtherEffects::None));

inline constexpr llvm::StringRef ImpliedAlignmentWords[] = {
    "none", "exact-size", "up-to-size"};
static_assert(coversEnum(ImpliedAlignmentWords, ImpliedAlignment::UpToSize));

inline constexpr llvm::StringRef EmittedWords[] = {"never", "if-present",
                                                   "unless-inlined", "always"};
static_assert(coversEnum(EmittedWords, Emitted::Always));

/// These let generic code find the words of an enum by its type.
inline llvm::ArrayRef<llvm::StringRef> wordsOf(Kind) { return KindWords; }
inline llvm::ArrayRef<llvm::StringRef> wordsOf(Contents) {
  return ContentsWords;
}
inline llvm::ArrayRef<llvm::StringRef> wordsOf(OnFailure) {
  return OnFailureWords;
}
inline llvm::ArrayRef<llvm::StringRef> wordsOf(OnZeroSize) {
  return OnZeroSizeWords;
}
inline llvm::ArrayRef<llvm::StringRef> wordsOf(Lifetime) {
  return LifetimeWords;
}
inline llvm::ArrayRef<llvm::StringRef> wordsOf(OtherEffects) {
  return OtherEffectsWords;
}
inline llvm::ArrayRef<llvm::StringRef> wordsOf(ImpliedAlignment) {
  return ImpliedAlignmentWords;
}
inline llvm::ArrayRef<llvm::StringRef> wordsOf(Emitted) { return EmittedWords; }

} // namespace allocfn::detail

#endif
