#include "Support/Shell.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

#include <fstream>
#include <stdexcept>

using namespace llvm;

namespace allocfn::test {

std::string sourcePath(const std::string &Relative) {
  return ALLOCFN_SOURCE_DIR "/" + Relative;
}

std::vector<std::string> sourceFiles(const std::string &Folder,
                                     const std::string &Extension) {
  std::vector<std::string> Paths;
  std::error_code Fault;
  for (sys::fs::directory_iterator Next(sourcePath(Folder), Fault), End;
       !Fault && Next != End; Next.increment(Fault))
    if (Extension.empty() || sys::path::extension(Next->path()) == Extension)
      Paths.push_back(Next->path());
  if (Paths.empty())
    throw std::runtime_error("no files in " + Folder);
  sort(Paths);
  return Paths;
}

std::string readFile(const std::string &Path) {
  auto File = MemoryBuffer::getFile(Path);
  if (!File)
    throw std::runtime_error(Path + ": " + File.getError().message());
  return (*File)->getBuffer().str();
}

std::vector<json::Object> jsonLines(StringRef Text) {
  SmallVector<StringRef, 0> Lines;
  Text.split(Lines, '\n', -1, false);
  std::vector<json::Object> Objects;
  for (StringRef Line : Lines) {
    auto Value = expectedToOptional(json::parse(Line));
    if (!Value || !Value->getAsObject())
      throw std::runtime_error("not a JSON object: " + Line.str());
    Objects.push_back(*Value->getAsObject());
  }
  return Objects;
}

std::string field(const json::Object &Object, StringRef Key) {
  const json::Value *Value = Object.get(Key);
  if (!Value)
    return "null";
  if (auto Text = Value->getAsString())
    return Text->str();
  std::string Text;
  raw_string_ostream(Text) << *Value;
  return Text;
}

std::string nameOfFile(const testing::TestParamInfo<std::string> &Info) {
  std::string Name = sys::path::stem(Info.param).str();
  std::replace_if(
      Name.begin(), Name.end(), [](char C) { return !isAlnum(C); }, '_');
  return Name;
}

Shell::Shell() {
  SmallString<64> Path;
  if (std::error_code Fault = sys::fs::createUniqueDirectory("allocfn", Path))
    throw std::runtime_error(Fault.message());
  Folder = Path.str().str();
}

Shell::~Shell() { (void)sys::fs::remove_directories(Folder); }

std::string Shell::path(const std::string &Name) const {
  return Folder + "/" + Name;
}

void Shell::write(const std::string &Name, const std::string &Bytes) const {
  std::ofstream(path(Name), std::ios::binary) << Bytes;
}

Outcome Shell::run(const std::string &Command) const {
  std::string Script =
      "export SOURCE='" ALLOCFN_SOURCE_DIR "' BUILD='" ALLOCFN_BINARY_DIR
      "' LLVM_BIN='" ALLOCFN_LLVM_BIN "' CMAKE='" ALLOCFN_CMAKE "'\n"
      "INPUTS=$SOURCE/unittests/Inputs PLUGIN=$BUILD/lib/AllocFnPlugin.so\n"
      "PATH=$BUILD/bin:$LLVM_BIN:$PATH\n"
      "cd '" +
      Folder + "' && exec </dev/null >.out 2>.err\n" + Command;
  int Status = sys::ExecuteAndWait("/bin/sh", {"sh", "-ec", Script});
  return {Status, readFile(path(".out")), readFile(path(".err"))};
}

std::string Shell::output(const std::string &Command) const {
  Outcome Result = run(Command);
  if (Result.Status != 0)
    throw std::runtime_error(Command + "\nended with status " +
                             itostr(Result.Status) + ":\n" + Result.Out +
                             Result.Err);
  return Result.Out;
}

} // namespace allocfn::test
