#include "SlowPathCalls.h"

#include "ColdPath.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"

#include <scc/abi.h>

using namespace llvm;
using namespace scc;

namespace {

/// Inline assembly that is put together along with its operands.
class Assembly {
public:
  explicit Assembly(bool HasResult = false) : HasResult(HasResult) {}

  /// Returns how the code refers to \p V.
  std::string operand(Value *V) {
    if (const auto *Number = dyn_cast<ConstantInt>(V);
        Number && Number->getValue().isSignedIntN(32))
      return "$$" + itostr(Number->getSExtValue());
    if (const auto *Cast = dyn_cast<PtrToIntInst>(V))
      V = Cast->getOperand(0);
    if (!is_contained(Operands, V))
      Operands.push_back(V);
    return "$" + itostr(find(Operands, V) - Operands.begin() + (HasResult ? 1 : 0));
  }
  void add(const Twine &Line) { Code += (Code.empty() ? Line : "\n\t" + Line).str(); }
  Value *emit(Builder &B) const;

private:
  bool HasResult;
  std::string Code;
  SmallVector<Value *, 4> Operands;
};

} // namespace

Value *Assembly::emit(Builder &B) const {
  // The pushes would overwrite what a leaf function keeps below its stack pointer.
  B.GetInsertBlock()->getParent()->addFnAttr(Attribute::NoRedZone);
  std::string Constraints = HasResult ? "=r," : "";
  SmallVector<Type *, 4> Types;
  for (const Value *Operand : Operands) {
    Constraints += "r,";
    Types.push_back(Operand->getType());
  }
  auto *Type = FunctionType::get(HasResult ? B.getInt64Ty() : B.getVoidTy(), Types, false);
  CallInst *Call = B.CreateCall(
      InlineAsm::get(Type, Code, Constraints + "~{flags}", /*hasSideEffects=*/true), Operands);
  Call->setDoesNotThrow();
  // A report names the line of the call, so two calls must never be folded into one.
  Call->setCannotMerge();
  return Call;
}

static uint64_t accessWord(const Check::Member &M) {
  const auto *Size = dyn_cast<ConstantInt>(M.Of.Size);
  return Size && Size->getValue().isIntN(32) ? Size->getZExtValue() << SCC_USE_BITS | M.Of.Use
                                             : UINT64_MAX;
}

/// Unoptimised code has a quick instruction selector that knows no assembly.
static bool canPush(const Check &C, const Check::Member &M) {
  return isUInt<SCC_SITE_ACCESS_BITS>(accessWord(M)) &&
         isInt<32 - SCC_SITE_ACCESS_BITS>(M.Offset) && (!C.Object || C.Object->Registered) &&
         !M.Of.At->getFunction()->hasOptNone();
}

static bool carriesOn(const Check &C) {
  return C.End && C.End->Carried && C.InLoop && C.Anchor != C.Base &&
         C.Members.back().Of.Use < SCC_ESCAPE;
}

static Value *baseFor(Builder &B, const Check &C) {
  return C.Object ? createInnerBase(B, C.Base, C.Object->Size) : C.Base;
}

static void pushAndCall(Builder &B, Assembly &Code, const Check &C, const Check::Member &M,
                        StringRef Suffix) {
  Value *Base = baseFor(B, C);
  if (Base != C.Anchor)
    Code.add("push " + Code.operand(Base));
  Code.add("push " + Code.operand(C.Anchor));
  Code.add("push $$" +
           itostr((M.Offset * (1 << SCC_SITE_ACCESS_BITS)) + static_cast<int64_t>(accessWord(M))));
  Code.add((Base == C.Anchor ? "call __scc_check_at" : "call __scc_check_from") + Suffix);
}

static void judge(Builder &B, const Check &C, const Check::Member &M) {
  B.SetCurrentDebugLocation(M.Of.At->getDebugLoc());
  if (canPush(C, M)) {
    const bool Reloads = carriesOn(C) && &M == &C.Members.back();
    Assembly Code(Reloads);
    pushAndCall(B, Code, C, M, Reloads ? "_and_reload\n\tpop $0" : "");
    Value *Settled = Code.emit(B);
    if (Reloads)
      B.CreateStore(B.CreateSub(Settled, B.getInt64(C.End->Bias)), C.End->Emitted);
    return;
  }
  Value *Address = M.Offset ? B.CreatePtrAdd(C.Anchor, B.getInt64(M.Offset)) : C.Anchor;
  if (C.Object && !C.Object->Registered)
    callSlowPath(B, "__scc_check_bounded",
                 {C.Base, Address, M.Of.Size, B.getInt64(M.Of.Use),
                  createBound(*M.Of.At->getModule(), *C.Base, C.Object->Size)});
  else if (accessWord(M) != UINT64_MAX && M.Of.At->getFunction()->hasOptNone())
    callRuntime(B, "__scc_check", {baseFor(B, C), Address, B.getInt64(accessWord(M))});
  else
    callSlowPath(B, "__scc_check_range", {baseFor(B, C), Address, M.Of.Size, B.getInt64(M.Of.Use)});
}

void scc::callSlowPath(Builder &B, const Check &C) {
  for (const Check::Member &M : C.Members)
    judge(B, C, M);
}

bool scc::canFuse(const Check &C) {
  // An object's inner base would be computed ahead of the comparison.
  return C.Members.size() == 1 && canPush(C, C.Members.front()) && !C.Object && !carriesOn(C) &&
         !C.MayHaveBiasedRows && !(C.End && C.MayBeBelowBase);
}

void scc::fuseWithSlowPath(Builder &B, const Check &C, Value *Failure) {
  auto *Comparison = cast<ICmpInst>(Failure);
  const CmpInst::Predicate Test = Comparison->getPredicate();
  const StringRef Jump = Test == CmpInst::ICMP_SGT   ? "jg"
                         : Test == CmpInst::ICMP_SGE ? "jge"
                                                     : "jl";
  Assembly Code;
  const std::string Left = Code.operand(Comparison->getOperand(0));
  Code.add("cmp " + Code.operand(Comparison->getOperand(1)) + ", " + Left);
  Code.add(Jump + " .Lscc_slow${:uid}\n.Lscc_back${:uid}:\n\t.subsection 1\n.Lscc_slow${:uid}:");
  pushAndCall(B, Code, C, C.Members.front(), "_aside");
  Code.add("jmp .Lscc_back${:uid}\n\t.subsection 0");
  Code.emit(B);
  Comparison->eraseFromParent();
}
