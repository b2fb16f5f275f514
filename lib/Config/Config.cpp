#include "allocfn/Config.h"

#include "Config/Shipped.h"
#include "Format/ProfileParser.h"
#include "Support/Text.h"

using namespace llvm;

namespace allocfn {

using detail::Shipped;
using ProfilePointer = std::shared_ptr<const detail::Profile>;

std::vector<Library> shippedLibraries() {
  std::vector<Library> All;
  for (const detail::Profile &P : Shipped.Libraries)
    All.push_back({P.Name, P.Description});
  return All;
}

Error Config::use(StringRef Name) {
  const detail::Profile *Found = detail::findLibrary(Name);
  if (!Found)
    return detail::makeError(
        detail::unknownLibraryMessage(Name, Shipped.LibraryNames));
  Libraries.push_back(Found);
  return Error::success();
}

static Error append(Expected<ProfilePointer> Parsed,
                    std::vector<ProfilePointer> &Profiles) {
  if (!Parsed)
    return Parsed.takeError();
  Profiles.push_back(std::move(*Parsed));
  return Error::success();
}

static detail::Precedents
precedents(const std::vector<const detail::Profile *> &Libraries,
           const std::vector<ProfilePointer> &Profiles) {
  detail::Precedents Earlier = detail::shippedPrecedents();
  Earlier.Asked = Libraries;
  for (const ProfilePointer &File : Profiles) {
    Earlier.ask(File->Use);
    Earlier.Files.push_back(File.get());
  }
  return Earlier;
}

Error Config::addFile(StringRef Path) {
  return append(detail::loadProfile(Path, Shipped.LibraryNames,
                                    precedents(Libraries, Profiles)),
                Profiles);
}

Error Config::addText(StringRef Text, StringRef Name) {
  return append(detail::parseProfile(Text, Name, Shipped.LibraryNames,

                                     precedents(Libraries, Profiles)),
                Profiles);
}

Error Config::addLike(StringRef Symbol, StringRef Existing) {
  return append(detail::makeLikeProfile(Symbol, Existing,
                                        precedents(Libraries, Profiles)),
                Profiles);
}

} // namespace allocfn
