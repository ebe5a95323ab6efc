#include "Inputs.h"

#include "ClangOptions.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::opt;
using namespace clang::options;

namespace scc::driver {
namespace {
enum class Kind { Source, Preprocessed, Header, Device, Other };
} // namespace

static Kind kindOfLanguage(StringRef Language) {
  if (Language.contains("header"))
    return Kind::Header;
  if (Language.starts_with("cuda") || Language.starts_with("hip"))
    return Kind::Device;
  if (Language.ends_with("cpp-output"))
    return Kind::Preprocessed;
  return Language.starts_with("assembler") ? Kind::Other : Kind::Source;
}

/// An unknown extension counts as source, so that no list of ours can leave a file unchecked.
static Kind kindOfFile(StringRef Name) {
  const StringRef Extension = sys::path::extension(Name);
  if (is_contained({".h", ".H", ".hh", ".hpp", ".hxx", ".iih"}, Extension))
    return Kind::Header;
  if (is_contained({".i", ".ii", ".mi", ".mii"}, Extension))
    return Kind::Preprocessed;
  if (is_contained({".cu", ".cui", ".hip", ".hipi"}, Extension))
    return Kind::Device;
  if (is_contained({".s", ".S", ".asm", ".o", ".obj", ".lo", ".a", ".so"}, Extension))
    return Kind::Other;
  return Kind::Source;
}

Inputs classifyInputs(const ArgList &Args) {
  Inputs Found;
  StringRef Language = "none";
  for (const Arg *A : Args) {
    const Option &Opt = A->getOption();
    if (Opt.matches(OPT_x)) {
      Language = A->getValue();
    } else if (Opt.hasFlag(LinkerInput)) {
      Found.Any = Found.ForLinker = true;
    } else if (Opt.matches(OPT_INPUT) || Opt.matches(OPT__DASH_DASH)) {
      for (StringRef Name : A->getValues()) {
        Kind K = Language == "none" ? kindOfFile(Name) : kindOfLanguage(Language);
        Found.Any = true;
        Found.Source |= K != Kind::Other;
        Found.ForLinker |= K != Kind::Header;
        if (K == Kind::Device)
          Found.ForDevice = Name;
        if (K == Kind::Preprocessed)
          Found.Preprocessed = Name;
      }
    }
  }
  return Found;
}

} // namespace scc::driver
