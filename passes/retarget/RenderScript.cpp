#include "RenderScript.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace scc;

bool rs::isObjectName(StringRef Name) {
  return is_contained({"rs_allocation", "rs_element", "rs_sampler", "rs_script", "rs_type"}, Name);
}

StringRef rs::objectName(const Type *T) {
  const auto *Struct = dyn_cast_if_present<StructType>(T);
  StringRef Name = Struct && Struct->hasName() ? Struct->getName() : "";
  if (!Name.consume_front("struct."))
    return "";
  Name = Name.split('.').first;
  return isObjectName(Name) ? Name : "";
}

StructType *rs::objectType(LLVMContext &Context, StringRef Name) {
  const std::string Full = ("struct." + Name).str();
  StructType *Known = StructType::getTypeByName(Context, Full);
  if (Known && !Known->isOpaque())
    return Known;
  return StructType::create(SmallVector<Type *>(4, PointerType::getUnqual(Context)), Full);
}

Type *rs::pointeeOf(const Value *Pointer) {
  if (const auto *Step = dyn_cast<GEPOperator>(Pointer))
    return Step->getResultElementType();
  if (const auto *Alloca = dyn_cast<AllocaInst>(Pointer))
    return Alloca->getAllocatedType();
  if (const auto *Global = dyn_cast<GlobalVariable>(Pointer))
    return Global->getValueType();
  const auto *Cast = dyn_cast<BitCastOperator>(Pointer); // Typed-pointer bitcode keeps these.
  return Cast ? pointeeOf(Cast->getOperand(0)) : nullptr;
}

bool rs::isWideVector(const Type *T) {
  const auto *Vector = dyn_cast_if_present<FixedVectorType>(T);
  return Vector && is_contained({3U, 4U}, Vector->getNumElements()) &&
         Vector->getScalarSizeInBits() == 64;
}

bool rs::isWideVectorName(StringRef Spelling) {
  Spelling.consume_front("unsigned ");
  return (Spelling.consume_back(" vector[3]") || Spelling.consume_back(" vector[4]")) &&
         is_contained({"long", "long long", "double"}, Spelling);
}

std::optional<SmallVector<std::string>> rs::sourceParameters(const Function &F) {
  ItaniumPartialDemangler Demangler;
  const std::string Symbol = F.getName().str();
  if (!Symbol.starts_with("_Z") || Demangler.partialDemangle(Symbol.c_str()) ||
      !Demangler.isFunction())
    return std::nullopt;
  const std::unique_ptr<char, decltype(&std::free)> List(
      Demangler.getFunctionParameters(nullptr, nullptr), &std::free);

  SmallVector<std::string> Parameters;
  std::string Current;
  int Depth = 0;
  for (const char C : StringRef(List.get()).drop_front()) {
    Depth += StringRef("(<[").contains(C) ? 1 : StringRef(")>]").contains(C) ? -1 : 0;
    if (Depth >= 0 && (Depth > 0 || C != ','))
      Current += C;
    else if (!Current.empty())
      Parameters.push_back(StringRef(std::exchange(Current, "")).trim().str());
  }
  if (!Parameters.empty() && Parameters.back() == "...")
    Parameters.pop_back();
  return Parameters;
}
