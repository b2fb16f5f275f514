#include "Infer/Program.h"

#include "Infer/Judge.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace allocfn::test {

/// Returns the C functions through which the harness calls \p Wrappers.
static std::string callsOf(const std::vector<Wrapper> &Wrappers) {
  std::string Text = "#include \"calls.h\"\n", Table;
  for (const Wrapper &W : Wrappers) {
    std::vector<std::string> Arguments;
    Arguments.reserve(W.Parameters.size());
    for (Role Parameter : W.Parameters)
      Arguments.push_back(std::string("c->") + parameterName(Parameter));
    const char *Result = W.ResultType == "void"  ? ""
                         : W.ResultType == "int" ? "c->status = "
                                                 : "c->result = ";
    Text += W.prototype() + ";\nstatic void call_" + W.Name +
            "(struct call *c) { " + Result + W.Name + "(" +
            join(Arguments, ", ") + "); }\n";
    Table += "{call_" + W.Name;
    if (!W.CountedBy.empty()) {
      for (const char *Action : {"hold_", "drop_"}) {
        Text += "void " + (Action + W.CountedBy) + "(void *);\n";
        Table += ", " + (Action + W.CountedBy);
      }
    }
    Table += "}, ";
  }
  return Text + "const struct wrapper wrappers[] = {" + Table + "};\n";
}

static uint32_t rolesOf(const Wrapper &W) {
  uint32_t Roles = 0;
  for (Role Parameter : W.Parameters)
    Roles |= 1U << Parameter;
  return Roles;
}

/// Returns the families of the blocks that an entry is tried on. One that does
/// not claim to release `p` gets each that has a layout, and must release none.
static std::vector<std::string> familiesToTry(const Claims &Entry,
                                              const Wrapper &W) {
  if (Entry.has("releases"))
    return Entry.releasedFamilies();
  if (!is_contained(W.Parameters, OldBlock))
    return {"malloc"};
  return {"malloc", "malloc+8", "malloc+16", "heap", "flagged", "_Znwm"};
}

static std::vector<Trial> trialsOf(const Verdict &Subject,
                                   const std::vector<Verdict> &All,
                                   const std::vector<Wrapper> &Wrappers) {
  uint32_t Index = Subject.WrapperIndex, Roles = rolesOf(Wrappers[Index]);
  std::vector<Trial> Trials;
  for (const std::string &Family :
       familiesToTry(Subject.Entry, Wrappers[Index])) {
    if (std::optional<Layout> Known = layoutOf(Family)) {
      Trials.push_back({Index, Roles, -1, Known->Origin, Known->Offset});
      continue;
    }
    for (const Verdict &Maker : All) {
      if (!Maker.Entry.has("result") || Maker.Entry["family"] != Family)
        continue;
      // The maker's alignment decides how large its header is.
      uint32_t OfMaker = rolesOf(Wrappers[Maker.WrapperIndex]) & 1U << AlignTo;
      Trials.push_back(
          {Index, Roles | OfMaker, int32_t(Maker.WrapperIndex), FromMalloc, 0});
    }
  }
  return Trials;
}

Program::Program(std::vector<Wrapper> All) : Wrappers(std::move(All)) {
  std::string InC = "#include \"helpers.h\"\n";
  std::string InCxx = "#include \"cxx_helpers.h\"\n";
  for (const Wrapper &W : Wrappers)
    (W.WrittenIn == Language::C ? InC : InCxx) += W.definition();
  Sh.write("wrappers.c", InC);
  Sh.write("cxx_wrappers.cpp", InCxx);
  Sh.write("calls.c", callsOf(Wrappers));
  Sh.output("cp \"$SOURCE\"/unittests/Infer/harness/* .\n"
            "clang -w -c -O1 harness.c allocator.c\n"
            "clang -w -c -fexceptions calls.c exceptions.cpp");
}

void Program::compile(const std::string &Level) const {
  std::string Link = "clang++ -mllvm -trap-unreachable *.bc *.o -o harness";
  for (const char *Name :
       {"malloc", "calloc", "realloc", "reallocarray", "free", "strdup",
        "strndup", "aligned_alloc", "posix_memalign", "malloc_usable_size",
        "abort", "exit"})
    Link += std::string(" -Wl,--wrap=") + Name;
  Sh.output("clang -w -c -emit-llvm -fno-strict-aliasing wrappers.c "
            "cxx_wrappers.cpp " +
            Level + "\n" + Link);
}

std::string Program::infer() const {
  return Sh.output("\"${ALLOCFN_TOOL:-allocfn}\" infer --config profile.yaml "
                   "wrappers.bc cxx_wrappers.bc");
}

std::vector<std::vector<Observation>>
Program::observe(const std::vector<Trial> &Trials) const {
  Sh.write("trials", {reinterpret_cast<const char *>(Trials.data()),
                      Trials.size() * sizeof(Trial)});
  std::string Bytes = Sh.output("ulimit -t 60; ./harness <trials");
  std::vector<std::vector<Observation>> Calls(Trials.size());
  for (size_t At = 0; At < Bytes.size(); At += sizeof(Observation)) {
    Observation Call;
    Bytes.copy(reinterpret_cast<char *>(&Call), sizeof Call, At);
    Calls.at(Call.Trial).push_back(Call);
  }
  return Calls;
}

std::vector<Verdict> Program::judge(const std::string &Profile) const {
  std::map<std::string, unsigned> Indexes;
  for (unsigned I = 0; I < Wrappers.size(); ++I)
    Indexes[Wrappers[I].Name] = I;

  Sh.write("claims.yaml", Profile);
  std::vector<Verdict> Verdicts;
  std::set<std::string> FreedFamilies;
  for (const json::Object &Entry : jsonLines(Sh.output(
           "allocfn list --json --config profile.yaml --config claims.yaml"))) {
    if (field(Entry, "kind") != "alloc")
      for (const std::string &Family : familiesOf(Entry))
        FreedFamilies.insert(Family);
    auto Found = Indexes.find(field(Entry, "symbol"));
    if (Found != Indexes.end())
      Verdicts.push_back({Found->second, {Entry, Wrappers[Found->second]}});
  }

  std::vector<Trial> Trials;
  std::vector<Verdict *> Subjects;
  for (Verdict &V : Verdicts) {
    for (const std::string &Key : disprovedByProfile(V.Entry, FreedFamilies))
      V.Disproved[Key] = "No call of this program could make that true.";
    append_range(Trials, trialsOf(V, Verdicts, Wrappers));
    Subjects.resize(Trials.size(), &V);
  }

  std::vector<std::vector<Observation>> Calls = observe(Trials);
  for (size_t I = 0; I < Trials.size(); ++I) {
    Verdict &V = *Subjects[I];
    int Maker = Trials[I].Maker;
    V.Calls += Calls[I].size();
    for (const auto &[Key, Call] : disprovedByCalls(V.Entry, Calls[I]))
      V.Disproved.emplace(
          Key, describe(Call, Wrappers[V.WrapperIndex]) +
                   (Maker < 0 ? "" : " p came from:\n" + source(Maker)));
  }
  return Verdicts;
}

std::string Program::source(unsigned Index) const {
  std::string Text;
  for (unsigned Callee : Wrappers[Index].Callees)
    Text += source(Callee);
  return Text + Wrappers[Index].definition();
}

} // namespace allocfn::test
