#include "Config/ActiveProfiles.h"

#include "Config/Shipped.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace allocfn::detail {

/// Returns true if \p Wanted is empty or names one component of a triple, by
/// LLVM's canonical name or as the triple spells it, such as `arm64` or `none`.
static bool fitsComponent(Names Wanted, StringRef Canonical,
                          StringRef Written) {
  return Wanted.empty() || any_of(Wanted, [&](StringRef Name) {
           if (Name.consume_back("*"))
             return compat::startsWith(Canonical, Name) ||
                    compat::startsWith(Written, Name);
           return Name == Canonical || Name == Written;
         });
}

/// Like fitsComponent. A system that LLVM does not know, such as `uclibc`, is
/// still a system: `unknown` fits only where the triple names none.
static bool fitsSystem(Names Wanted, StringRef Canonical, StringRef Written) {
  Written = Written.rtrim("0123456789.");
  bool Foreign =
      Canonical == "unknown" && !Written.empty() && Written != "none";
  return fitsComponent(Wanted, Foreign ? Written : Canonical, Written);
}

/// These return true if LLVM parses \p Name, such as `amd64` or `win32`, as the
/// target's architecture or system.
static bool isAliasOfArch(StringRef Name, const Triple &Target) {
  Triple Named(Name);
  Triple::ArchType Arch = Named.getArch() == Triple::UnknownArch
                              ? Triple::getArchTypeForLLVMName(Name)
                              : Named.getArch();
  return Arch != Triple::UnknownArch && Arch == Target.getArch() &&
         Named.getSubArch() == Triple::NoSubArch;
}

static bool isAliasOfOS(StringRef Name, const Triple &Target) {
  return Target.getOS() != Triple::UnknownOS &&
         Triple("", "", Name).getOS() == Target.getOS();
}

void ActiveProfiles::resolveAliases(const When &W) {
  auto Resolve = [&](Names Wanted, StringMap<bool> &Aliases, auto IsAlias) {
    for (StringRef Name : Wanted)
      if (auto [Slot, New] = Aliases.try_emplace(Name); New)
        Slot->second = Name.back() != '*' && IsAlias(Name, Target);
  };
  Resolve(W.Arch, ArchAliases, isAliasOfArch);
  Resolve(W.OS, OSAliases, isAliasOfOS);
}

bool ActiveProfiles::fits(const When &W) const {
  if (W.Arch.empty() && W.Vendor.empty() && W.OS.empty() && W.Env.empty())
    return true;
  auto AnyAlias = [](Names Wanted, const StringMap<bool> &Aliases) {
    return any_of(Wanted, [&](StringRef Name) { return Aliases.lookup(Name); });
  };
  return (fitsComponent(W.Arch, Triple::getArchTypeName(Target.getArch()),
                        Target.getArchName()) ||
          AnyAlias(W.Arch, ArchAliases)) &&
         fitsComponent(W.Vendor, Triple::getVendorTypeName(Target.getVendor()),
                       Target.getVendorName()) &&
         (fitsSystem(W.OS, Triple::getOSTypeName(Target.getOS()),
                     Target.getOSName()) ||
          AnyAlias(W.OS, OSAliases)) &&
         fitsSystem(W.Env,
                    Triple::getEnvironmentTypeName(Target.getEnvironment()),
                    Target.getEnvironmentName());
}

void ActiveProfiles::addLibrary(const Profile &Library, bool Implied) {
  erase_if(Parts, [&](const Part &P) { return P.File == &Library; });
  Parts.push_back({&Library, Implied});
}

void ActiveProfiles::addLibraries(Names Use, bool Implied) {
  for (StringRef Name : Use)
    addLibrary(*findLibrary(Name), Implied);
}

void ActiveProfiles::addTarget(const Profile &File) {
  addLibraries(File.Use, true);
  Parts.push_back({&File, true});
}

template <typename T>
static void overrule(std::optional<T> &Fact, const std::optional<T> &Later) {
  if (Later)
    Fact = Later;
}

ActiveProfiles::ActiveProfiles(Triple Target, const Config &C)
    : Target(std::move(Target)), Source(C), Freestanding(C.Freestanding) {
  // Only users write aliases: a test holds shipped files to LLVM's own names.
  for (const auto &File : C.Profiles) {
    resolveAliases(File->Applies);
    for (const Entry &E : File->Entries)
      resolveAliases(E.Applies);
    for (const SizeQuery &Query : File->SizeQueries)
      resolveAliases(Query.Function.Applies);
    for (const DefaultAlignment &Row : File->Alignments)
      resolveAliases(Row.Applies);
  }

  for (const Profile &File : Shipped.Targets)
    if (!File.Applies.isAlways() && fits(File.Applies))
      addTarget(File);
  if (Parts.empty())
    for (const Profile &File : Shipped.Targets)
      if (File.Applies.isAlways())
        addTarget(File);

  for (const Profile *Library : C.Libraries)
    addLibrary(*Library, false);
  for (const auto &File : C.Profiles)
    if (fits(File->Applies))
      addLibraries(File->Use, false);
  for (const auto &File : C.Profiles)
    if (fits(File->Applies))
      Parts.push_back({File.get(), false});

  for (const Part &P : Parts) {
    const TargetFacts &Later = P.File->Target;
    overrule(Facts.IntBits, Later.IntBits);
    overrule(Facts.LongBits, Later.LongBits);
    overrule(Facts.SizeBits, Later.SizeBits);
    overrule(Facts.Heap, Later.Heap);
    Freestanding |= P.File->Freestanding;
  }
}

} // namespace allocfn::detail
