// `allocfn export`: profiles in the format of another analyzer.

#include "allocfn/Export.h"
#include "Commands.h"
#include "Output.h"
#include "Support/Compat.h"
#include "Support/Text.h"

using namespace llvm;

namespace allocfn::tool {

Status exportProfiles(const Options &Opts, StringRef Format) {
  if (Format != "cppcheck" && Format != "codeql") {
    printError((Format.empty() ? "export needs --to FORMAT"
                               : "unknown format " + detail::inQuotes(Format)) +
               detail::expectedOneOf(Format, {"cppcheck", "codeql"}));
    return WrongUsage;
  }
  Triple Target(Opts.Target.empty() ? sys::getDefaultTargetTriple()
                                    : Opts.Target);
  Exported Result = exportEntries(Opts.Configuration, Target,
                                  Format == "codeql" ? ExportFormat::CodeQL
                                                     : ExportFormat::Cppcheck);
  outs() << Result.Text;
  for (const std::string &Line : Result.LeftOut)
    errs() << "left out " << Line << "\n";
  return Done;
}

} // namespace allocfn::tool
