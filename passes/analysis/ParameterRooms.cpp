#include "ParameterRooms.h"

#include "Objects.h"
#include "Offsets.h"
#include "support/Runtime.h"
#include "support/SignatureRewriter.h"

#include "llvm/IR/Module.h"

using namespace llvm;
using namespace scc;

static bool hasOnlyKnownCallers(const Function &F) {
  return hasPrivateSignature(F) && !F.hasOptNone() && !F.use_empty() &&
         all_of(F.users(),
                [](const User *U) { return isChecked(*cast<CallBase>(U)->getFunction()); });
}

/// Hopes for the best, and then lowers each parameter to what its callers pass.
ParameterRooms::ParameterRooms(Module &M) {
  struct Passing {
    const Value *To;
    uint64_t Offset;
  };
  DenseMap<const Value *, SmallVector<Passing, 2>> PassedOn;
  SmallVector<std::pair<const Value *, uint64_t>> Pending;
  OffsetBounds Offsets(M.getDataLayout());
  for (Function &F : make_filter_range(M, hasOnlyKnownCallers))
    for (const Argument &Parameter : F.args())
      if (Parameter.getType()->isPointerTy() && !Parameter.hasByValAttr())
        Rooms[&Parameter] = Unbounded;
  for (const Value *Parameter : make_first_range(Rooms)) {
    for (const User *Call : cast<Argument>(Parameter)->getParent()->users()) {
      Value *Passed = Call->getOperand(cast<Argument>(Parameter)->getArgNo());
      int64_t Offset = 0;
      const Value *Base = Offsets.anchorOf(Passed, nullptr, Offset);
      const std::optional<KnownObject> Object =
          constantBound(Base, M.getDataLayout(), /*IsIndexed=*/true);
      if (Rooms.contains(Base) && Offset >= 0)
        PassedOn[Base].push_back({Parameter, static_cast<uint64_t>(Offset)});
      else if (Object && Offset >= 0 && std::cmp_less(Offset, Object->Size))
        Pending.emplace_back(Parameter, Object->Size - Offset);
      else
        Pending.emplace_back(Parameter, 0);
    }
  }

  // A recursion that walks on would take a round for each step.
  constexpr unsigned MostLowerings = 8;
  DenseMap<const Value *, unsigned> Lowerings;
  sort(Pending, [](const auto &A, const auto &B) { return A.second > B.second; });
  while (!Pending.empty()) {
    auto [Parameter, Room] = Pending.pop_back_val();
    if (Room >= Rooms[Parameter])
      continue;
    Rooms[Parameter] = Room = ++Lowerings[Parameter] > MostLowerings ? 0 : Room;
    for (const Passing &Next : PassedOn.lookup(Parameter))
      Pending.emplace_back(Next.To, Room - std::min(Next.Offset, Room));
  }
  for (uint64_t &Room : make_second_range(Rooms))
    Room = Room == Unbounded ? 0 : Room;
}
