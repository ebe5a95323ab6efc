#include "SanitizerFlags.h"

#include "ClangOptions.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Option/ArgList.h"

#include <set>

using namespace llvm;
using namespace llvm::opt;
using namespace clang::options;

namespace scc::driver {

static bool isReplacedByUs(StringRef Name) {
  return is_contained({"address", "leak", "memory", "pointer-compare", "pointer-subtract"}, Name);
}

static StringRef whyIncompatible(StringRef Name) {
  if (is_contained({"thread", "hwaddress", "dataflow", "type", "numerical", "kernel-address",
                    "kernel-hwaddress", "kernel-memory"},
                   Name))
    return "needs its own shadow memory";
  if (Name == "realtime" || Name == "scudo")
    return "needs its own malloc";
  return Name == "safe-stack" ? "moves locals off the stack" : "";
}

/// The sanitizers that are on at the end of the line.
static std::set<StringRef> enabledSanitizers(const ArgList &Args) {
  std::set<StringRef> Enabled;
  for (const Arg *A : Args.filtered(OPT_fsanitize_EQ, OPT_fno_sanitize_EQ)) {
    for (StringRef Name : A->getValues()) {
      if (A->getOption().matches(OPT_fsanitize_EQ))
        Enabled.insert(Name);
      else if (Name == "all")
        Enabled.clear();
      else
        Enabled.erase(Name);
    }
  }
  return Enabled;
}

/// Clang would call these unused, or would link a runtime of its own because of them.
static bool onlyConcernsReplaced(const Arg &A) {
  StringRef Spelling = (A.getAlias() ? *A.getAlias() : A).getSpelling();
  return Spelling.starts_with("-fsanitize-memory-") ||
         Spelling.starts_with("-fno-sanitize-memory-") ||
         Spelling.starts_with("-fsanitize-address-") ||
         Spelling.starts_with("-fno-sanitize-address-") || Spelling.ends_with("-libasan") ||
         (A.getOption().matches(OPT_l) && A.containsValue("asan"));
}

bool rewriteSanitizerFlag(const Arg &A, Strings &Out) {
  if (!A.getOption().matches(OPT_fsanitize_EQ))
    return onlyConcernsReplaced(A);
  SmallVector<StringRef> Names(A.getValues().begin(), A.getValues().end());
  erase_if(Names, isReplacedByUs);
  if (!Names.empty())
    Out.push_back("-fsanitize=" + join(Names, ","));
  return true;
}

static void readMemoryFlags(const ArgList &Args, Sanitizers &S) {
  S.ChecksCalls = Args.hasFlag(OPT_fsanitize_memory_param_retval,
                               OPT_fno_sanitize_memory_param_retval, S.Memory);
  S.PoisonsInDestructors = Args.hasFlag(OPT_fsanitize_memory_use_after_dtor,
                                        OPT_fno_sanitize_memory_use_after_dtor, true);
  const Arg *Origins =
      Args.getLastArg(OPT_fsanitize_memory_track_origins_EQ, OPT_fno_sanitize_memory_track_origins);
  if (Origins && Origins->getNumValues() &&
      StringRef(Origins->getValue()).getAsInteger(10, S.TrackOrigins))
    S.TrackOrigins = UINT_MAX;
  for (const Arg *A : Args.filtered(OPT_fsanitize_recover_EQ, OPT_fno_sanitize_recover_EQ))
    if (A->containsValue("memory") || A->containsValue("all"))
      S.RecoversFromMemory = S.Memory && A->getOption().matches(OPT_fsanitize_recover_EQ);
}

Sanitizers readSanitizers(const ArgList &Args) {
  std::set<StringRef> Enabled = enabledSanitizers(Args);
  Sanitizers S;
  S.Address = Enabled.contains("address");
  S.AddressTurnedOff = !S.Address && !Enabled.contains("memory") &&
                       any_of(Args.filtered(OPT_fsanitize_EQ, OPT_fno_sanitize_EQ),
                              [](const Arg *A) { return A->containsValue("address"); });
  S.Leak = Enabled.contains("leak");
  S.Memory = Enabled.contains("memory");
  readMemoryFlags(Args, S);
  S.PointerCompare = Enabled.contains("pointer-compare");
  S.PointerSubtract = Enabled.contains("pointer-subtract");
  S.Fuzzer = Enabled.contains("fuzzer");
  S.ClangRuntime = !all_of(Enabled, isReplacedByUs) || Args.hasArg(OPT_fsanitize_coverage);
  S.UseAfterScope = Args.hasFlag(OPT_fsanitize_address_use_after_scope,
                                 OPT_fno_sanitize_address_use_after_scope, true);
  StringRef AfterReturn = Args.getLastArgValue(OPT_sanitize_address_use_after_return_EQ, "runtime");
  S.UseAfterReturn = AfterReturn == "always";
  S.UseAfterReturnByOption = S.Address && AfterReturn == "runtime";
  // Otherwise these lists were written for some other sanitizer.
  if (S.Address || S.Memory) {
    for (const Arg *A : Args.filtered(OPT_fsanitize_ignorelist_EQ, OPT_fno_sanitize_ignorelist)) {
      if (A->getOption().matches(OPT_fno_sanitize_ignorelist))
        S.IgnoreLists.clear();
      else
        S.IgnoreLists.emplace_back(A->getValue());
    }
  }
  return S;
}

Error checkSanitizers(const ArgList &Args) {
  auto Conflict = [](const Twine &Flag, StringRef Reason) {
    return createStringError("'" + Flag + "' cannot run beside our checks: it " + Reason);
  };
  for (StringRef Name : enabledSanitizers(Args))
    if (StringRef Reason = whyIncompatible(Name); !Reason.empty())
      return Conflict("-fsanitize=" + Name, Reason);
  if (readSanitizers(Args).TrackOrigins > 2)
    return createStringError(
        "invalid value in '-fsanitize-memory-track-origins='; expected 0, 1 or 2");
  if (Args.hasFlag(OPT_fmemory_profile, OPT_fmemory_profile_EQ, OPT_fno_memory_profile, false))
    return Conflict("-fmemory-profile", "needs its own shadow memory");
  return Error::success();
}

} // namespace scc::driver
