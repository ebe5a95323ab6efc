// Parses with clang's own option table, so that the driver and clang always agree on what is an
// option, what is an option's value and what is an input.
#include "Request.h"

#include "ClangOptions.h"
#include "CommandLine.h"
#include "Inputs.h"
#include "LinkerArguments.h"
#include "SanitizerFlags.h"
#include "SccFlags.h"

#include "llvm/Option/ArgList.h"
#include "llvm/Support/Path.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace llvm::opt;
using namespace clang::options;

namespace scc::driver {

static Goal findGoal(const ArgList &Args, const Inputs &Found, const LinkLine &Link) {
  if (!Found.Any)
    return Goal::PassThrough;
  if (Args.hasArg(OPT_E, OPT_M, OPT_MM))
    return Goal::Preprocess;
  if (!Found.ForLinker || Args.hasArg(OPT_Action_Group, OPT__analyze, OPT_emit_ast,
                                      OPT_fmodule_header, OPT_fmodule_header_EQ))
    return Goal::Compile;
  if (Args.hasArg(OPT_r, OPT_emit_static_lib) || Link.Relocatable)
    return Goal::PartialLink;
  return Link.Shared ? Goal::SharedLibrary : Goal::Executable;
}

/// Returns the argument that selects a target we cannot check, if there is one.
static const Arg *findUnsupportedTarget(const ArgList &Args) {
  if (const Arg *A = Args.getLastArg(OPT_m16, OPT_m32, OPT_mx32, OPT_m64))
    if (!A->getOption().matches(OPT_m64))
      return A;
  if (const Arg *A = Args.getLastArg(OPT_target)) {
    Triple Target(Triple::normalize(A->getValue()));
    if (Target.getArch() != Triple::x86_64 || !Target.isOSLinux() ||
        !is_contained({Triple::GNU, Triple::UnknownEnvironment}, Target.getEnvironment()))
      return A;
  }
  return Args.getLastArg(OPT_offload_arch_EQ, OffloadTargetsOption);
}

static Error checkTarget(const ArgList &Args, const Inputs &Found) {
  std::string Culprit = Found.ForDevice;
  if (const Arg *A = findUnsupportedTarget(Args))
    Culprit = A->getAsString(Args);
  if (Culprit.empty())
    return Error::success();
  return createStringError("'" + Culprit +
                           "' is not supported: only x86-64 Linux with glibc can be checked");
}

static bool omitsFramePointersByDefault(const ArgList &Args) {
  const Arg *Level = Args.getLastArg(OPT_O_Group);
  return Level && !Level->getOption().matches(OPT_O0) &&
         !Args.hasArg(OPT_fomit_frame_pointer, OPT_fno_omit_frame_pointer);
}

static bool splitsFunctions(const ArgList &Args) {
  StringRef Sections = Args.getLastArgValue(OPT_fbasic_block_sections_EQ);
  return Sections == "all" || Sections.starts_with("list=") ||
         Args.hasFlag(OPT_fsplit_machine_functions, OPT_fno_split_machine_functions, false);
}

static void describeBuild(const ArgList &Args, Request &R) {
  R.Output = Args.getLastArgValue(OPT_o);
  R.Sysroot = Args.getLastArgValue(OPT__sysroot_EQ);
  R.Freestanding = Args.hasFlag(OPT_ffreestanding, OPT_fhosted, false);
  R.ForKernel = Args.getLastArgValue(OPT_mcmodel_EQ) == "kernel";
  R.ChoseDebugInfo = Args.hasArg(OPT_g_Group);
  R.SavesTemporaries = Args.hasArg(OPT_save_temps_EQ);
  R.OmitsFramePointersByDefault = omitsFramePointersByDefault(Args);
  R.WantsLeafFramePointers =
      Args.hasFlag(OPT_mno_omit_leaf_frame_pointer, OPT_momit_leaf_frame_pointer, false);
  R.SplitsFunctions = splitsFunctions(Args);
  R.Link.Shared |= Args.hasArg(OPT_shared);
  R.Link.IsMold |= std::getenv("MOLD_PATH") != nullptr; // Set by `mold -run`.
  R.Static = Args.hasArg(OPT_static, OPT_static_pie);
  R.DefaultLibc = !Args.hasArg(OPT_nostdlib, OPT_nodefaultlibs, OPT_nolibc);
  R.LinksCxxLibrary =
      (isCxxMode(Args, R.CxxDriver) && R.DefaultLibc && !Args.hasArg(OPT_nostdlibxx)) ||
      R.Link.CxxLibraryAt || R.Sanitize.Fuzzer;
}

/// Fills in R from a line that refers to no response file or configuration file.
static Error parseArguments(ArrayRef<const char *> Arguments, vfs::FileSystem &Files, Request &R) {
  LinkerArgumentReader ForLinker(Files, R.Link);
  InputArgList Args(Arguments.begin(), Arguments.end());
  for (unsigned Next = 0; Next < Arguments.size();) {
    unsigned First = Next;
    if (isSccFlag(Arguments[First])) {
      if (Error E = parseSccFlag(Arguments, Next, R.Scc))
        return E;
      continue;
    }
    if (StringRef(Arguments[First]).empty()) { // Clang skips these too.
      ++Next;
      continue;
    }
    Arg *A = clang::getDriverOptTable().ParseOneArg(Args, Next, Visibility(ClangOption)).release();
    if (!A) { // Its value is missing, and whatever we appended would be taken for it.
      R.ClangArguments.insert(R.ClangArguments.end(), Arguments.begin() + First, Arguments.end());
      return Error::success();
    }
    Args.append(A);
    if (!rewriteSanitizerFlag(*A, R.ClangArguments) && !ForLinker.read(*A, R.ClangArguments))
      append_range(R.ClangArguments, Arguments.slice(First, Next - First));
  }

  R.Sanitize = readSanitizers(Args);
  describeBuild(Args, R);
  Inputs Found = classifyInputs(Args);
  R.Makes = findGoal(Args, Found, R.Link);
  R.HasSource = Found.Source;
  if (Args.hasArg(OPT_c, OPT_S) && !Args.hasArg(OPT_fsyntax_only))
    R.PreprocessedInput = Found.Preprocessed;
  if (R.Makes == Goal::PassThrough)
    return Error::success();

  if (Error E = checkSanitizers(Args))
    return E;
  if (Error E = checkTarget(Args, Found)) {
    if (!R.Freestanding)
      return E;
    consumeError(std::move(E)); // Firmware and the like are not checked on any target.
    R.Makes = Goal::PassThrough;
  }
  return Error::success();
}

Expected<Request> parseRequest(StringRef ProgramName, ArrayRef<const char *> Arguments,
                               const Surroundings &Around) {
  const bool CxxDriver = sys::path::filename(ProgramName).contains("++");
  BumpPtrAllocator Storage;
  Expected<CommandLine> Line = spellOut(Arguments, CxxDriver, Around, Storage);
  if (!Line)
    return Line.takeError();
  Request R;
  if (isInternalCommand(Line->Arguments)) {
    append_range(R.ClangArguments, Line->Arguments);
    return R;
  }
  R.CxxDriver = CxxDriver;
  if (CxxDriver)
    R.ClangArguments.emplace_back("--driver-mode=g++");
  R.ConfigFiles = Line->ConfigFiles;
  if (Error E = parseArguments(Line->Arguments, *Around.Files, R))
    return E;
  return R;
}

} // namespace scc::driver
