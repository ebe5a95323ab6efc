#include "Notes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace scc;

/// Each file defines the storage that it uses. It is in no comdat, so objcopy may make it local.
static GlobalVariable &storageFor(Module &M, const Twine &Name, unsigned Pointers, bool IsPrivate) {
  if (GlobalVariable *Known = M.getNamedGlobal(Name.str()))
    return *Known;
  SmallVector<Type *> Words(Pointers, PointerType::getUnqual(M.getContext()));
  Words.push_back(Type::getInt64Ty(M.getContext()));
  StructType *Type = StructType::get(M.getContext(), Words);
  auto &Storage =
      *new GlobalVariable(M, Type, /*isConstant=*/false,
                          IsPrivate ? GlobalValue::PrivateLinkage : GlobalValue::WeakAnyLinkage,
                          Constant::getNullValue(Type), Name);
  if (!IsPrivate)
    Storage.setVisibility(GlobalValue::HiddenVisibility);
  Storage.setAlignment(Align(sizeof(uint64_t)));
  exemptGlobal(Storage);
  return Storage;
}

Note Note::forBase(Function &F, unsigned Position) {
  // The name itself may have a meaning to the linker, as in `realpath@GLIBC_2.2.5`.
  const uint64_t Reader = xxh3_64bits(F.getName());
  const std::string Place = Position == Result ? "result" : utostr(Position);
  return {storageFor(*F.getParent(), "scc.base." + utohexstr(Reader) + "." + Place, 1,
                     F.hasLocalLinkage()),
          Reader};
}

Note Note::forBound(Function &F, unsigned Position) {
  GlobalVariable &Storage = storageFor(*F.getParent(), "scc.passed." + Twine(Position), 2, false);
  Storage.setThreadLocal(true);
  return {Storage, xxh3_64bits(F.getName())};
}

static Value *addressOf(Builder &B, GlobalVariable &Storage, unsigned Word) {
  Value *Start =
      Storage.isThreadLocal() ? cast<Value>(B.CreateThreadLocalAddress(&Storage)) : &Storage;
  return B.CreateStructGEP(Storage.getValueType(), Start, Word);
}

Value *Note::load(Builder &B, unsigned Word) const {
  LoadInst *Load = B.CreateLoad(Storage.getValueType()->getStructElementType(Word),
                                addressOf(B, Storage, Word), "note");
  if (!Storage.isThreadLocal())
    Load->setAtomic(AtomicOrdering::Unordered);
  return Load;
}

void Note::store(Builder &B, unsigned Word, Value *V) const {
  StoreInst *Store = B.CreateStore(V, addressOf(B, Storage, Word));
  if (!Storage.isThreadLocal())
    Store->setAtomic(AtomicOrdering::Unordered);
}

/// It also shows up a note that another thread or a signal handler has partly overwritten.
Value *Note::checksum(Builder &B, Value *Pointer, ArrayRef<Value *> Contents) const {
  // The products do not wait for each other, and each factor fits its instruction.
  constexpr std::array<int64_t, 4> Factors{0x61c88647, 0x7feb352d, 0x2c1b3c6d, 0x5bd1e995};
  SmallVector<Value *, 4> Parts(Contents);
  Parts.push_back(Pointer);
  if (!Storage.isThreadLocal())
    Parts.push_back(B.CreateIntrinsic(B.getPtrTy(), Intrinsic::thread_pointer, {}));
  Value *Sum = B.getInt64(static_cast<int32_t>(Reader));
  for (auto [Part, Factor] : zip(Parts, Factors))
    Sum = B.CreateAdd(B.CreateMul(B.createAddress(Part), B.getInt64(Factor)), Sum);
  return Sum;
}

/// A shared note may never be erased, and the leak check must not find a pointer in it. Undoes itself.
Value *Note::disguise(Builder &B, Value *Pointer) const {
  return Storage.isThreadLocal()
             ? Pointer
             : B.CreateIntToPtr(B.CreateNot(B.createAddress(Pointer)), B.getPtrTy());
}

void Note::write(Builder &B, Value *Pointer, ArrayRef<Value *> Contents) const {
  for (auto [Word, Each] : enumerate(Contents))
    store(B, Word, disguise(B, Each));
  store(B, size(), checksum(B, Pointer, Contents));
}

/// All of it, so that the optimiser drops the writing too once it has inlined the reader.
void Note::erase(Builder &B) const {
  for (auto [Word, Type] : enumerate(Storage.getValueType()->subtypes()))
    store(B, Word, Constant::getNullValue(Type));
}

Value *Note::isWaiting(Builder &B) const { return B.CreateIsNotNull(load(B, size())); }

Note::Reading Note::read(Builder &B, Value *Pointer) const {
  Reading Found;
  for (unsigned Word = 0; Word < size(); ++Word)
    Found.Contents.push_back(disguise(B, load(B, Word)));
  Found.IsValid = B.CreateICmpEQ(load(B, size()), checksum(B, Pointer, Found.Contents));
  return Found;
}
