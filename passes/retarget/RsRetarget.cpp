// rs-retarget: makes RenderScript's portable bitcode, which is AArch64's, a module for x86-64, and
// runs the RenderScript passes on it. What would mean something else there is an error, never
// wrong code; so is IR for any other target.
#include "RenderScript.h"
#include "support/LlvmVersions.h"
#include "support/Options.h"
#include "support/Pipeline.h"

#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace scc;

constexpr StringLiteral PortableTriple = "aarch64-none-linux-gnueabi";
constexpr StringLiteral NativeTriple = "x86_64-pc-linux-gnu";
constexpr StringLiteral NativeLayout =
    "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128";

/// Scalars need no conversion, and rs-vectors converts the vectors that fit in a register.
static bool canPass(const Type *T) {
  constexpr unsigned RegisterBits = 128;
  if (const auto *Vector = dyn_cast<FixedVectorType>(T))
    return Vector->getNumElements() > 1 && T->getScalarSizeInBits() >= 8 &&
           T->getPrimitiveSizeInBits() <= RegisterBits;
  return T->isVoidTy() || T->isPointerTy() || T->isFloatTy() || T->isDoubleTy() || T->isHalfTy() ||
         (T->isIntegerTy() && T->getIntegerBitWidth() <= 64);
}

static std::string spell(const Type *T) {
  std::string Text;
  raw_string_ostream(Text) << *T;
  return Text;
}

static bool isPointerOrReference(StringRef Spelling) {
  return Spelling.ends_with("*") || Spelling.ends_with("&") || Spelling.contains("(*");
}

/// A mangled name also shows the structs that AArch64 has turned into pointers.
static std::string findMangledProblem(const Function &F) {
  const auto Parameters = rs::sourceParameters(F);
  const unsigned First = F.hasStructRetAttr() ? 1 : 0;
  if (!Parameters || Parameters->size() + First != F.arg_size())
    return "";
  for (auto [Index, Spelling] : enumerate(*Parameters)) {
    const Type *T = F.getArg(First + Index)->getType();
    const bool IsCopy =
        T->isPointerTy() && !isPointerOrReference(Spelling) && !rs::isWideVectorName(Spelling);
    if (StringRef(Spelling).contains("va_list"))
      return "it takes a va_list";
    if (IsCopy && !(rs::isObjectName(Spelling) && (!F.isDeclaration() || !F.hasAddressTaken())))
      return rs::isObjectName(Spelling)
                 ? "its address is taken, and it takes '" + Spelling + "' by value"
                 : "the two conventions pass its '" + Spelling + "' differently";
  }
  return "";
}

static std::string findSignatureProblem(const Function &F) {
  if (F.hasLocalLinkage() || (F.isDeclaration() && F.use_empty()))
    return "";
  for (const Type *T : F.getFunctionType()->subtypes())
    if (!canPass(T))
      return "the two conventions pass its '" + spell(T) + "' differently";
  if (const Type *Result = F.getParamStructRetType(0);
      Result && Result->isVectorTy() && !rs::isWideVector(Result))
    return "the two conventions return its '" + spell(Result) + "' differently";
  return F.isDeclaration() ? findMangledProblem(F) : "";
}

static bool isForOneTarget(const IntrinsicInst &Call) {
  return Call.getCalledFunction()->isTargetIntrinsic() ||
         is_contained({Intrinsic::read_register, Intrinsic::read_volatile_register,
                       Intrinsic::write_register},
                      Call.getIntrinsicID());
}

static std::string findBodyProblem(const Function &F) {
  for (const Instruction &I : instructions(F)) {
    const auto *Call = dyn_cast<CallBase>(&I);
    if (isa<VAArgInst, VAStartInst, VACopyInst, VAEndInst>(I))
      return "it uses a va_list";
    if (Call && Call->isInlineAsm())
      return "it uses inline assembly";
    if (const auto *Builtin = dyn_cast<IntrinsicInst>(&I); Builtin && isForOneTarget(*Builtin))
      return "it uses the intrinsic '" + Builtin->getCalledFunction()->getName().str() + "'";
    if (!Call || !Call->getFunctionType()->isVarArg())
      continue;
    for (const Value *Extra : drop_begin(Call->args(), Call->getFunctionType()->getNumParams()))
      if (!canPass(Extra->getType()))
        return "the two conventions pass its variadic '" + spell(Extra->getType()) +
               "' differently";
  }
  return "";
}

/// AArch64 leaves the upper bits of a narrow argument undefined, where clang's x86-64 code relies on
/// the caller to extend it.
static void extendNarrowArguments(Function &F) {
  const auto Parameters = rs::sourceParameters(F);
  const unsigned First = F.hasStructRetAttr() ? 1 : 0;
  for (Argument &Parameter : F.args()) {
    const unsigned Index = Parameter.getArgNo();
    if (!Parameter.getType()->isIntegerTy() || Parameter.getType()->getIntegerBitWidth() >= 32)
      continue;
    const StringRef Spelling = Parameters && Index - First < Parameters->size()
                                   ? StringRef((*Parameters)[Index - First])
                                   : "";
    if (Spelling.empty() && !Parameter.getType()->isIntegerTy(1)) {
      F.getContext().emitError("cannot retarget '" + F.getName() +
                               "': its name does not say whether parameter " + Twine(Index + 1) +
                               " is signed, which x86-64 needs to know");
      continue;
    }
    const auto Kind = is_contained({"short", "signed char", "char"}, Spelling) ? Attribute::SExt
                                                                               : Attribute::ZExt;
    Parameter.addAttr(Kind);
    for (User *U : F.users())
      if (auto *Call = dyn_cast<CallBase>(U); Call && Call->getCalledFunction() == &F)
        Call->addParamAttr(Index, Kind);
  }
}

static void retarget(Function &F) {
  std::string Problem = findSignatureProblem(F);
  if (Problem.empty())
    Problem = findBodyProblem(F);
  if (!Problem.empty() && !F.isIntrinsic())
    F.getContext().emitError("cannot retarget '" + F.getName() + "': " + Problem);
  for (StringRef Name : {"target-cpu", "target-features", "tune-cpu", "sign-return-address",
                         "branch-target-enforcement"})
    F.removeFnAttr(Name);
  if (F.isDeclaration() && !F.isIntrinsic() && !F.use_empty())
    extendNarrowArguments(F);
  if (!F.isDeclaration()) {
    // An x86-64 caller takes all eight bits of a bool to be meant.
    if (F.getReturnType()->isIntegerTy(1))
      F.addRetAttr(Attribute::ZExt);
    F.addFnAttr("frame-pointer", "all");
    F.setUWTableKind(UWTableKind::Async);
  }
}

/// Clang overwrites the triple of an IR input, so the file has to be asked again.
static Triple originalTriple(const Module &M) {
  const StringRef Path = M.getModuleIdentifier();
  Triple Present(M.getTargetTriple());
  if (Present.getArch() != Triple::x86_64 ||
      (!options::RenderScript && !Path.ends_with(".bc") && !Path.ends_with(".ll")))
    return Present;
  const auto File = MemoryBuffer::getFile(Path);
  if (!File)
    return options::RenderScript ? Triple(PortableTriple) : Present;
  if (identify_magic((*File)->getBuffer()) == file_magic::bitcode)
    return Triple(expectedToOptional(getBitcodeTargetTriple(**File)).value_or(""));
  return Triple((*File)->getBuffer().split("\ntarget triple = \"").second.split('"').first);
}

PreservedAnalyses RsRetargetPass::run(Module &M, ModuleAnalysisManager &Analyses) {
  const Triple Original = originalTriple(M);
  if (Original.str().empty() || Original.getArch() == Triple::x86_64)
    return PreservedAnalyses::all();
  auto Reject = [&](const Twine &Advice) {
    M.getContext().emitError("'" + M.getModuleIdentifier() + "' is for " + Original.str() + "; " +
                             Advice);
    return PreservedAnalyses::all();
  };
  if (!options::RenderScript)
    return Reject("only x86-64 can be checked, or RenderScript with -fscc-renderscript");
  if (!Original.isAArch64(64) && !Original.str().starts_with("renderscript64"))
    return Reject(Original.isArch64Bit()
                      ? "RenderScript's bitcode is for AArch64"
                      : "32-bit bitcode is not supported, so use the script's 64-bit build");
  if (!M.getModuleInlineAsm().empty())
    return Reject("its inline assembly cannot be retargeted");

  if (Triple(M.getTargetTriple()).getArch() != Triple::x86_64) {
    M.setTargetTriple(ModuleTriple(NativeTriple));
    M.setDataLayout(NativeLayout);
  }
  for (Function &F : M)
    retarget(F);
  // The first adds calls of rsSetObject, which the second then converts.
  RsInvokeHelperPass::run(M, Analyses);
  RsCallConvPass::run(M, Analyses);
  for (Function &F : M)
    if (!F.isDeclaration() && !F.hasLocalLinkage())
      rs::takeObjectsByValue(F);
  // Last, since the others match parameters with mangled names by their positions.
  RsVectorsPass::run(M, Analyses);
  return PreservedAnalyses::none();
}
