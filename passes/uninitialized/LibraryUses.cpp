#include "LibraryUses.h"

#include "libcalls/LibcTable.h"
#include "support/Runtime.h"

#include "llvm/ADT/StringSwitch.h"

#include <scc/abi.h>

using namespace llvm;
using namespace scc;
using namespace scc::unwritten;

/// What reports call a function that has no entry in the table, but uses all its arguments.
static StringRef nameOutsideTable(StringRef Symbol) {
  return StringSwitch<StringRef>(Symbol)
      .Cases({"malloc", "calloc", "realloc", "reallocarray", "aligned_alloc", "free"}, Symbol)
      .Cases({"_Znwm", "_Znam"}, "operator new")
      .Cases({"_ZdlPv", "_ZdaPv", "_ZdlPvm", "_ZdaPvm"}, "operator delete")
      .Cases({"putchar", "exit"}, Symbol)
      .Default("");
}

SmallVector<ArgumentUse> unwritten::usesInLibrary(CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || !Callee->isDeclarationForLinker())
    return {};
  SmallVector<ArgumentUse> Uses;
  auto PurposeOf = [](const Value *V) -> unsigned {
    return V->getType()->isIntegerTy(64) ? SCC_SIZES : SCC_IS_PASSED;
  };
  if (const StringRef Name = nameOutsideTable(Callee->getName()); !Name.empty()) {
    for (Value *Argument : Call.args())
      Uses.push_back({Argument, PurposeOf(Argument), Name.str()});
    return Uses;
  }
  const std::optional<libc::Match> Found = libc::findMatch(Call);
  if (!Found || Callee->getName().starts_with("_Z"))
    return {};
  // With a size of 0, a pointer or a filler is not looked at.
  const bool HasSize = any_of(Call.args(), [](const Value *V) {
    return V->getType()->isIntegerTy(64) && !isa<Constant>(V);
  });
  const bool Prints =
      any_of(Found->Checks, [](const libc::Check &C) { return C.Checker == "printf"; });
  for (const Use &Argument : Call.args()) {
    if (Argument.getOperandNo() >= Callee->arg_size()) {
      if (Prints)
        Uses.push_back({Argument, SCC_GOES_OUT, Found->Name});
    } else if (!HasSize || Argument->getType()->isIntegerTy(64)) {
      Uses.push_back({Argument, PurposeOf(Argument), Found->Name});
    }
  }
  return Uses;
}

namespace {
struct BytesUse {
  const EntryPoint *Checker;
  /// Positions among the arguments. Without a size there is one element.
  SmallVector<unsigned, 2> Pointers, SizeFactors;
};
} // namespace

void unwritten::checkBytesGivenTo(CallBase &Call, StringRef Name) {
  const auto Found =
      StringSwitch<BytesUse>(Name)
          .Cases({"write", "pwrite", "send", "sendto"}, {&runtime::__scc_use_output, {1}, {2}})
          .Case("fwrite", {&runtime::__scc_use_output, {0}, {1, 2}})
          .Cases({"writev", "pwritev", "pwritev2"}, {&runtime::__scc_use_vectors, {1}, {2}})
          .Case("sendmsg", {&runtime::__scc_use_message, {1}, {}})
          .Case("std::ostream::write", {&runtime::__scc_use_output, {1}, {2}})
          .Cases({"strcmp", "strcasecmp"}, {&runtime::__scc_use_first_byte, {0, 1}, {}})
          .Cases({"strncmp", "strncasecmp", "memcmp", "bcmp"},
                 {&runtime::__scc_use_first_byte, {0, 1}, {2}})
          .Cases({"atoi", "atol", "strtol", "strtoul", "strtod"},
                 {&runtime::__scc_use_first_byte, {0}, {}})
          .Default({nullptr, {}, {}});
  if (!Found.Checker)
    return;
  Builder B(&Call);
  Value *Size = B.getInt64(1);
  for (const unsigned Position : Found.SizeFactors)
    Size = B.CreateMul(B.CreateZExt(Call.getArgOperand(Position), B.getInt64Ty()), Size);
  for (const unsigned Position : Found.Pointers)
    if (!isa<Constant>(Call.getArgOperand(Position)) ||
        Found.Checker != &runtime::__scc_use_first_byte)
      callEntryPoint(
          B, *Found.Checker,
          {createRuntimeString(*Call.getModule(), Name), Call.getArgOperand(Position), Size});
}
