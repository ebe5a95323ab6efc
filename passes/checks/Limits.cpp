#include "Limits.h"

#include "analysis/Offsets.h"

using namespace llvm;
using namespace scc;

/// The lowest index for which the checked bytes do not start before the base.
static int64_t firstIndex(const Check &C, const Subscript &Element) {
  return divideCeilSigned(std::max<int64_t>(-(Element.Offset + C.Low), 0), Element.Scale);
}

static Limit idealLimit(const Check &C) {
  const std::optional<Subscript> Element = asSubscript(C.Anchor, C.Base);
  if (!Element || C.IsLikelyBelowBase || !isInt<24>(C.Low) || !isInt<24>(C.High))
    return {C.End, 0, C.High};
  return {C.End, Element->Scale,
          Element->Offset + C.High + (firstIndex(C, *Element) * Element->Scale)};
}

/// `a[i].x` and `a[i].y` share the count of the elements that have room for both.
static bool areAlike(const Limit &A, const Limit &B) {
  return A.Scale == B.Scale &&
         (A.Scale ? (A.Reach - 1) / A.Scale == (B.Reach - 1) / B.Scale : A.Reach == B.Reach);
}

void scc::chooseLimits(CheckPlan &Plan, const LoopFacts &OfLoops) {
  // Each is worked out before the loop, whether or not its checks then run.
  constexpr size_t MostPerEnd = 4;
  DenseMap<const EndLoad *, SmallVector<Limit *, MostPerEnd>> Chosen;
  auto AddressLimit = [&](const EndLoad *End) -> Limit * {
    const auto &Known = Chosen[End];
    const auto *Found = find_if(Known, [](const Limit *L) { return L->Scale == 0; });
    return Found == Known.end() ? nullptr : *Found;
  };
  for (Check &C : Plan.Checks) {
    if (!C.IsHoisted || C.Anchor == C.Base || !C.isExact())
      continue;
    const bool IsMinor = OfLoops.Minor.contains(C.place()->getParent());
    Limit Ideal = IsMinor ? Limit{C.End, 0, C.High} : idealLimit(C);
    auto &Known = Chosen[C.End];
    auto *Alike = find_if(Known, [&](const Limit *L) { return areAlike(*L, Ideal); });
    if (Alike != Known.end()) {
      C.Carried = *Alike;
      C.Carried->Reach = std::max(C.Carried->Reach, Ideal.Reach);
      continue;
    }
    if (IsMinor || Known.size() >= MostPerEnd) {
      C.Carried = AddressLimit(C.End);
      Ideal = {C.End, 0, C.High};
    }
    if (!C.Carried)
      Known.push_back(C.Carried = &Plan.Limits.emplace_back(Ideal));
  }
  // Copies and escapes then pass too, once an access has found the end for a base from outside.
  for (Check &C : Plan.Checks)
    if (C.End && !C.Carried && C.Anchor != C.Base)
      C.Carried = AddressLimit(C.End);
}

void scc::setLimit(Builder &B, const Limit &L, Value *End) {
  Value *Result = B.createSum(End, L.Scale - L.Reach);
  if (L.Scale) {
    Value *Room = B.CreateSub(Result, B.CreateFreeze(B.createAddress(L.Of->Base)));
    Result = B.CreateUDiv(B.CreateBinaryIntrinsic(Intrinsic::smax, Room, B.getInt64(0)),
                          B.getInt64(L.Scale));
  }
  B.CreateStore(Result, L.Variable);
}

Comparison scc::exceedsCount(Builder &B, const Check &C) {
  const Subscript Element = asSubscript(C.Anchor, C.Base).value_or(Subscript{});
  return {CmpInst::ICMP_UGE, B.createSum(Element.Index, -firstIndex(C, Element)),
          B.CreateLoad(B.getInt64Ty(), C.Carried->Variable)};
}
