#include "Runtime.h"

#include "LlvmVersions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCTargetOptions.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

#include <scc/abi.h>

using namespace llvm;

bool scc::isChecked(const Function &F) {
  return !F.isDeclarationForLinker() && F.hasFnAttribute(Attribute::SanitizeAddress) &&
         !F.hasFnAttribute(SealedAttribute);
}

bool scc::willBeChecked(const Function &F) {
  return isOpen(F) && F.hasFnAttribute(Attribute::SanitizeAddress);
}

bool scc::isOpen(const Function &F) {
  return !F.isDeclaration() && !F.hasFnAttribute(Attribute::Naked) &&
         !F.hasFnAttribute(SealedAttribute);
}

bool scc::isCxx(const Module &M) {
  return any_of(M, [](const Function &F) {
    return F.getName().starts_with("_Z") || F.getName().starts_with("_GLOBAL__");
  });
}

scc::Builder::Builder(Instruction *Place)
    : IRBuilder(Place->getContext(), ConstantFolder(),
                IRBuilderCallbackInserter([](Instruction *I) { makeOurs(I); })) {
  SetInsertPoint(Place);
}

AllocaInst *scc::Builder::createSlot(Type *Type, const Twine &Name) {
  BasicBlock &Entry = GetInsertBlock()->getParent()->getEntryBlock();
  return makeOurs(new AllocaInst(Type, 0, Name, Entry.begin()));
}

/// -masm=intel arrives as a private option of the back end, which only its assembler's rules reveal.
static bool printsIntelSyntax() {
  const scc::TargetTriple Machine("x86_64-unknown-linux-gnu");
  std::string Problem;
  const Target *X86 = TargetRegistry::lookupTarget(Machine, Problem);
  const std::unique_ptr<MCRegisterInfo> Registers(X86 ? X86->createMCRegInfo(Machine) : nullptr);
  const std::unique_ptr<MCAsmInfo> Rules(
      Registers ? X86->createMCAsmInfo(*Registers, Machine, MCTargetOptions()) : nullptr);
  return Rules && Rules->getAssemblerDialect() == InlineAsm::AD_Intel;
}

InlineAsm *scc::createAssembly(FunctionType *Type, StringRef Code, StringRef Constraints,
                               bool HasSideEffects) {
  // An external assembler is given inline assembly word for word.
  static const bool IsAmidIntel = printsIntelSyntax();
  if (!IsAmidIntel || Code.empty())
    return InlineAsm::get(Type, Code, Constraints, HasSideEffects);
  return InlineAsm::get(Type, (".att_syntax\n\t" + Code + "\n\t.intel_syntax noprefix").str(),
                        Constraints, HasSideEffects);
}

constexpr unsigned UnusedBits = 64 - SCC_ADDRESS_BITS;

std::string scc::granuleCode(StringRef Register, bool Masked) {
  const std::string Shift =
      ("shr $$" + Twine((Masked ? UnusedBits : 0) + SCC_GRANULE_SHIFT) + ", " + Register).str();
  return Masked ? ("shl $$" + Twine(UnusedBits) + ", " + Register + "\n\t" + Shift).str() : Shift;
}

std::string scc::entryOperand(StringRef Register) {
  return (Twine(SCC_SHADOW_OFFSET) + "(," + Register + ",8)").str();
}

/// Runs \p Code on a register that holds \p V. The optimiser knows nothing about the result.
static Value *transform(IRBuilderBase &B, Value *V, StringRef Code, const Twine &Name) {
  auto *Type = FunctionType::get(V->getType(), {V->getType()}, false);
  const bool HasCode = !Code.empty();
  CallInst *Call = B.CreateCall(scc::createAssembly(Type, Code, HasCode ? "=r,0,~{flags}" : "=r,0",
                                                    /*HasSideEffects=*/HasCode),
                                {V}, Name);
  Call->setDoesNotAccessMemory();
  Call->setDoesNotThrow();
  Call->addFnAttr(Attribute::WillReturn);
  return Call;
}

Value *scc::Builder::createEntryAddress(Value *Offset) {
  // As a GEP, the shadow's address would take a register.
  return CreateIntToPtr(CreateAdd(Offset, getInt64(SCC_SHADOW_OFFSET)), getPtrTy());
}

Value *scc::Builder::createShadowLoad(Value *Address, bool Masked) {
  if (Masked)
    Address = CreateFreeze(Address);
  Value *Granule = nullptr;
  // The code generator would keep a granule's number, and the mask, in registers across calls.
  if (!GetInsertBlock()->getParent()->hasOptNone())
    Granule = transform(*this, Address, granuleCode("$0", Masked), "granule");
  else if (Masked)
    Granule = CreateLShr(CreateShl(Address, UnusedBits), UnusedBits + SCC_GRANULE_SHIFT);
  else
    Granule = CreateLShr(Address, SCC_GRANULE_SHIFT);
  return CreateLoad(getInt64Ty(), createEntryAddress(CreateShl(Granule, 3)), "end");
}

Value *scc::Builder::createOpaqueCopy(Value *Pointer) {
  return transform(*this, Pointer, "", "object");
}

Instruction *scc::gatherStaticAllocas(Function &F) {
  BasicBlock &Entry = F.getEntryBlock();
  auto IsStatic = [](const Instruction &I) {
    return isa<AllocaInst>(I) && cast<AllocaInst>(I).isStaticAlloca();
  };
  const auto First = find_if_not(Entry, IsStatic);
  for (Instruction &I : make_early_inc_range(make_range(First, Entry.end())))
    if (IsStatic(I))
      I.moveBefore(Entry, First);
  return &*First;
}

GlobalVariable *scc::createRuntimeString(Module &M, StringRef Text) {
  const std::string Name = "scc.name." + utohexstr(xxh3_64bits(Text));
  if (GlobalVariable *Known = M.getNamedGlobal(Name))
    return Known;
  Constant *Bytes = ConstantDataArray::getString(M.getContext(), Text);
  auto *String = new GlobalVariable(M, Bytes->getType(), /*isConstant=*/true,
                                    GlobalValue::PrivateLinkage, Bytes, Name);
  String->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
  String->setAlignment(Align(1));
  exemptGlobal(*String);
  return String;
}

static GlobalValue::SanitizerMetadata flagsOf(const GlobalVariable &Global) {
  return Global.hasSanitizerMetadata() ? Global.getSanitizerMetadata()
                                       : GlobalValue::SanitizerMetadata();
}

void scc::exemptGlobal(GlobalVariable &Global) {
  GlobalValue::SanitizerMetadata Flags = flagsOf(Global);
  Flags.NoAddress = true;
  Global.setSanitizerMetadata(Flags);
}

bool scc::isExempt(const GlobalVariable &Global) { return flagsOf(Global).NoAddress; }

bool scc::isConstructedAtRunTime(const GlobalVariable &Global) { return flagsOf(Global).IsDynInit; }

void scc::setConstructedAtRunTime(GlobalVariable &Global, bool IsSo) {
  GlobalValue::SanitizerMetadata Flags = flagsOf(Global);
  Flags.IsDynInit = IsSo;
  Global.setSanitizerMetadata(Flags);
}

void scc::exemptFunction(Function &F) {
  F.addFnAttr(Attribute::DisableSanitizerInstrumentation);
  F.removeFnAttr(Attribute::SanitizeAddress);
}

bool scc::isExempt(const Function &F) {
  return F.hasFnAttribute(Attribute::DisableSanitizerInstrumentation);
}

void scc::defineOnce(Module &M, StringRef Name, Constant *Value) {
  if (M.getNamedValue(Name))
    return;
  auto *Global = new GlobalVariable(M, Value->getType(), /*isConstant=*/true,
                                    GlobalValue::WeakAnyLinkage, Value, Name);
  Global->setVisibility(GlobalValue::HiddenVisibility);
  Global->setComdat(M.getOrInsertComdat(Name));
  exemptGlobal(*Global);
  appendToCompilerUsed(M, Global);
}
