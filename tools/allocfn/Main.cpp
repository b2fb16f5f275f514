// The command line of `allocfn`.

#include "Commands.h"
#include "Crash.h"
#include "Output.h"
#include "Support/Compat.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Threading.h"

#include <fcntl.h>
#include <unistd.h>

using namespace llvm;
using namespace allocfn;
using namespace allocfn::tool;

namespace {

constexpr const char *Usage =
    R"(Tells which calls in LLVM IR allocate, reallocate or free memory.

usage: allocfn scan  [options] FILE...   heap calls and near misses
       allocfn list  [options]           the entries in force for a target
       allocfn lint  FILE.yaml...        check profiles
       allocfn infer [options] FILE...   the program's own wrappers, as a profile
       allocfn cc    [options] ARG...    clang, with the tracer and a sanitizer
       allocfn c++   [options] ARG...    the same for clang++
       allocfn export --to FORMAT FILE.yaml...   profiles for Cppcheck or CodeQL

FILE is textual IR, bitcode, an object or archive that holds bitcode, a folder
of those, or -. Or give -p and a compile_commands.json, or its folder. A profile
may be - too. 'allocfn COMMAND --help' lists a command's options.
)";

cl::SubCommand Scan("scan", "Show the heap calls and near misses in IR");
cl::SubCommand List("list", "Show the entries in force for a target");
cl::SubCommand Lint("lint", "Check profiles");
cl::SubCommand Infer("infer", "Find allocator wrappers and print a profile");
cl::SubCommand Export("export", "Print profiles for another analyzer");

cl::OptionCategory Ours("Options");

cl::list<std::string> Inputs(cl::Positional, cl::desc("FILE..."), cl::sub(Scan),
                             cl::sub(Infer), cl::sub(Lint), cl::sub(Export),
                             cl::cat(Ours));
cl::list<std::string>
    Databases("p",
              cl::desc("Compile the sources of a compile_commands.json, or of "
                       "the one in a folder"),
              cl::value_desc("PATH"), cl::sub(Scan), cl::sub(Infer),
              cl::cat(Ours));
cl::list<std::string> Use("use", cl::desc("Switch on shipped libraries"),
                          cl::value_desc("LIB[,LIB]"), cl::CommaSeparated,
                          cl::sub(Export), cl::sub(Scan), cl::sub(Infer),
                          cl::sub(List), cl::cat(Ours));
cl::list<std::string> Profiles("config", cl::desc("Add a profile; may repeat"),
                               cl::value_desc("FILE"), cl::sub(Scan),
                               cl::sub(Infer), cl::sub(List), cl::cat(Ours));
cl::list<std::string>
    Likes("like",
          cl::desc("NAME has the prototype and facts of EXISTING; may repeat"),
          cl::value_desc("NAME=EXISTING"), cl::sub(Scan), cl::sub(Infer),
          cl::sub(List), cl::cat(Ours));
cl::opt<bool> Freestanding("freestanding",
                           cl::desc("There is no hosted C or C++ library"),
                           cl::sub(Scan), cl::sub(Infer), cl::sub(List),
                           cl::cat(Ours));
cl::opt<bool> WholeProgram("whole-program",
                           cl::desc("The input was linked and internalized"),
                           cl::sub(Scan), cl::sub(Infer), cl::cat(Ours));
cl::opt<std::string>
    TargetTriple("target",
                 cl::desc("Use this triple, and not the module's "
                          "or the host's"),
                 cl::value_desc("TRIPLE"), cl::sub(Export), cl::sub(Scan),
                 cl::sub(Infer), cl::sub(List), cl::cat(Ours));
cl::opt<bool> Json("json", cl::desc("Print one JSON object a line"),
                   cl::sub(Scan), cl::sub(List), cl::cat(Ours));
cl::opt<bool> All("all",
                  cl::desc("scan: show unrelated and indirect calls too; list: "
                           "switch every library on"),
                  cl::sub(Scan), cl::sub(List), cl::cat(Ours));
cl::opt<bool>
    Assume("assume",
           cl::desc("Add hooks, pools and free lists, which cannot be proved"),
           cl::sub(Infer), cl::cat(Ours));
cl::opt<std::string>
    Why("why",
        cl::desc("Say why a function or hook is or is not an entry, and draft "
                 "one"),
        cl::value_desc("NAME"), cl::sub(Infer), cl::cat(Ours));
cl::opt<std::string>
    Jobs("j", cl::desc("Use up to N cores; the default is all of them"),
         cl::value_desc("N"), cl::sub(Scan), cl::sub(Infer), cl::cat(Ours));
cl::opt<bool> Libraries("libraries", cl::desc("Show the shipped libraries"),
                        cl::sub(List), cl::cat(Ours));
cl::opt<std::string> Format("to", cl::desc("The format: cppcheck or codeql"),
                            cl::value_desc("FORMAT"), cl::sub(Export),
                            cl::cat(Ours));

void printVersion(raw_ostream &Out) {
  Out << "allocfn " ALLOCFN_VERSION " (LLVM " << compat::LLVMMajor << ")\n";
}

Error addProfile(StringRef Path, Config &C) {
  if (Path != "-")
    return C.addFile(Path);
  auto Text = MemoryBuffer::getSTDIN();
  if (!Text)
    return allocfn::detail::makeError("-: error: cannot read the profile: " +
                                      Text.getError().message());
  return C.addText((*Text)->getBuffer(), Path);
}

/// Prints the errors of each profile that has some.
Status addProfiles(ArrayRef<std::string> Paths, Config &C) {
  Status Result = Done;
  for (const std::string &Path : Paths) {
    if (Error Faults = addProfile(Path, C)) {
      errs() << llvm::toString(std::move(Faults)) << "\n";
      Result = Unreadable;
    }
  }
  return Result;
}

Status addLikes(Config &C) {
  for (StringRef Pair : Likes) {
    auto [Name, Existing] = Pair.split('=');
    Error Fault = Pair.contains('=')
                      ? C.addLike(Name.trim(), Existing.trim())
                      : allocfn::detail::makeError("expected NAME=EXISTING");
    if (Fault) {
      printError("--like " + allocfn::detail::inQuotes(Pair) + ": " +
                 llvm::toString(std::move(Fault)));
      return WrongUsage;
    }
  }
  return Done;
}

Status readOptions(Options &Opts) {
  Opts.Inputs = Inputs;
  Opts.Databases = Databases;
  Opts.Profiles = Export ? Opts.Inputs : Profiles;
  Opts.Json = Json;
  Opts.All = All;
  Opts.Assume = Assume;
  Opts.Why = Why;
  if (Why.getNumOccurrences() > (Why.empty() ? 0 : 1)) {
    printError("--why takes one name");
    return WrongUsage;
  }
  Opts.Jobs = hardware_concurrency().compute_thread_count();
  if (Jobs.getNumOccurrences() > 0 &&
      (StringRef(Jobs).getAsInteger(10, Opts.Jobs) || Opts.Jobs == 0)) {
    printError("-j takes a number from 1 up, not " +
               allocfn::detail::inQuotes(Jobs));
    return WrongUsage;
  }
  if (!List && !(Export && !Use.empty()) && Inputs.empty() &&
      Databases.empty()) {
    printError("no input file");
    return WrongUsage;
  }
  if (count(Profiles, "-") + is_contained(Inputs, "-") > 1) {
    printError("'-' is given twice, and standard input can be read only once");
    return WrongUsage;
  }
  if (!TargetTriple.empty()) {
    Opts.Target = Triple::normalize(TargetTriple);
    if (Triple(Opts.Target).getArch() == Triple::UnknownArch)
      printWarning("LLVM does not know the architecture of " +
                   allocfn::detail::inQuotes(TargetTriple));
  }
  for (StringRef Name : Use) {
    if (Error Fault = Opts.Configuration.use(Name.trim())) {
      printError(llvm::toString(std::move(Fault)));
      return WrongUsage;
    }
  }
  Opts.Configuration.setFreestanding(Freestanding);
  Opts.Configuration.setWholeProgram(WholeProgram);
  Status Result = addProfiles(Opts.Profiles, Opts.Configuration);
  return Result == Done ? addLikes(Opts.Configuration) : Result;
}

bool takesValue(StringRef Word, cl::SubCommand &Command) {
  const cl::Option *Known =
      Command.OptionsMap.lookup(Word.ltrim('-').split('=').first);
  return Known && Known->getValueExpectedFlag() == cl::ValueRequired;
}

/// LLVM's parser quotes a wrong option as it is, and `scan *` makes an option
/// of a file whose name starts with a dash.
bool isSafeToQuote(StringRef Word, cl::SubCommand &Command) {
  return takesValue(Word, Command) || allocfn::detail::printable(Word) == Word;
}

bool parseArguments(std::vector<const char *> Words, cl::SubCommand &Command) {
  for (size_t I = 2; I < Words.size() && StringRef(Words[I]) != "--"; ++I) {
    StringRef Word = Words[I];
    if (!compat::startsWith(Word, "-"))
      continue;
    if (!isSafeToQuote(Word, Command)) {
      printError("unknown option " + allocfn::detail::inQuotes(Word));
      return false;
    }
    // The next word is then a value, even if it looks like an option.
    if (takesValue(Word, Command) && !Word.contains('=')) {
      ++I;
      continue;
    }
    // Splits -j4. With cl::Prefix, a mistyped --json would be taken for -j too.
    if (Word.consume_front("-j") && !Word.empty() && isDigit(Word.front())) {
      Words[I] = Word.data();
      Words.insert(Words.begin() + I, "-j");
    }
  }
  cl::SetVersionPrinter(printVersion);
  return cl::ParseCommandLineOptions(Words.size(), Words.data(), "", &errs());
}

/// A pipe or a file would otherwise get the number of a closed standard stream.
/// Reading the input or writing the output still fails, as it should.
void fillClosedStreams() {
  for (int Stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (fcntl(Stream, F_GETFD) < 0)
      open("/dev/null", Stream == STDOUT_FILENO ? O_RDONLY : O_WRONLY);
}

Status run(int Argc, char **Argv) {
  StringRef Command = Argc > 1 ? Argv[1] : "";
  if (Command == "--help" || Command == "-h" || Command == "help") {
    outs() << Usage;
    return Done;
  }
  if (Command == "--version") {
    printVersion(outs());
    return Done;
  }
  if (Command == "cc" || Command == "c++")
    return runCompiler(std::vector<const char *>(Argv, Argv + Argc));
  cl::SubCommand *Commands[] = {&Scan, &List, &Lint, &Infer, &Export};
  auto *Chosen = find_if(
      Commands, [&](cl::SubCommand *C) { return C->getName() == Command; });
  if (Chosen == std::end(Commands)) {
    if (Argc > 1)
      printError("unknown command " + allocfn::detail::inQuotes(Command));
    errs() << Usage;
    return WrongUsage;
  }
  if (!parseArguments({Argv, Argv + Argc}, **Chosen))
    return WrongUsage;

  Options Opts;
  if (Status Early = readOptions(Opts); Early != Done)
    return Early;
  if (Lint)
    return addProfiles(Opts.Inputs, Opts.Configuration);
  if (Export)
    return exportProfiles(Opts, Format);
  if (List)
    return Libraries ? listLibraries(Opts) : listEntries(Opts);
  return Infer ? inferProfile(Opts) : scan(Opts);
}

} // namespace

int main(int Argc, char **Argv) {
  fillClosedStreams();
  explainCrashes();
  CrashStack Reserve;
  Status Result = run(Argc, Argv);
  outs().flush();
  if (std::error_code Fault = outs().error()) {
    outs().clear_error();
    printError("cannot write the output: " + Fault.message());
    Result = Unreadable;
  }
  // LLVM would abort over a message that could not be written.
  errs().clear_error();
  return Result;
}
