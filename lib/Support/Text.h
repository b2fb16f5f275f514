// Helpers for messages that quote what users wrote.

#ifndef ALLOCFN_SUPPORT_TEXT_H
#define ALLOCFN_SUPPORT_TEXT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

#include <string>

namespace allocfn::detail {

/// Returns true for the C0 and C1 controls, the line separators, and the marks
/// that are invisible or reorder the text around them.
bool isControl(uint32_t CodePoint);

/// Returns true if a profile may have \p Name: it is UTF-8 without controls,
/// other than those that set the direction of its text.
bool isValidName(llvm::StringRef Name);

/// Returns \p Text with control characters and invalid UTF-8 written as `\1B`,
/// so that it stays one line of text in a terminal, a comment or JSON.
std::string printable(llvm::StringRef Text);

/// Returns \p Text printable, with one space for each run of white space.
std::string oneLine(llvm::StringRef Text);

/// Returns \p Text printable, in single quotes, and cut short if it is huge.
std::string inQuotes(llvm::StringRef Text);

/// Returns "; did you mean 'x'?" for a word of \p Known that is close to
/// \p Word, or else nothing.
std::string didYouMean(llvm::StringRef Word,
                       llvm::ArrayRef<llvm::StringRef> Known);

/// Returns " (expected one of: a, b)", and then didYouMean.
std::string expectedOneOf(llvm::StringRef Word,
                          llvm::ArrayRef<llvm::StringRef> Known);

llvm::Error makeError(const llvm::Twine &Message);

} // namespace allocfn::detail

#endif
