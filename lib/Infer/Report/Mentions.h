// How a message or an entry names the things in the user's program. All text is
// printable.

#ifndef ALLOCFN_INFER_REPORT_MENTIONS_H
#define ALLOCFN_INFER_REPORT_MENTIONS_H

#include "Infer/Summary/Program.h"

namespace allocfn::infer {

/// Returns the file and the line, which is 0 without debug information.
std::pair<StringRef, unsigned> sourceLineOf(const Function &F);

/// Returns "file.c:12", or only the file without debug information.
std::string positionOf(const Function &F);
/// An instruction that has no line gets its function's.
std::string positionOf(const Instruction &I);

/// Returns a symbol or a slot, demangled and in quotes.
std::string mention(StringRef Symbol);
/// Returns "its parameter 'p'", or "its parameter arg0".
std::string mention(const Argument &Parameter);
/// Returns "'f'", or "a call through 'slot'".
std::string mentionCallee(const CallBase &Call);
/// Returns " (the field 'next')" for a call, a load or a store; or nothing.
std::string mentionField(const Instruction &At);

/// Each returns a function's name or a slot's spelling, or nothing.
std::string symbolOf(const Definition &D);
std::string symbolOf(const CallBase &Call);

/// Returns "1 free" or "2 frees".
std::string counted(size_t Count, StringRef Noun);

} // namespace allocfn::infer

#endif
