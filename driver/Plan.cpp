#include "Plan.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <map>

using namespace llvm;

namespace scc::driver {

constexpr StringRef CoreArchive = "libscc-core.a";
constexpr StringRef HeapArchive = "libscc-heap.a";
constexpr StringRef NewArchive = "libscc-new.a";
constexpr StringRef AsanArchive = "libscc-asan.a";

/// The runtime needs libc, so a program that has none can be neither given it nor checked.
static bool isBareExecutable(const Request &R) {
  return R.Makes == Goal::Executable && !R.DefaultLibc && !R.Link.LibcAt;
}

static bool isChecked(const Request &R) {
  return R.HasSource && !R.ForKernel && !R.Sanitize.AddressTurnedOff && !isBareExecutable(R);
}

static bool followsValues(const Request &R) { return R.Sanitize.Memory || R.Scc.Uninitialized; }

/// MSan has the __sanitizer_ part of it too.
static bool wantsAsanInterface(const Request &R) {
  return R.Sanitize.Address || R.Sanitize.Leak || R.Sanitize.Memory;
}

/// What only an executable may hold, since a process has one of each.
static SmallVector<StringRef> processArchives(const Request &R) {
  SmallVector<StringRef> Names;
  if (R.LinksCxxLibrary && !R.Scc.SystemHeap)
    Names.push_back(NewArchive);
  Names.push_back(R.Scc.SystemHeap ? "libscc-system-heap.a" : HeapArchive);
  if (wantsAsanInterface(R))
    Names.push_back(AsanArchive);
  if (R.Sanitize.ClangRuntime)
    Names.push_back("libscc-sanitizer-hooks.a");
  return Names;
}

Strings runtimeArchives(const Request &R, const Installation &Install) {
  Strings Paths;
  if (!R.Link.Shared)
    for (StringRef Name : processArchives(R))
      Paths.push_back(Install.path(Name));
  else if (wantsAsanInterface(R)) // So that the library links under --no-undefined.
    Paths.push_back(Install.path(AsanArchive));
  Paths.push_back(Install.path(CoreArchive));
  return Paths;
}

static bool escapesVersionScript(const Request &R) {
  return R.Link.HasVersionScript && !R.Link.IsMold && !R.Static;
}

/// What to link for a process archive, so that libc finds our malloc whatever the link hides.
/// cmake/ExportedObjects.cmake makes these files, and says why they work.
static std::string exportableForm(const Request &R, StringRef Archive) {
  return (sys::path::stem(Archive) + (escapesVersionScript(R) ? "-unversioned.o" : ".o")).str();
}

/// A path less its ".before.bc", or a folder with a final slash: there each source lends its name.
static std::string keptBitcodePrefix(const Request &R) {
  StringRef Output = R.Output;
  if (Output.empty() || Output == "-" || Output.starts_with("/dev/"))
    return "./";
  if (R.Makes == Goal::Compile)
    return Output.drop_back(sys::path::extension(Output).size()).str();
  StringRef Folder = sys::path::parent_path(Output);
  return Folder.empty() ? "./" : Folder.str() + "/";
}

/// The program's default options, in the syntax of SCC_OPTIONS.
static Expected<std::string> builtInOptions(const Request &R) {
  Strings Options;
  for (auto [Option, Path] : {std::pair<StringRef, StringRef>{"log_path", R.Scc.LogFile},
                              {"report_folder", R.Scc.ReportFolder}}) {
    const StringRef Quote = Path.contains('"') ? "'" : "\"";
    if (Path.contains(Quote))
      return createStringError("the path '" + Path + "' cannot hold both kinds of quote");
    if (!Path.empty())
      Options.push_back((Option + "=" + Quote + Path + Quote).str());
  }
  if (R.Sanitize.Leak)
    Options.emplace_back("detect_leaks=1");
  if (R.Sanitize.RecoversFromMemory)
    Options.emplace_back("halt_on_error=0");
  return join(Options, ":");
}

namespace {

/// Appends the driver's additions to a plan that holds the user's arguments.
class Additions {
public:
  Additions(const Request &R, const Installation &Install, Plan &P)
      : R(R), Install(Install), P(P) {}

  void forPreprocessor();
  void forCache();
  Error forCompiler();
  void forLinker();

private:
  void add(const Twine &Argument) { P.Arguments.push_back(Argument.str()); }
  /// Unlike the plain spellings, -Xclang reaches neither the assembler nor an LTO link.
  void addForFrontend(const Twine &Argument) {
    add("-Xclang");
    add(Argument);
  }
  void addForLlvm(const Twine &Argument) {
    addForFrontend("-mllvm");
    addForFrontend(Argument);
  }
  /// Unlike -Wl, this leaves the commas in a path alone.
  void addForLinker(const Twine &Argument) {
    add("-Xlinker");
    add(Argument);
  }
  void addPluginOptions();
  std::string interceptorsArgument();
  void addProcessArchives();
  void addProcessPart();

  const Request &R;
  const Installation &Install;
  Plan &P;
};

} // namespace

void Additions::forPreprocessor() {
  // Folders that hold only our headers: the prefix's include/ could change what configure finds.
  add("-idirafter" + Install.path("include"));
  if (!isChecked(R))
    return;
  add("-idirafter" + Install.path("checked-include"));

  // The kernel flavour defines ASan's feature macros without making the front end call into ASan's
  // runtime. The plugin keeps ASan's pass from running.
  if (R.Sanitize.Address)
    addForFrontend("-fsanitize=kernel-address");
  if (R.Sanitize.Leak)
    addForFrontend("-fsanitize=leak");
  if (followsValues(R))
    addForFrontend("-fsanitize=memory");

  append_range(P.Parts, Strings{Install.passPlugin(), Install.frontendPlugin()});
  append_range(P.PluginInputs, concat<const std::string>(R.Scc.AllocatorFiles, R.Scc.IgnoreLists,
                                                         R.Sanitize.IgnoreLists));
  for (const std::string &File : P.PluginInputs)
    addForFrontend("-fdepfile-entry=" + File);
}

void Additions::forCache() {
  P.Influences.push_back(P.Program);
  append_range(P.Influences, concat<const std::string>(P.Parts, R.ConfigFiles));
  for (const std::string &File : P.Influences) // For ccache's depend mode.
    addForFrontend("-fdepfile-entry=" + File);
  append_range(P.Influences, P.PluginInputs);
}

void Additions::addPluginOptions() {
  const Settings &Scc = R.Scc;
  const std::initializer_list<std::pair<bool, StringRef>> Switches = {
      {Scc.Fields, "-scc-fields"},
      {R.Freestanding, "-scc-freestanding"},
      {Scc.NoContainers, "-scc-no-containers"},
      {Scc.NoMembers, "-scc-no-members"},
      {R.Sanitize.PointerCompare, "-scc-pointer-compare"},
      {R.Sanitize.PointerSubtract, "-scc-pointer-subtract"},
      {Scc.SystemHeap, "-scc-heap=system"},
      {Scc.RenderScript, "-scc-renderscript"},
      {Scc.Stats, "-scc-stats"},
      {Scc.StrictPointers, "-scc-strict-pointers"},
      {followsValues(R), "-scc-uninitialized"},
      {R.Sanitize.ChecksCalls, "-scc-eager-checks"},
      {Scc.UseAfterReturn || R.Sanitize.UseAfterReturn, "-scc-use-after-return"},
      {R.Sanitize.UseAfterReturnByOption, "-scc-use-after-return-by-option"},
      {R.Sanitize.Address, "-scc-replace-asan"},
      {R.Sanitize.Address || followsValues(R), "-ignore-redundant-instrumentation"},
  };
  for (auto [On, Option] : Switches)
    if (On)
      addForLlvm(Option);
  for (const std::string &File : Scc.AllocatorFiles)
    addForLlvm("-scc-allocators=" + File);
  for (const std::string &File : concat<const std::string>(Scc.IgnoreLists, R.Sanitize.IgnoreLists))
    addForLlvm("-scc-ignorelist=" + File);
  if (R.Sanitize.TrackOrigins)
    addForLlvm("-scc-track-origins=" + Twine(R.Sanitize.TrackOrigins));
  if (Scc.KeepBitcode)
    addForLlvm("-scc-keep-bitcode=" + keptBitcodePrefix(R));
}

Error Additions::forCompiler() {
  addForFrontend("-fpass-plugin=" + Install.passPlugin());
  add("-fplugin=" +
      Install.passPlugin()); // Before 22, clang would load it too late for its options.
  add("-fplugin=" + Install.frontendPlugin());
  addPluginOptions();
  addForLlvm("-scc-explain=" + Install.explainer());
  Expected<std::string> BuiltIn = builtInOptions(R);
  if (!BuiltIn)
    return BuiltIn.takeError();
  if (!BuiltIn->empty())
    addForLlvm("-scc-built-in-options=" + *BuiltIn);

  if (R.Sanitize.UseAfterScope) // Marks scopes at -O0 too.
    addForFrontend("-fsanitize-address-use-after-scope");
  if (followsValues(R) && R.Sanitize.PoisonsInDestructors)
    addForFrontend("-fsanitize-memory-use-after-dtor");
  if (followsValues(R) && !R.Sanitize.ChecksCalls)
    addForFrontend("-fno-sanitize-memory-param-retval");
  add("-fno-discard-value-names"); // Reports name locals without -g too.
  // malloc and free record their callers by following frame pointers. A leaf calls neither.
  if (R.OmitsFramePointersByDefault) {
    add("-fno-omit-frame-pointer");
    if (!R.WantsLeafFramePointers)
      add("-momit-leaf-frame-pointer");
  }
  // The runtime knows a local's function by its one entry in the unwind tables.
  if (R.SplitsFunctions) {
    add("-fbasic-block-sections=none");
    add("-fno-split-machine-functions");
  }
  if (!R.ChoseDebugInfo && R.SavesTemporaries) // The assembler warns about DWARF 5's checksums.
    add("-gdwarf-4");
  if (!R.ChoseDebugInfo)
    add("-gline-tables-only");
  if (R.Scc.RenderScript)
    add("-Wno-override-module");
  return Error::success();
}

/// From the usual archive the linker takes only the functions that nothing before it has defined.
std::string Additions::interceptorsArgument() {
  constexpr StringRef WeakArchive = "libscc-weak-interceptors.a";
  std::string File = exportableForm(R, WeakArchive);
  // Without ASan, clang gives libFuzzer comparisons of its own, which check nothing. --defsym
  // outranks them, but gold does not relocate a pointer to such a symbol.
  const bool OutranksFuzzer = R.Sanitize.Fuzzer && !R.Link.IsGold;
  const bool AreWeak = escapesVersionScript(R) || R.Link.HidesArchives || OutranksFuzzer;
  if (!AreWeak)
    File = "libscc-interceptors.a";
  P.Parts.push_back(Install.path(File));
  std::string Argument = "-Wl,--undefined=__scc_skip_interceptor,--push-state,";
  Argument += (AreWeak ? "--whole-archive,-l:" : "--no-whole-archive,-l:") + File + ",--pop-state";
  if (OutranksFuzzer)
    for (StringRef Name : {"bcmp", "memcmp", "memmem", "strcasecmp", "strcasestr", "strcmp",
                           "strncasecmp", "strncmp", "strstr"})
      Argument += (",--defsym=" + Name + "=__scc_interceptor_" + Name).str();
  return Argument;
}

/// Our malloc and operator new are weak. So where the user names libc or the C++ library, ours go
/// right before it, or the linker would take that library's.
void Additions::addProcessArchives() {
  std::multimap<std::ptrdiff_t, std::string> Insertions;
  for (StringRef Archive : processArchives(R)) {
    const std::optional<size_t> Rival = Archive == HeapArchive  ? R.Link.LibcAt
                                        : Archive == NewArchive ? R.Link.CxxLibraryAt
                                                                : std::nullopt;
    const std::string File = exportableForm(R, Archive);
    P.Parts.push_back(Install.path(File));
    // CMake copies each archive path and -lNAME that it sees in `-v` output into other links, shared
    // libraries among them. It passes over -l:FILE and --library-path.
    Insertions.emplace(Rival.value_or(P.Arguments.size()),
                       "-Wl,--push-state,--whole-archive,-l:" + File + ",--pop-state");
  }
  if (!R.Static)
    Insertions.emplace(R.Link.LibcAt.value_or(P.Arguments.size()), interceptorsArgument());
  for (const auto &[Position, Argument] : reverse(Insertions))
    P.Arguments.insert(P.Arguments.begin() + Position, Argument);
  addForLinker("--library-path=" + Install.LibraryDir);
}

void Additions::addProcessPart() {
  addProcessArchives();
  if (!R.Static) { // A library that is opened later must find the same malloc.
    P.Parts.push_back(Install.path("exports.list"));
    addForLinker("--dynamic-list=" + P.Parts.back());
  }
  if (R.Static) {
    addForLinker("--eh-frame-hdr"); // Reports unwind by this table, which clang leaves out here.
    addForLinker("--defsym=__scc_allocate_tls=_dl_allocate_tls"); // For the leak check.
  }
  if (R.Scc.SystemHeap)
    for (StringRef Name : {"free", "realloc", "malloc_usable_size"})
      addForLinker("--wrap=" + Name);
  if (R.Sanitize.ClangRuntime) // See runtime/asan/hooks.c.
    for (StringRef Name : {"set_death_callback", "install_malloc_and_free_hooks", "set_report_path",
                           "get_report_path", "set_report_fd"})
      addForLinker("--wrap=__sanitizer_" + Name);
  if (R.Sanitize.ClangRuntime) // See runtime/asan/ubsan_findings.c.
    addForLinker("--wrap=_ZN7__ubsan23UndefinedBehaviorReportC1EPKcRNS_8LocationERN11__"
                 "sanitizer20InternalScopedStringE");
  if (R.Link.TakesWholeCxxLibrary) // Its operator new beats ours, and the runtime is to say so.
    addForLinker("--defsym=__scc_has_whole_cxx_library=__scc_init");
  if (R.Sanitize.Address || R.Sanitize.Leak)
    addForLinker("--undefined=__scc_poses_as_asan");
  if (R.Sanitize.Memory)
    addForLinker("--undefined=__scc_poses_as_msan");
  if (followsValues(R)) // libFuzzer, and libraries that are opened later, look for the interface.
    for (StringRef Name : {"__msan_init", "__msan_unpoison"})
      addForLinker("--undefined=" + Name);
  if (R.Scc.UnlimitedQuarantine)
    addForLinker("--undefined=__scc_unlimited_quarantine");
}

/// The runtime follows the user's inputs, so that an allocator in one of their archives is still
/// pulled in, and beats our weak one.
void Additions::forLinker() {
  Strings Archives = runtimeArchives(R, Install);
  append_range(P.Parts, Archives);
  addForLinker("--push-state");
  if (R.Makes == Goal::Executable) {
    addProcessPart();
    Archives = {Install.path(CoreArchive)};
  }
  addForLinker("--no-whole-archive");
  for (const std::string &Archive : Archives)
    addForLinker(Archive);
  // Clang links these for a sanitizer's runtime, and builds have come to rely on it.
  if (R.Makes == Goal::Executable && R.DefaultLibc && wantsAsanInterface(R))
    for (StringRef Word : {"--as-needed", "-lpthread", "-lrt", "-lm", "-ldl", "-lresolv"})
      addForLinker(Word);
  if (!R.DefaultLibc) { // The user's -lc, if any, came too early to serve the runtime.
    addForLinker("--as-needed");
    addForLinker("-lc");
  }
  addForLinker("--pop-state");
}

Expected<Plan> makePlan(const Request &R, const Installation &Install, bool UnderCache) {
  Plan P;
  P.Program = Install.Clang;
  P.Arguments = R.ClangArguments;
  if (R.Makes == Goal::PassThrough)
    return P;

  P.MakesTemporaries = R.HasSource && R.Makes > Goal::Compile;
  Additions Add(R, Install, P);
  P.Arguments.emplace_back("--start-no-unused-arguments");
  Add.forPreprocessor();
  if (UnderCache)
    Add.forCache();
  if (isChecked(R) && R.Makes != Goal::Preprocess)
    if (Error E = Add.forCompiler())
      return E;
  if (R.Makes == Goal::SharedLibrary || (R.Makes == Goal::Executable && !isBareExecutable(R)))
    Add.forLinker();
  P.Arguments.emplace_back("--end-no-unused-arguments");
  return P;
}

} // namespace scc::driver
