// YAML text to one profile. No exception leaves these functions.

#ifndef ALLOCFN_FORMAT_PROFILEPARSER_H
#define ALLOCFN_FORMAT_PROFILEPARSER_H

#include "Format/Precedents.h"

#include "llvm/Support/Error.h"

#include <memory>

namespace allocfn::detail {

/// Returns a profile that owns all it refers to. \p Libraries are the names
/// that `use` may hold, and \p Earlier has the entries that `like` may name.
llvm::Expected<std::shared_ptr<const Profile>>
parseProfile(llvm::StringRef Text, llvm::StringRef Name, Names Libraries,
             const Precedents &Earlier = {});

/// Like parseProfile, for the text in the file \p Path.
llvm::Expected<std::shared_ptr<const Profile>>
loadProfile(llvm::StringRef Path, Names Libraries, const Precedents &Earlier);

/// Returns a profile whose one entry is `{symbols: [Symbol], like: Existing}`.
llvm::Expected<std::shared_ptr<const Profile>>
makeLikeProfile(llvm::StringRef Symbol, llvm::StringRef Existing,
                const Precedents &Earlier);

std::string unknownLibraryMessage(llvm::StringRef Name, Names Libraries);

} // namespace allocfn::detail

#endif
