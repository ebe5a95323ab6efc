#include "Arguments.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/DebugInfo/DWARF/DWARFCompileUnit.h"
#include "llvm/DebugInfo/DWARF/DWARFDebugFrame.h" // For DWARFExpression.h, which has moved.

#include <unistd.h>

using namespace llvm;
using namespace llvm::dwarf;
using namespace scc::explain;

std::optional<uint64_t> Registers::get(uint64_t DwarfNumber) const {
  constexpr std::array<uint64_t, 7> Order = {7, 6, 3, 12, 13, 14, 15};
  const size_t Index = 1 + (std::ranges::find(Order, DwarfNumber) - Order.begin());
  return Index <= Order.size() && Index < Values.size() ? std::optional(Values[Index])
                                                        : std::nullopt;
}

namespace {

/// A value itself, or the address of one.
struct Place {
  uint64_t Number;
  bool IsValue;
};

struct FrameReader {
  std::optional<APInt> load(uint64_t Address, unsigned Size) const;
  std::optional<Place> evaluate(ArrayRef<uint8_t> Code) const;
  std::optional<Place> locate(DWARFDie Entry, dwarf::Attribute Which) const;
  std::string describe(DWARFDie Parameter) const;

  int StackFile;
  uint64_t Offset;
  const Registers &Frame;
  std::optional<Place> FrameBase = std::nullopt;
};

} // namespace

std::optional<APInt> FrameReader::load(uint64_t Address, unsigned Size) const {
  std::array<uint64_t, 2> Words{};
  if (Size > sizeof Words ||
      pread(StackFile, Words.data(), Size, static_cast<off_t>(Address)) != Size)
    return std::nullopt;
  return APInt(Size * 8, Words);
}

/// Knows the expressions that compilers write for a whole scalar.
std::optional<Place> FrameReader::evaluate(ArrayRef<uint8_t> Code) const {
  std::optional<Place> Top;
  auto From = [](std::optional<uint64_t> Base, uint64_t Added, bool IsValue) {
    return Base ? std::optional(Place{*Base + Added, IsValue}) : std::nullopt;
  };
  for (const DWARFExpression::Operation &Step : DWARFExpression(DataExtractor(Code, true, 8), 8)) {
    const uint8_t Opcode = Step.getCode();
    const bool IsFirst = !Top;
    if (Step.isError())
      return std::nullopt;
    if (IsFirst && Opcode >= DW_OP_reg0 && Opcode <= DW_OP_reg31)
      Top = From(Frame.get(Opcode - DW_OP_reg0), 0, true);
    else if (IsFirst && Opcode >= DW_OP_breg0 && Opcode <= DW_OP_breg31)
      Top = From(Frame.get(Opcode - DW_OP_breg0), Step.getRawOperand(0), false);
    else if (IsFirst && Opcode >= DW_OP_lit0 && Opcode <= DW_OP_lit31)
      Top = From(Opcode - DW_OP_lit0, 0, false);
    else if (IsFirst && (Opcode == DW_OP_constu || Opcode == DW_OP_consts))
      Top = From(Step.getRawOperand(0), 0, false);
    else if (IsFirst && Opcode == DW_OP_fbreg && FrameBase)
      Top = From(FrameBase->Number, Step.getRawOperand(0), false);
    else if (IsFirst && Opcode == DW_OP_call_frame_cfa)
      Top = From(Frame.frameAddress(), 0, false);
    else if (Top && Opcode == DW_OP_plus_uconst)
      Top->Number += Step.getRawOperand(0);
    else if (Top && Opcode == DW_OP_stack_value)
      Top->IsValue = true;
    else if (const std::optional<APInt> Word =
                 Top && Opcode == DW_OP_deref ? load(Top->Number, 8) : std::nullopt)
      Top = From(Word->getZExtValue(), 0, false);
    else
      return std::nullopt;
    if (!Top)
      return std::nullopt;
  }
  return Top;
}

std::optional<Place> FrameReader::locate(DWARFDie Entry, dwarf::Attribute Which) const {
  Expected<DWARFLocationExpressionsVector> Locations = Entry.getLocations(Which);
  if (!Locations) {
    consumeError(Locations.takeError());
    const std::optional<DWARFFormValue> Constant = Entry.find(DW_AT_const_value);
    return Constant && Constant->isFormClass(DWARFFormValue::FC_Constant)
               ? std::optional(Place{Constant->getRawUValue(), true})
               : std::nullopt;
  }
  for (const DWARFLocationExpression &Location : *Locations)
    if (!Location.Range || (Location.Range->LowPC <= Offset && Offset < Location.Range->HighPC))
      return evaluate(Location.Expr);
  return std::nullopt;
}

static DWARFDie typeOf(DWARFDie Entry) {
  do {
    const std::optional<DWARFFormValue> Reference = Entry.findRecursively({DW_AT_type});
    Entry = Reference ? Entry.getAttributeValueAsReferencedDie(*Reference) : DWARFDie();
  } while (Entry && is_contained({DW_TAG_typedef, DW_TAG_const_type, DW_TAG_volatile_type,
                                  DW_TAG_restrict_type, DW_TAG_atomic_type},
                                 Entry.getTag()));
  return Entry;
}

static std::string formatBase(const APInt &Bits, uint64_t Encoding) {
  if (Encoding == DW_ATE_boolean)
    return Bits.isZero() ? "false" : "true";
  if (Encoding != DW_ATE_float)
    return toString(Bits, 10, Encoding == DW_ATE_signed || Encoding == DW_ATE_signed_char);
  constexpr unsigned ExtendedBits = 80;
  const unsigned Width = std::min(Bits.getBitWidth(), ExtendedBits);
  const fltSemantics &Kind = Width == 16   ? APFloat::IEEEhalf()
                             : Width == 32 ? APFloat::IEEEsingle()
                             : Width == 64 ? APFloat::IEEEdouble()
                                           : APFloat::x87DoubleExtended();
  SmallString<32> Text;
  APFloat(Kind, Bits.zextOrTrunc(APFloat::getSizeInBits(Kind))).toString(Text);
  return Text.str().str();
}

static std::string formatEnumerator(const APInt &Bits, DWARFDie Type) {
  for (const DWARFDie Enumerator : Type.children())
    if (const auto Value = Enumerator.find(DW_AT_const_value);
        Value && Enumerator.getShortName() &&
        APInt(64, Value->getRawUValue()).sextOrTrunc(Bits.getBitWidth()) == Bits)
      return Enumerator.getShortName();
  return toString(Bits, 10, true);
}

/// Empty unless the parameter is a scalar whose value can be found.
std::string FrameReader::describe(DWARFDie Parameter) const {
  const DWARFDie Type = typeOf(Parameter);
  const std::optional<Place> Where = locate(Parameter, DW_AT_location);
  if (!Type || !Where || !Parameter.getShortName())
    return "";
  const bool IsAddress = is_contained(
      {DW_TAG_pointer_type, DW_TAG_reference_type, DW_TAG_rvalue_reference_type}, Type.getTag());
  const unsigned Size = IsAddress ? 8 : toUnsigned(Type.find(DW_AT_byte_size), 0);
  if (Size == 0 ||
      (!IsAddress && Type.getTag() != DW_TAG_base_type && Type.getTag() != DW_TAG_enumeration_type))
    return "";
  const std::optional<APInt> Bits =
      Where->IsValue ? APInt(64, Where->Number).sextOrTrunc(Size * 8) : load(Where->Number, Size);
  const uint64_t Encoding = toUnsigned(Type.find(DW_AT_encoding), 0);
  if (!Bits || Encoding == DW_ATE_complex_float)
    return "";
  return std::string(Parameter.getShortName()) + "=" +
         (IsAddress ? "0x" + utohexstr(Bits->getZExtValue(), /*LowerCase=*/true)
          : Type.getTag() == DW_TAG_base_type ? formatBase(*Bits, Encoding)
                                              : formatEnumerator(*Bits, Type));
}

DWARFContext *ArgumentReader::contextFor(const std::string &Module) {
  const auto [Entry, IsNew] = Modules.try_emplace(Module);
  if (IsNew) {
    if (auto File = object::ObjectFile::createObjectFile(Module)) {
      Entry->second.File = std::move(*File);
      Entry->second.Context = DWARFContext::create(*Entry->second.File.getBinary());
    } else {
      consumeError(File.takeError());
    }
  }
  return Entry->second.Context.get();
}

SmallVector<std::string> ArgumentReader::read(const std::string &Module, uint64_t Offset,
                                              const Registers &Frame) {
  DWARFContext *Context = contextFor(Module);
  DWARFCompileUnit *Unit = Context ? Context->getCompileUnitForCodeAddress(Offset) : nullptr;
  SmallVector<DWARFDie, 4> Functions;
  if (Unit)
    Unit->getInlinedChainForAddress(Offset, Functions);
  if (Functions.empty())
    return {};

  FrameReader Reader{StackFile, Offset, Frame};
  Reader.FrameBase = Reader.locate(Functions.back(), DW_AT_frame_base);
  SmallVector<std::string> Lists;
  for (const DWARFDie Function : Functions) {
    SmallVector<std::string> Described;
    for (const DWARFDie Child : Function.children())
      if (Child.getTag() == DW_TAG_formal_parameter)
        Described.push_back(Reader.describe(Child));
    erase(Described, "");
    Lists.push_back(join(Described, ", "));
  }
  return Lists;
}
