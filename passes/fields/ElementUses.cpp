#include "ElementUses.h"

#include "analysis/Bases.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"

#include <scc/abi.h>

using namespace llvm;
using namespace scc;

bool scc::isInStandardLibrary(const Function &F) {
  StringRef Name = F.getName();
  if (!Name.consume_front("_Z"))
    return false;
  if (Name.consume_front("N"))
    Name = Name.ltrim("KRO");
  return Name.starts_with("S") || Name.starts_with("9__gnu_cxx");
}

LibraryFunction scc::describeLibraryFunction(const Function *F) {
  if (!F || !isInStandardLibrary(*F))
    return {};
  const std::string Symbol = F->getName().str();
  ItaniumPartialDemangler Demangler;
  if (Demangler.partialDemangle(Symbol.c_str()) || !Demangler.isFunction())
    return {"", F->getName().contains("EC1") ||
                    F->getName().contains("EC2")}; // Some templates defeat it.
  const std::unique_ptr<char, decltype(&std::free)> Name(
      Demangler.getFunctionBaseName(nullptr, nullptr), &std::free);
  return {Name.get(), Demangler.isCtorOrDtor() && *Name != '~'};
}

/// As in `all.push_back(v[i])`. A constructor may be that of a std::reference_wrapper.
static bool isPassedToLibraryMethod(const Argument &Parameter) {
  const Function &F = *Parameter.getParent();
  const Argument &First = *F.getArg(F.hasStructRetAttr());
  return &Parameter != &First && First.getName() == "this" && isInStandardLibrary(F) &&
         !describeLibraryFunction(&F).IsConstructor;
}

/// Whether \p Step leads to a member, a base class or an element of what its operand points to.
static bool staysInside(const GetElementPtrInst &Step, uint64_t Size) {
  const auto *First = dyn_cast<ConstantInt>(Step.idx_begin()->get());
  return First && (First->isZero() ||
                   (Step.getSourceElementType()->isIntegerTy(8) && First->getValue().ult(Size)));
}

bool scc::isSetOnce(const Value *Variable) {
  return isPlainVariable(Variable) &&
         count_if(Variable->users(), [](const User *U) { return isa<StoreInst>(U); }) == 1;
}

ElementUses::Summary ElementUses::summarize(Argument &Parameter, bool IsClass) {
  if (const auto [Known, IsNew] = Summaries.try_emplace(&Parameter); !IsNew)
    return Known->second;
  Search S{{Parameter.getDereferenceableBytes(), IsClass}, /*FollowsVariables=*/true};
  visit(Parameter, S);
  Summary Made{.Returns = S.IsReturned && Parameter.getParent()->size() == 1, .Use = SCC_READ};
  df_iterator_default_set<const BasicBlock *> Stops;
  for (const ElementUse &Each : S.Found) {
    if (!Each.Length)
      Stops.insert(Each.At->getParent());
    if (Each.Use == SCC_WRITE)
      Made.Use = SCC_WRITE;
  }
  const Function *F = Parameter.getParent();
  // To call a method is to use its object, unless all it does is work out an address.
  const bool IsCalledOn =
      Parameter.getName() == "this" && !(S.Found.empty() && F->getReturnType()->isPointerTy());
  Made.AlwaysUses =
      IsCalledOn || isPassedToLibraryMethod(Parameter) ||
      (!Stops.empty() && none_of(depth_first_ext(F, Stops), [](const BasicBlock *Block) {
        return isa<ReturnInst>(Block->getTerminator());
      }));
  return Summaries[&Parameter] = Made;
}

void ElementUses::visitCall(CallBase &Call, unsigned Index, Search &S) {
  if (auto *Bulk = dyn_cast<MemIntrinsic>(&Call)) {
    const auto *Length = dyn_cast<ConstantInt>(Bulk->getLength());
    const bool IsOneElement = Length && !Length->isZero() && Length->getValue().ule(S.Type.Size);
    if (IsOneElement || S.FollowsVariables)
      S.Found.push_back({&Call, Index == 0 ? unsigned{SCC_WRITE} : SCC_READ,
                         IsOneElement ? nullptr : Bulk->getLength()});
    return;
  }
  if (Call.getIntrinsicID() == Intrinsic::ptr_annotation)
    return visit(Call, S);
  if (Call.isByValArgument(Index))
    return S.Found.push_back({&Call, SCC_READ});
  if (!Call.getParamDereferenceableBytes(Index)) // It is passed as a pointer.
    return;
  Function *Callee = Call.getCalledFunction();
  if (Callee && !Callee->isDeclaration() && Index < Callee->arg_size()) {
    const Summary Does = summarize(*Callee->getArg(Index), S.Type.IsClass);
    if (Does.AlwaysUses)
      S.Found.push_back({&Call, Does.Use});
    else if (Does.Returns)
      visit(Call, S);
    return;
  }
  // For all that we know, any other reference only marks the end of an array, as in `sum(v[0], v[n])`.
  const bool MayBeThis = S.Type.IsClass && Index == unsigned{Call.hasStructRetAttr()} && Callee &&
                         Callee->getName().starts_with("_ZN");
  if (MayBeThis || (Callee && isInStandardLibrary(*Callee)))
    S.Found.push_back({&Call, SCC_READ});
}

/// `near ? v[i] : v[j]` chooses between addresses, and then reads.
void ElementUses::visitChoice(PHINode &Choice, const Use &Incoming, Search &S) {
  Instruction *End = Choice.getIncomingBlock(Incoming)->getTerminator();
  if (End->getNumSuccessors() != 1)
    return;
  Search After{S.Type, /*FollowsVariables=*/false};
  visit(Choice, After);
  for (const ElementUse &Each : After.Found)
    if (Each.At->getParent() == Choice.getParent())
      return S.Found.push_back({End, Each.Use});
}

void ElementUses::visit(Value &Pointer, Search &S) {
  for (Use &U : Pointer.uses()) {
    auto *I = cast<Instruction>(U.getUser());
    if (isa<LoadInst>(I)) {
      S.Found.push_back({I, SCC_READ});
    } else if (isa<StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(I) &&
               U.getOperandNo() == unsigned{isa<StoreInst>(I)}) {
      S.Found.push_back({I, SCC_WRITE});
    } else if (isa<StoreInst>(I) && S.FollowsVariables && isSetOnce(I->getOperand(1))) {
      for (User *Load : I->getOperand(1)->users())
        if (isa<LoadInst>(Load))
          visit(*Load, S);
    } else if (auto *Step = dyn_cast<GetElementPtrInst>(I);
               Step && staysInside(*Step, S.Type.Size)) {
      visit(*Step, S);
    } else if (auto *Call = dyn_cast<CallBase>(I); Call && Call->isArgOperand(&U)) {
      visitCall(*Call, U.getOperandNo(), S);
    } else if (auto *Choice = dyn_cast<PHINode>(I); Choice && !isa<PHINode>(Pointer)) {
      visitChoice(*Choice, U, S);
    }
    S.IsReturned |= isa<ReturnInst>(I);
  }
}

static SmallVector<ElementUse, 2>
keepFirstBy(ArrayRef<ElementUse> Uses, function_ref<bool(Instruction *, Instruction *)> Precedes) {
  SmallVector<ElementUse, 2> Kept;
  for (const ElementUse &Each : reverse(Uses)) {
    if (any_of(Kept, [&](const ElementUse &Other) {
          return !Other.Length && (Other.At == Each.At || Precedes(Other.At, Each.At));
        }))
      continue;
    erase_if(Kept,
             [&](const ElementUse &Other) { return !Each.Length && Precedes(Each.At, Other.At); });
    Kept.push_back(Each);
  }
  return Kept;
}

SmallVector<ElementUse, 2> ElementUses::ofSubscript(Value &Element, ElementType Type) {
  Search S{Type, /*FollowsVariables=*/false};
  visit(Element, S);
  return keepFirstBy(S.Found, [](Instruction *A, Instruction *B) {
    return A->getParent() == B->getParent() && A->comesBefore(B);
  });
}

SmallVector<ElementUse, 2> ElementUses::ofReference(Value &Element, ElementType Type,
                                                    const DominatorTree &Dominators) {
  Search S{Type, /*FollowsVariables=*/true};
  visit(Element, S);
  // A variable may also be read where it has not been set on this way.
  erase_if(S.Found,
           [&](const ElementUse &Each) { return !Dominators.dominates(&Element, Each.At); });
  return S.Found;
}

SmallVector<ElementUse, 2> scc::keepFirst(ArrayRef<ElementUse> Uses,
                                          const DominatorTree &Dominators) {
  return keepFirstBy(Uses,
                     [&](Instruction *A, Instruction *B) { return Dominators.dominates(A, B); });
}

bool scc::followsAtOnce(const CallBase &Call, const Instruction &Use) {
  const auto *Invoke = dyn_cast<InvokeInst>(&Call);
  const Instruction *Next = Invoke ? &Invoke->getNormalDest()->front() : Call.getNextNode();
  while (Next && Next != &Use && (!isa<CallBase>(Next) || isa<IntrinsicInst>(Next)))
    Next = Next->getNextNode();
  return Next == &Use;
}
