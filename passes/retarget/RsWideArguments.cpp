// AArch64 passes a `double4` as a pointer to a copy, so in bitcode it looks like a `double4 *`. This
// tells the two apart: by the mangled name, else by debug information, else by what the code does.
#include "RenderScript.h"

#include "support/LlvmVersions.h"

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace scc;

namespace {
enum class Answer { No, Yes, CannotTell };
} // namespace

static bool isWideVector(const DIType *Type) {
  while (const auto *Alias = dyn_cast_if_present<DIDerivedType>(Type)) {
    if (!is_contained(
            {dwarf::DW_TAG_typedef, dwarf::DW_TAG_const_type, dwarf::DW_TAG_volatile_type},
            Alias->getTag()))
      return false;
    Type = Alias->getBaseType();
  }
  return Type && Type->isVector() && Type->getSizeInBits() == uint64_t{8} * rs::WideVectorSize;
}

/// From version 21 on, clang puts dead_on_return on each pointer to a copy.
static bool labelsCopies(const Module &M) {
  constexpr unsigned FirstVersion = 21;
  const NamedMDNode *Producers = M.getNamedMetadata("llvm.ident");
  return Producers && all_of(Producers->operands(), [](const MDNode *Producer) {
           StringRef Rest =
               cast<MDString>(Producer->getOperand(0))->getString().split("clang version ").second;
           unsigned Version = 0;
           return !Rest.consumeInteger(10, Version) && Version >= FirstVersion;
         });
}

/// Whether \p Pointer, or a constant offset from it, has a user that passes \p Test.
static bool hasUser(const Value &Pointer, function_ref<bool(const User &)> Test) {
  return any_of(Pointer.users(), [&](const User *U) {
    const auto *Step = dyn_cast<GEPOperator>(U);
    return Test(*U) ||
           ((isa<BitCastInst>(U) || (Step && Step->hasAllConstantIndices())) && hasUser(*U, Test));
  });
}

static bool loadsWideVector(const User &U) {
  return isa<LoadInst>(U) && rs::isWideVector(U.getType());
}

/// Nothing else of RenderScript's is aligned to 16 bytes and has 8-byte lanes.
static bool loadsWideLane(const User &U) {
  const auto *Load = dyn_cast<LoadInst>(&U);
  return Load && Load->getType()->getScalarSizeInBits() == 64 && Load->getAlign() >= 16;
}

/// llvm-rs-cc lists the names of a script's kernels, and beside them the bits of their signatures.
static bool isKernel(const Function &F) {
  constexpr unsigned TakesValues = 0x20; // The older form takes pointers to its cells.
  const NamedMDNode *Names = F.getParent()->getNamedMetadata("#rs_export_foreach_name");
  const NamedMDNode *Signatures = F.getParent()->getNamedMetadata("#rs_export_foreach");
  auto TextOf = [](const MDNode *Node) {
    const auto *Text =
        Node->getNumOperands() ? dyn_cast_if_present<MDString>(Node->getOperand(0)) : nullptr;
    return Text ? Text->getString() : "";
  };
  return Names && Signatures &&
         any_of(zip(Names->operands(), Signatures->operands()), [&](auto Each) {
           unsigned Bits = 0;
           return TextOf(std::get<0>(Each)) == F.getName() &&
                  !TextOf(std::get<1>(Each)).getAsInteger(10, Bits) && (Bits & TakesValues);
         });
}

/// Whether the body uses the copy at \p Parameter in a way that only fits a struct.
static bool isUsedAsStruct(const Argument &Parameter) {
  const DataLayout &Layout = Parameter.getParent()->getDataLayout();
  return hasUser(Parameter, [&](const User &U) {
    if (const auto *Step = dyn_cast<GEPOperator>(&U)) {
      APInt Offset(64, 0);
      Step->stripAndAccumulateConstantOffsets(Layout, Offset, /*AllowNonInbounds=*/true);
      return Step->getSourceElementType()->isStructTy() || Offset.uge(rs::WideVectorSize);
    }
    // Only a struct is copied on or passed on whole.
    return isa<CallBase>(U) || (isa<LoadInst>(U) && U.getType()->isPointerTy());
  });
}

static Answer judgeByBody(const Argument &Parameter) {
  const Function &F = *Parameter.getParent();
  const bool Loads = hasUser(Parameter, loadsWideVector);
  if (F.hasOptNone()) // A real pointer would first be stored in its variable.
    return Loads ? Answer::Yes : Answer::No;
  if (isUsedAsStruct(Parameter))
    return Answer::No;
  const bool IsLabelled = isDeadOnReturn(Parameter);
  if (!IsLabelled && !isKernel(F)) {
    // Nobody would see what is stored in a copy, so the optimiser leaves no such store.
    const bool IsStoredTo = hasUser(Parameter, [](const User &U) { return isa<StoreInst>(U); });
    return Loads && !IsStoredTo && !labelsCopies(*F.getParent()) ? Answer::CannotTell : Answer::No;
  }
  if (Loads || hasUser(Parameter, loadsWideLane))
    return Answer::Yes;
  // A kernel's context is a pointer, and is often unused.
  return IsLabelled || hasUser(Parameter, [](const User &U) { return isa<LoadInst>(U); })
             ? Answer::CannotTell
             : Answer::No;
}

static Answer judgeByCalls(const Argument &Parameter) {
  const Function &F = *Parameter.getParent();
  const bool IsGivenVectors = !F.use_empty() && all_of(F.users(), [&](const User *U) {
    const auto *Call = dyn_cast<CallBase>(U);
    const auto *Copy =
        Call && Call->getCalledFunction() == &F
            ? dyn_cast<AllocaInst>(Call->getArgOperand(Parameter.getArgNo())->stripPointerCasts())
            : nullptr;
    return Copy && rs::isWideVector(Copy->getAllocatedType());
  });
  if (!IsGivenVectors)
    return Answer::No;
  if (isDeadOnReturn(Parameter))
    return Answer::Yes;
  return labelsCopies(*F.getParent()) ? Answer::No : Answer::CannotTell;
}

static Answer isWideArgument(const Argument &Parameter) {
  const Function &F = *Parameter.getParent();
  if (!Parameter.getType()->isPointerTy() || Parameter.hasPointeeInMemoryValueAttr())
    return Answer::No;
  const unsigned Hidden = F.hasStructRetAttr() ? 1 : 0;
  const unsigned Index = Parameter.getArgNo() - Hidden;
  if (const auto Spellings = rs::sourceParameters(F);
      Spellings && Spellings->size() + Hidden == F.arg_size())
    return rs::isWideVectorName((*Spellings)[Index]) ? Answer::Yes : Answer::No;
  // The list of types starts with the result's.
  if (const DISubprogram *Info = F.getSubprogram();
      Info && Info->getType()->getTypeArray().size() + Hidden == F.arg_size() + 1)
    return isWideVector(Info->getType()->getTypeArray()[Index + 1]) ? Answer::Yes : Answer::No;
  return F.isDeclaration() ? judgeByCalls(Parameter) : judgeByBody(Parameter);
}

SmallVector<unsigned> rs::findWideArguments(const Function &F) {
  SmallVector<unsigned> Found;
  for (const Argument &Parameter : F.args()) {
    const Answer IsWide = isWideArgument(Parameter);
    if (IsWide == Answer::Yes)
      Found.push_back(Parameter.getArgNo());
    else if (IsWide == Answer::CannotTell)
      F.getContext().diagnose(DiagnosticInfoGeneric(
          "cannot tell whether parameter " + Twine(Parameter.getArgNo() + !F.hasStructRetAttr()) +
              " of '" + F.getName() +
              "' is a 32-byte vector; it stays a pointer. Compile the script with -g to settle it",
          DS_Warning));
  }
  if (!Found.empty() && F.hasAddressTaken(nullptr, false, true, /*IngoreLLVMUsed=*/true))
    F.getContext().emitError("cannot retarget '" + F.getName() +
                             "': its address is taken, and it takes a 32-byte vector");
  return Found;
}
