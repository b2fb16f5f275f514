// The subcommands of `allocfn`. Each returns the exit status.

#ifndef ALLOCFN_TOOL_COMMANDS_H
#define ALLOCFN_TOOL_COMMANDS_H

#include "allocfn/Config.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Twine.h"

#include <string>
#include <vector>

namespace allocfn::tool {

enum Status : uint8_t { Done = 0, Unreadable = 1, WrongUsage = 2 };

struct Options {
  std::vector<std::string> Inputs;
  /// The arguments of -p.
  std::vector<std::string> Databases;
  /// The arguments of --config.
  std::vector<std::string> Profiles;
  Config Configuration;
  /// Normalized, or empty.
  std::string Target;
  /// The argument of --why, or empty.
  std::string Why;
  /// How many workers or threads may run at once.
  unsigned Jobs = 1;
  bool Json = false;
  bool All = false;
  bool Assume = false;
};

Status scan(const Options &Opts);
Status inferProfile(const Options &Opts);
Status listEntries(const Options &Opts);
Status listLibraries(const Options &Opts);
Status exportProfiles(const Options &Opts, llvm::StringRef Format);
/// \p Words is the whole command line. Clang usually takes the process over.
Status runCompiler(llvm::ArrayRef<const char *> Words);

} // namespace allocfn::tool

#endif
