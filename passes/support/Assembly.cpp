#include "Assembly.h"

#include "llvm/ADT/StringExtras.h"

#include <scc/abi.h>

using namespace llvm;
using namespace scc;

/// Outputs come first, so the inputs have no numbers until the code is complete. Until then a
/// reference is this character and a digit.
constexpr char InputSigil = '#';

std::string Assembly::inRegister(Value *V) {
  if (const auto *Cast = dyn_cast<PtrToIntInst>(V))
    V = Cast->getOperand(0);
  if (!is_contained(Inputs, V))
    Inputs.push_back(V);
  return InputSigil + itostr(find(Inputs, V) - Inputs.begin());
}

std::string Assembly::value(Value *V) {
  if (const auto *Number = dyn_cast<ConstantInt>(V); Number && Number->getValue().isSignedIntN(32))
    return "$$" + itostr(Number->getSExtValue());
  return inRegister(V);
}

std::string Assembly::scratch(unsigned Number) {
  Scratches = std::max(Scratches, Number + 1);
  return "$" + utostr(Number);
}

void Assembly::add(const Twine &Line) { Code += (Code.empty() ? Line : "\n\t" + Line).str(); }

void Assembly::call(const EntryPoint &Entry) {
  Callee = &Entry;
  add("call " + Entry.Name + (LacksRedZone ? "_tight" : ""));
}

void Assembly::skipRedZone(const Function &F) {
  LacksRedZone = F.hasFnAttribute(Attribute::NoRedZone) && F.hasFnAttribute(Attribute::NoInline);
  if (!LacksRedZone) // 128 does not fit a signed byte, but -128 does.
    add("add $$" + Twine(-SCC_RED_ZONE) + ", %rsp");
}

void Assembly::popResult() {
  Scratches = 1;
  add("pop ${0:q}");
  if (!LacksRedZone)
    add("sub $$" + Twine(-SCC_RED_ZONE) + ", %rsp");
}

CallInst *Assembly::emit(IRBuilderBase &B, Type *Narrower) const {
  assert(Scratches + Inputs.size() <= 10);
  if (Callee) // So that the module is seen to need the runtime.
    std::ignore = Callee->declareIn(*B.GetInsertBlock()->getModule());
  std::string Text = Code;
  for (size_t At = 0; (At = Text.find(InputSigil, At)) != std::string::npos;) {
    Text[At] = '$';
    Text[At + 1] = static_cast<char>(Text[At + 1] + Scratches);
  }

  std::string Constraints;
  for (unsigned Count = 0; Count < Scratches; ++Count)
    Constraints += "=&r,";
  SmallVector<Type *, 4> Types;
  for (const Value *Input : Inputs) {
    Constraints += "r,";
    Types.push_back(Input->getType());
  }
  Type *Result = Scratches == 0 ? B.getVoidTy() : B.getInt64Ty();
  if (Narrower)
    Result = Narrower;
  if (TouchesMemory)
    Constraints += "~{memory},";
  if (Scratches > 1)
    Result = StructType::get(B.getContext(), SmallVector<Type *, 4>(Scratches, Result));
  CallInst *Call = B.CreateCall(createAssembly(FunctionType::get(Result, Types, false), Text,
                                               Constraints + "~{flags}", /*HasSideEffects=*/true),
                                Inputs);
  Call->setDoesNotThrow();
  // A report names the line of the call, so two calls must never be folded into one.
  Call->setCannotMerge();
  return Call;
}
