// Prepares a profile's text for yaml-cpp, where that would misread it.

#ifndef ALLOCFN_FORMAT_YAMLTEXT_H
#define ALLOCFN_FORMAT_YAMLTEXT_H

#include "llvm/ADT/StringRef.h"

#include <string>

namespace allocfn::detail {

/// Returns \p Bytes, in any of YAML's encodings, as UTF-8 without a byte order
/// mark. yaml-cpp's positions are then offsets into the result.
std::string toUtf8(llvm::StringRef Bytes);

/// Turns each CR that no LF follows into LF. To YAML it ends a line, but
/// yaml-cpp lets a comment run on past it. In a file that has LFs, a CR before
/// plain words has strayed into a comment or a value, and becomes a space.
std::string replaceLoneCarriageReturns(std::string Text);

/// Turns `only-if: !x` into `only-if: ! x`, and likewise for every key that
/// holds a condition. YAML would take `!x` or `!(x` for the name of a tag.
std::string separateNegations(llvm::StringRef Text);

} // namespace allocfn::detail

#endif
