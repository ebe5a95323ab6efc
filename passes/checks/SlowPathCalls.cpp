#include "SlowPathCalls.h"

#include "Limits.h"
#include "support/Assembly.h"
#include "support/ColdPath.h"

#include "llvm/IR/Module.h"

#include <scc/abi.h>

using namespace llvm;
using namespace scc;

static uint64_t accessWord(const Check::Member &M) {
  const auto *Size = dyn_cast<ConstantInt>(M.Of.Size);
  return Size && Size->getValue().isIntN(32)
             ? Size->getZExtValue() << SCC_USE_BITS | M.Of.reportedUse()
             : UINT64_MAX;
}

bool scc::canPush(const Check &C, const Check::Member &M) {
  // One bit is kept spare, for what may be pushed in place of the anchor.
  constexpr unsigned OffsetBits = 32 - SCC_SITE_ACCESS_BITS - 1;
  return isUInt<SCC_SITE_ACCESS_BITS>(accessWord(M)) && isInt<OffsetBits>(M.Offset) &&
         isInt<OffsetBits>(C.bias()) && (!C.Object || C.Object->Registered);
}

bool scc::carriesOn(const Check &C) {
  return C.Carried && C.InLoop && C.Members.back().Of.Use < SCC_ESCAPE;
}

static Value *baseFor(Builder &B, const Check &C) {
  return C.Object ? createInnerBase(B, C.Base, C.Object->Size) : C.Base;
}

void scc::pushSiteWord(Assembly &Code, const Check::Member &M, int64_t PushedOffset) {
  Code.add("push $$" + Twine(((M.Offset - PushedOffset) * (1 << SCC_SITE_ACCESS_BITS)) +
                             static_cast<int64_t>(accessWord(M))));
}

static void judgeFromAssembly(Builder &B, const Check &C, const Check::Member &M) {
  Assembly Code;
  Value *Base = baseFor(B, C);
  Code.skipRedZone(*C.place()->getFunction());
  if (Base != C.Anchor)
    Code.add("push " + Code.value(Base));
  Code.add("push " + Code.value(C.Anchor));
  pushSiteWord(Code, M, 0);
  if (carriesOn(C) && &M == &C.Members.back()) {
    Code.call(runtime::__scc_slow_reload);
    Code.popResult();
    setLimit(B, *C.Carried, Code.emit(B));
  } else {
    Code.call(Base == C.Anchor ? runtime::__scc_slow_at : runtime::__scc_slow_from);
    Code.emit(B);
  }
}

static void judge(Builder &B, const Check &C, const Check::Member &M) {
  B.SetCurrentDebugLocation(M.Of.At->getDebugLoc());
  if (canPush(C, M)) {
    judgeFromAssembly(B, C, M);
    return;
  }
  Value *Address = M.Offset ? B.CreatePtrAdd(C.Anchor, B.getInt64(M.Offset)) : C.Anchor;
  if (C.Object && !C.Object->Registered)
    callRuntime(B, runtime::__scc_slow_bounded,
                {C.Base, Address, M.Of.Size, B.getInt64(M.Of.reportedUse()),
                 createBound(*M.Of.At->getModule(), *C.Base, C.Object->Size)});
  else
    callRuntime(B, runtime::__scc_slow_range,
                {baseFor(B, C), Address, M.Of.Size, B.getInt64(M.Of.reportedUse())});
}

void scc::judgeMembers(Builder &B, const Check &C) {
  for (const Check::Member &M : C.Members)
    judge(B, C, M);
}
