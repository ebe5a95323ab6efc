#include "CommandLine.h"

#include "ClangOptions.h"
#include "Conda.h"
#include "Inputs.h"
#include "SccFlags.h"

#include "clang/Config/config.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"

#ifndef CLANG_CONFIG_FILE_USER_DIR
#define CLANG_CONFIG_FILE_USER_DIR ""
#endif
#ifndef CLANG_CONFIG_FILE_SYSTEM_DIR
#define CLANG_CONFIG_FILE_SYSTEM_DIR ""
#endif

using namespace llvm;
using namespace llvm::opt;
using namespace clang::options;

namespace scc::driver {
namespace {

using Words = SmallVector<const char *>;

/// LLVM does not say which files a configuration file includes, so this watches it open them.
struct RecordingFileSystem : vfs::ProxyFileSystem {
  using ProxyFileSystem::ProxyFileSystem;
  Strings Opened;

  ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const Twine &Path) override {
    Opened.push_back(Path.str());
    return ProxyFileSystem::openFileForRead(Path);
  }
};

} // namespace

static cl::TokenizerCallback chooseQuoting(ArrayRef<const char *> Arguments) {
  cl::TokenizerCallback Tokenizer = cl::TokenizeGNUCommandLine;
  for (StringRef Argument : Arguments)
    if (Argument.consume_front("--rsp-quoting="))
      Tokenizer =
          Argument == "windows" ? cl::TokenizeWindowsCommandLine : cl::TokenizeGNUCommandLine;
  return Tokenizer;
}

/// The value of the last -fscc-clang, or nothing.
static std::string chosenClang(const ArgList &Args) {
  for (const Arg *A : Args.filtered_reverse(OPT_UNKNOWN, OPT_fplugin_arg)) {
    const std::string Word = shortSpelling(Args.getArgString(A->getIndex()));
    if (StringRef Flag = Word; Flag.consume_front("-fscc-clang="))
      return Flag.str();
  }
  return "";
}

static SmallString<128> realClang(const ArgList &Args, const Surroundings &Around) {
  SmallString<128> Clang;
  const std::string Chosen = chosenClang(Args);
  std::ignore = Around.Files->getRealPath(Chosen.empty() ? Around.Clang : Chosen, Clang);
  return Clang;
}

/// Where clang looks for a configuration file that is named without a folder.
static Strings configFolders(const ArgList &Args, StringRef Clang) {
  std::string User(Args.getLastArgValue(OPT_config_user_dir_EQ, CLANG_CONFIG_FILE_USER_DIR));
  if (const char *Home = std::getenv("HOME"); Home && User.starts_with("~/"))
    User.replace(0, 1, Home);
  return {User, Args.getLastArgValue(OPT_config_system_dir_EQ, CLANG_CONFIG_FILE_SYSTEM_DIR).str(),
          sys::path::parent_path(Clang).str()};
}

/// `TRIPLE-clang.cfg` if there is one, or else whichever of `clang.cfg` and `TRIPLE.cfg` there are.
static Strings findDefaultConfigs(const ArgList &Args, bool CxxDriver,
                                  cl::ExpansionContext &Context) {
  const char *Refusal = std::getenv("CLANG_NO_DEFAULT_CONFIG");
  if (Args.hasArg(OPT_no_default_config) || (Refusal && *Refusal))
    return {};
  Triple Target(Triple::normalize(Args.getLastArgValue(OPT_target, sys::getDefaultTargetTriple())));
  if (Args.hasFlag(OPT_m32, OPT_m64, false))
    Target = Target.get32BitArchVariant();
  const std::string Mode = isCxxMode(Args, CxxDriver) ? "clang++" : "clang";

  Strings Found;
  auto Find = [&](const std::string &Name) {
    SmallString<128> Path;
    if (Context.findConfigFile(Name + ".cfg", Path))
      Found.emplace_back(Path);
  };
  Find(Target.str() + "-" + Mode);
  if (Found.empty()) {
    Find(Mode);
    Find(Target.str());
  }
  return Found;
}

/// The words of all the configuration files that apply, in clang's order.
static Expected<Words> readConfigs(const ArgList &Args, bool CxxDriver, const Surroundings &Around,
                                   BumpPtrAllocator &Storage, Strings &Read) {
  const SmallString<128> Clang = realClang(Args, Around);
  const Strings Folders = configFolders(Args, Clang);
  const SmallVector<StringRef> FolderNames(Folders.begin(), Folders.end());
  RecordingFileSystem Files(Around.Files);
  cl::ExpansionContext Context(Storage, cl::tokenizeConfigFile);
  Context.setVFS(&Files).setSearchDirs(FolderNames);

  Words All;
  Strings Paths = findDefaultConfigs(Args, CxxDriver, Context);
  if (!Args.hasArg(OPT__sysroot_EQ))
    for (const std::string &Flag : flagsForSystem(Clang, isCxxMode(Args, CxxDriver), *Around.Files))
      All.push_back(StringSaver(Storage).save(Flag).begin());
  if (!All.empty())
    erase_if(Paths, isCondaConfig);
  for (const std::string &Name : Args.getAllArgValues(OPT_config)) {
    SmallString<128> Path;
    if (!Context.findConfigFile(Name, Path))
      return createStringError("configuration file '" + Name + "' cannot be found" +
                               (sys::path::has_parent_path(Name)
                                    ? ""
                                    : "; write './" + Name + "' for one in this folder"));
    Paths.emplace_back(Path);
  }
  for (const std::string &Path : Paths) {
    Words OfFile;
    if (Error E = Context.readConfigFile(Path, OfFile))
      return createFileError(Path, std::move(E));
    All.append(OfFile);
  }
  Read = std::move(Files.Opened);
  return All;
}

/// Clang never calls a flag from a configuration file unused.
static void appendQuietly(const Words &Flags, Words &Out) {
  if (Flags.empty())
    return;
  Out.push_back("--start-no-unused-arguments");
  Out.append(Flags);
  Out.push_back("--end-no-unused-arguments");
}

/// The runtime must follow the inputs and `--` would make it one of them, so the `--` goes too.
static void appendAllButConfigs(const ArgList &Args, ArrayRef<const char *> Given,
                                StringSaver Saver, Words &Out) {
  const SmallVector<const Arg *> Parsed(Args.begin(), Args.end());
  for (auto [Number, A] : enumerate(Parsed)) {
    const size_t End = A == Parsed.back() ? Given.size() : Parsed[Number + 1]->getIndex();
    if (A->getOption().matches(OPT__DASH_DASH))
      for (StringRef Name : A->getValues())
        Out.push_back(
            Saver.save((Name.starts_with("-") && Name != "-" ? "./" : "") + Name).begin());
    else if (!A->getOption().matches(OPT_config))
      append_range(Out, Given.take_front(End).drop_front(A->getIndex()));
  }
}

Expected<CommandLine> spellOut(ArrayRef<const char *> Arguments, bool CxxDriver,
                               const Surroundings &Around, BumpPtrAllocator &Storage) {
  Words Given(Arguments);
  if (Error E = cl::ExpansionContext(Storage, chooseQuoting(Given))
                    .setVFS(Around.Files.get())
                    .expandResponseFiles(Given))
    return E;
  unsigned MissingAt = 0;
  unsigned MissingValues = 0;
  const InputArgList Args = clang::getDriverOptTable().ParseArgs(Given, MissingAt, MissingValues,
                                                                 Visibility(ClangOption));
  if (MissingValues || isInternalCommand(Given))
    return CommandLine{Given, {}};

  CommandLine Line;
  Expected<Words> Configured = readConfigs(Args, CxxDriver, Around, Storage, Line.ConfigFiles);
  if (!Configured)
    return Configured.takeError();
  Words First;
  Words Last; // A `$` puts a flag after the inputs, as a library needs.
  for (const char *Word : *Configured)
    Word[0] == '$' && Word[1] ? Last.push_back(Word + 1) : First.push_back(Word);

  // Another build of clang may have been given folders that we do not know of.
  if (chosenClang(Args).empty() || !Line.ConfigFiles.empty() || !Configured->empty())
    Line.Arguments.push_back("--no-default-config");
  appendQuietly(First, Line.Arguments);
  appendAllButConfigs(Args, Given, StringSaver(Storage), Line.Arguments);
  if (classifyInputs(Args).Any)
    appendQuietly(Last, Line.Arguments);
  return Line;
}

bool isInternalCommand(ArrayRef<const char *> Arguments) {
  return !Arguments.empty() && StringRef(Arguments.front()).starts_with("-cc1");
}

bool isCxxMode(const ArgList &Args, bool CxxDriver) {
  return Args.getLastArgValue(OPT_driver_mode, CxxDriver ? "g++" : "gcc") == "g++";
}

} // namespace scc::driver
