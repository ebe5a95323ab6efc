#include "AllocatorCall.h"

#include "support/Runtime.h"
#include "support/SignatureRewriter.h"

#include "llvm/IR/Module.h"

using namespace llvm;
using namespace scc;
using Role = Allocator::Role;
using Source = Allocator::Source;

/// An `sret` parameter is not one that the source has.
static unsigned firstArgument(const CallBase &Call) { return Call.hasStructRetAttr() ? 1 : 0; }

static std::string findMismatch(const Source &From, bool WantsInteger, const CallBase &Call) {
  const unsigned Count = Call.arg_size() - firstArgument(Call);
  const bool IsResult = From.Position == Source::Result;
  if (!From || From.Position == Source::Global)
    return "";
  if (!IsResult && static_cast<unsigned>(From.Position) > Count)
    return ("has no argument " + Twine(From.Position) + "; it takes " + Twine(Count)).str();
  const Type *T = IsResult ? Call.getType()
                           : Call.getArgOperand(firstArgument(Call) + From.Position - 1)->getType();
  WantsInteger &= !From.StoredAt;
  if (WantsInteger ? T->isIntegerTy() : T->isPointerTy())
    return "";
  const std::string Wanted = WantsInteger ? "an integer" : "a pointer";
  return IsResult ? "does not return " + Wanted
                  : "has an argument " + std::to_string(From.Position) + " that is not " + Wanted;
}

std::string scc::findMismatch(const Allocator &Described, const CallBase &Call) {
  std::string Problem;
  auto Check = [&](const Source &From, bool WantsInteger) {
    if (Problem.empty())
      Problem = ::findMismatch(From, WantsInteger, Call);
  };
  for (const Source &Term : Described.SizeTerms)
    Check(Term, true);
  for (const Source *Each : {&Described.Pool, &Described.Pointer, &Described.Parent})
    Check(*Each, false);
  if (Described.Does <= Role::Reallocate &&
      !(Described.Does == Role::Allocate && Described.Pointer))
    Check({Source::Result}, false);
  if (Described.Does == Role::UsableSize ||
      (Described.Success != Allocator::Outcome::Any && !Call.getType()->isPointerTy()))
    Check({Source::Result}, true);
  return Problem;
}

namespace {

class CallSite {
public:
  CallSite(const Allocator &Described, CallBase &Call, bool OnSystemHeap)
      : Described(Described), Call(Call), OnSystemHeap(OnSystemHeap), Before(&Call),
        After(&*insertionPointAfter(Call)) {
    After.SetCurrentDebugLocation(Call.getDebugLoc());
  }
  void hook();

private:
  Value *argument(unsigned Position) const {
    return Call.getArgOperand(firstArgument(Call) + Position - 1);
  }
  Value *valueOf(Builder &B, const Source &From, Type *StoredAs = nullptr) const;
  Value *nullOnFailure(Value *Pointer);
  Value *pool(Builder &B) const;
  Value *size();
  void hookSystemHeap();
  void hookAllocation();
  void hookRelease();

  const Allocator &Described;
  CallBase &Call;
  bool OnSystemHeap;
  Builder Before, After;
};

} // namespace

/// A project's other programs may use the same names without the global, which then reads as null.
static Value *addressOfGlobal(Builder &B, Module &M, StringRef Name) {
  auto *Global = cast<GlobalVariable>(M.getOrInsertGlobal(Name, B.getPtrTy(), [&] {
    return new GlobalVariable(M, B.getPtrTy(), false, GlobalValue::ExternalWeakLinkage, nullptr,
                              Name);
  }));
  if (Global->isThreadLocal())
    return B.CreateThreadLocalAddress(Global);
  if (!Global->hasExternalWeakLinkage())
    return Global;
  return B.CreateSelect(B.CreateIsNotNull(Global), Global,
                        createRuntimeString(M, std::string(sizeof(void *), '\0')), "global");
}

/// A stored value is a pointer, unless \p StoredAs says otherwise.
Value *CallSite::valueOf(Builder &B, const Source &From, Type *StoredAs) const {
  if (!From)
    return ConstantPointerNull::get(B.getPtrTy());
  Value *V = From.Position == Source::Global
                 ? addressOfGlobal(B, *Call.getModule(), From.GlobalName)
             : From.Position == Source::Result ? &Call
                                               : argument(From.Position);
  if (!From.StoredAt)
    return V;
  return B.CreateAlignedLoad(StoredAs ? StoredAs : B.getPtrTy(),
                             *From.StoredAt ? B.CreatePtrAdd(V, B.getInt64(*From.StoredAt)) : V,
                             Align(1));
}

/// The runtime passes over a null pointer.
Value *CallSite::nullOnFailure(Value *Pointer) {
  if (Described.Success == Allocator::Outcome::Any)
    return Pointer;
  Value *Succeeded = Described.Success == Allocator::Outcome::Zero ? After.CreateIsNull(&Call)
                                                                   : After.CreateIsNotNull(&Call);
  return After.CreateSelect(Succeeded, Pointer, ConstantPointerNull::get(After.getPtrTy()));
}

/// An allocator that has no pool argument gets a symbol to stand for its one pool.
Value *CallSite::pool(Builder &B) const {
  if (Described.Pool || Described.PoolName.empty())
    return valueOf(B, Described.Pool);
  Module &M = *Call.getModule();
  const std::string Name = "__scc_pool." + Described.PoolName;
  return M.getOrInsertGlobal(Name, B.getInt8Ty(), [&] {
    auto *Symbol = new GlobalVariable(M, B.getInt8Ty(), false, GlobalValue::WeakAnyLinkage,
                                      B.getInt8(0), Name);
    exemptGlobal(*Symbol);
    return Symbol;
  });
}

Value *CallSite::size() {
  if (Described.Does == Role::Duplicate)
    return After.CreateAdd(callRuntime(After, runtime::nullstrlen, {&Call}), After.getInt64(1));
  Value *Size = Described.SizeFactor == 1 && !Described.SizeTerms.empty()
                    ? nullptr
                    : After.getInt64(Described.SizeFactor);
  for (const Source &Term : Described.SizeTerms) {
    Value *Factor =
        After.CreateZExtOrTrunc(valueOf(After, Term, After.getInt64Ty()), After.getInt64Ty());
    Size = Size ? After.CreateMul(Size, Factor) : Factor;
  }
  return Size;
}

void CallSite::hookSystemHeap() {
  if (Described.Does == Role::Release) {
    callRuntime(Before,
                Described.Name == "free" ? runtime::__scc_unregister_heap
                                         : runtime::__scc_delete_heap,
                {argument(1)});
  } else if (Described.Does == Role::Reallocate) {
    Value *OldSize = callRuntime(Before, runtime::__scc_suspend_heap, {argument(1)});
    callRuntime(After, runtime::__scc_reregister_heap, {&Call, argument(1), size(), OldSize});
  } else if (Described.Name != "getenv") {
    callRuntime(After, runtime::__scc_register_heap, {&Call, size()});
  }
}

void CallSite::hookAllocation() {
  const SmallVector<Use *> Uses(make_pointer_range(Call.uses()));
  Value *Pool = pool(After);
  if (!Described.PoolName.empty())
    callRuntime(After, runtime::pool_set_name,
                {Pool, createRuntimeString(*Call.getModule(), Described.PoolName)});
  if (Described.Does == Role::Allocate && Described.Pointer) {
    callRuntime(After, runtime::pool_register, {Pool, valueOf(After, Described.Pointer), size()});
    return;
  }
  if (Described.Does != Role::Reallocate) {
    callRuntime(After, runtime::pool_register, {Pool, &Call, size()});
  } else if (Described.isStandard()) {
    callRuntime(After, runtime::pool_reregister,
                {Pool, &Call, valueOf(Before, Described.Pointer), size()});
  } else {
    Value *Clock = callRuntime(Before, runtime::__scc_pool_clock);
    callRuntime(After, runtime::__scc_pool_reregister,
                {Pool, &Call, valueOf(Before, Described.Pointer), size(), Clock});
  }
  if (Described.isStandard())
    return;
  Value *Object = After.createOpaqueCopy(&Call);
  for (Use *U : Uses)
    U->set(Object);
}

void CallSite::hookRelease() {
  Value *Pool = pool(Before), *Object = valueOf(Before, Described.Pointer);
  if (Described.Success == Allocator::Outcome::Any) {
    callRuntime(Before,
                Described.Does == Role::Release ? runtime::pool_unregister
                                                : runtime::pool_unregister_from,
                {Pool, Object});
    return;
  }
  // By the time that the result is known, another thread may have a new object at this address.
  Value *Clock = callRuntime(Before, runtime::__scc_pool_clock);
  callRuntime(After, runtime::__scc_pool_reregister,
              {Pool, ConstantPointerNull::get(After.getPtrTy()), nullOnFailure(Object),
               After.getInt64(0), Clock});
}

void CallSite::hook() {
  if (OnSystemHeap)
    return hookSystemHeap();
  switch (Described.Does) {
  case Role::Allocate:
  case Role::Duplicate:
  case Role::Reallocate:
    return hookAllocation();
  case Role::Release:
  case Role::ReleaseFrom:
    return hookRelease();
  case Role::Resize:
    callRuntime(After, runtime::__scc_pool_resize,
                {nullOnFailure(valueOf(After, Described.Pointer)), size()});
    break;
  case Role::UsableSize:
    callRuntime(After, runtime::__scc_pool_resize, {valueOf(After, Described.Pointer), &Call});
    break;
  case Role::Create:
    callRuntime(After, runtime::pool_set_parent, {pool(After), valueOf(After, Described.Parent)});
    break;
  case Role::Reset: {
    // Afterwards, since a pool's clean-up callbacks still use its objects.
    Value *Pool = pool(Before);
    callRuntime(After, runtime::pool_unregister_all, {Pool});
    break;
  }
  case Role::Opaque:
    callRuntime(Before, runtime::__scc_pool_forget_released);
    callRuntime(After, runtime::__scc_pool_forget_released);
    break;
  case Role::Helper:
    break;
  }
}

void scc::hookAllocatorCall(const Allocator &Described, CallBase &Call, bool OnSystemHeap) {
  CallSite(Described, Call, OnSystemHeap).hook();
}
