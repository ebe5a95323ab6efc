#include "AsmRegisters.h"

#include "Runtime.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace scc;

/// `{rbx}`, `{ebx}` and `{bx}` are all "bx".
static StringRef registerIn(StringRef Code) {
  if (!Code.consume_front("{") || !Code.consume_back("}"))
    return {};
  return Code.size() == 3 && (Code.front() == 'r' || Code.front() == 'e') && isAlpha(Code[1])
             ? Code.drop_front()
             : Code;
}

static bool isGeneralRegister(StringRef Name) {
  return is_contained({"ax", "bx", "cx", "dx", "si", "di", "bp"}, Name) ||
         (Name.size() > 1 && Name.front() == 'r' && isDigit(Name[1]));
}

/// An upper bound. An address may be a base and an index.
static unsigned generalRegistersFor(const InlineAsm::ConstraintInfo &Operand) {
  if (Operand.isIndirect)
    return 2;
  return any_of(Operand.Codes, [](StringRef Code) {
    return isGeneralRegister(registerIn(Code)) ||
           (Code.size() == 1 && StringRef("rqQRlgp").contains(Code));
  });
}

static bool needsFrameRegisters(const InlineAsm &Code, bool FrameVaries) {
  // Of sixteen, rsp is never free, and these two may not be.
  constexpr unsigned AlwaysFree = 13;
  unsigned Needed = 0;
  for (const InlineAsm::ConstraintInfo &Operand : Code.ParseConstraints()) {
    Needed += generalRegistersFor(Operand);
    for (const std::string &Name : Operand.Codes)
      if (registerIn(Name) == "bp" || (FrameVaries && registerIn(Name) == "bx"))
        return true;
  }
  return Needed > AlwaysFree;
}

bool scc::asmNeedsFrameRegisters(const Function &F) {
  SmallVector<const InlineAsm *> Pieces;
  bool FrameVaries = false;
  for (const Instruction &I : instructions(F)) {
    if (const auto *Call = dyn_cast<CallBase>(&I); Call && Call->isInlineAsm() && !isOurs(I))
      Pieces.push_back(cast<InlineAsm>(Call->getCalledOperand()));
    else if (const auto *Local = dyn_cast<AllocaInst>(&I))
      FrameVaries |= !Local->isStaticAlloca();
  }
  return any_of(Pieces,
                [&](const InlineAsm *Code) { return needsFrameRegisters(*Code, FrameVaries); });
}

bool scc::isAsmMemoryOperand(const Value &Local) {
  return any_of(Local.uses(), [](const Use &U) {
    if (isa<GetElementPtrInst>(U.getUser()))
      return isAsmMemoryOperand(*U.getUser());
    const auto *Call = dyn_cast<CallBase>(U.getUser());
    return Call && Call->isInlineAsm() && Call->isArgOperand(&U) &&
           Call->getParamElementType(Call->getArgOperandNo(&U));
  });
}

void scc::giveUpFramePointer(Function &F) {
  if (F.hasOptNone())
    return;
  F.addFnAttr("frame-pointer", "none");
  // Link-time optimisation must not move the assembly into a function that has one.
  if (!F.hasFnAttribute(Attribute::AlwaysInline))
    F.addFnAttr(Attribute::NoInline);
}
