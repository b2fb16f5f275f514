// Entries to YAML, which parseProfile reads back as the same entries. No
// exception leaves these functions.

#ifndef ALLOCFN_FORMAT_PROFILEWRITER_H
#define ALLOCFN_FORMAT_PROFILEWRITER_H

#include "Format/Declaration.h"
#include "Table/Profile.h"

#include "llvm/Support/Error.h"

namespace allocfn::detail {

/// What a reader is told of one entry.
struct EntryNote {
  /// Lines of printable text, which stand above the entry after an empty line.
  llvm::SmallVector<std::string, 2> Comments;
  /// The entry itself is written as a comment too.
  bool CommentedOut = false;
  /// The title of the part of the file that starts here, or nothing.
  llvm::StringRef Section = {};
};

/// Returns a declaration as the reader will see it in a file without `types`,
/// or nothing if the reader will refuse it. The result refers to \p Text.
std::optional<Declaration> tryParse(llvm::StringRef Text);

/// Writes the entries of \p P, and no other key of the file. Each has the keys
/// whose values are not their defaults. As with all that inference finds, none
/// may have a pattern, a `when` or a type that its file defines.
///
/// \p Heading becomes the opening comment. \p Notes is empty, or has one
/// element for each entry.
std::string writeProfile(const Profile &P, llvm::StringRef Heading = "",
                         llvm::ArrayRef<EntryNote> Notes = {});

/// Writes only what follows `functions:`.
std::string writeEntries(llvm::ArrayRef<Entry> Entries,
                         llvm::ArrayRef<EntryNote> Notes);

/// Returns the first reason, without a position, for which a profile that held
/// \p E would not load: a limit, or keys that contradict each other.
llvm::Error checkWritable(const Entry &E);

} // namespace allocfn::detail

#endif
