// The rows for the members of std::string and the streams that libstdc++ ships compiled. What the
// headers define is checked like any other code. `string::` stands for std::string's mangled prefix.
#include "LibcTable.h"

using namespace scc::libc;
using namespace scc::libc::words;

/// A std::string and its characters.
static Effect text(int8_t Pointer) { return {When::Before, "cxx_string", {pointer(Pointer)}}; }

constexpr int64_t StringSize = 32;

std::vector<Row> scc::libc::cxxLibraryRows() {
  const Effect Self = text(0);
  const Effect NewSelf = writes(0, StringSize);
  return {
      {"string::9_M_appendEPKcm string::6appendEPKcm string::6assignEPKcm",
       "p(ppl)",
       {Self, reads(1, arg(2))}},
      {"string::6appendEPKc string::6assignEPKc string::pLEPKc string::aSEPKc string::7compareEPKc",
       "x(pp)",
       {Self, string(1)}},
      {"string::9_M_assignERKS4_ string::6appendERKS4_ string::6assignERKS4_ string::pLERKS4_ "
       "string::aSERKS4_ string::aSEOS4_ string::7compareERKS4_ string::4swapERS4_",
       "x(pp)",
       {Self, text(1)}},
      {"string::10_M_replaceEmmPKcm string::7replaceEmmPKcm string::9_M_mutateEmmPKcm",
       "x(pllpl)",
       {Self, reads(3, arg(4))}},
      {"string::7replaceEmmPKc string::7compareEmmPKc", "x(pllp)", {Self, string(3)}},
      {"string::7replaceEmmRKS4_ string::7compareEmmRKS4_", "x(pllp)", {Self, text(3)}},
      {"string::6insertEmPKcm", "p(plpl)", {Self, reads(2, arg(3))}},
      {"string::6insertEmPKc", "p(plp)", {Self, string(2)}},
      {"string::6insertEmRKS4_", "p(plp)", {Self, text(2)}},
      {"string::6appendERKS4_mm string::6assignERKS4_mm", "p(ppll)", {Self, text(1)}},
      {"string::4findEPKcmm string::5rfindEPKcmm string::13find_first_ofEPKcmm "
       "string::12find_last_ofEPKcmm "
       "string::17find_first_not_ofEPKcmm string::16find_last_not_ofEPKcmm",
       "l(ppll)",
       {Self, reads(1, arg(3))}},
      {"string::4findEPKcm string::5rfindEPKcm string::13find_first_ofEPKcm "
       "string::12find_last_ofEPKcm "
       "string::17find_first_not_ofEPKcm string::16find_last_not_ofEPKcm",
       "l(ppl)",
       {Self, string(1)}},
      {"string::4findERKS4_m string::5rfindERKS4_m", "l(ppl)", {Self, text(1)}},
      {"string::4findEcm string::5rfindEcm string::6resizeEmc string::6appendEmc "
       "string::6assignEmc "
       "string::8_M_eraseEmm string::5eraseEmm",
       "x(pxx)",
       {Self}},
      {"string::9push_backEc string::pLEc string::7reserveEm string::6resizeEm string::ixEm "
       "string::2atEm",
       "x(px)",
       {Self}},
      {"string::5c_strEv string::4dataEv string::4sizeEv string::6lengthEv string::5emptyEv "
       "string::5clearEv string::5beginEv string::3endEv string::4backEv string::5frontEv",
       "x(p)",
       {Self}},
      {"string::14_M_replace_auxEmmmc", "p(plllx)", {Self}},
      {"string::6substrEmm", "x(ppll)", {text(1)}},
      {"string::4copyEPcmm", "l(ppll)", {Self, wrote(1, arg(Result))}},
      {"string::C1EPKcRKS3_ string::C2EPKcRKS3_", "x(ppp)", {NewSelf, string(1)}},
      {"string::C1EPKcmRKS3_ string::C2EPKcmRKS3_", "x(pplp)", {NewSelf, reads(1, arg(2))}},
      {"string::C1ERKS4_ string::C2ERKS4_ string::C1EOS4_ string::C2EOS4_",
       "x(pp)",
       {NewSelf, text(1)}},
      {"string::C1ERKS4_mm string::C2ERKS4_mm", "x(ppll)", {NewSelf, text(1)}},
      {"string::7_S_copyEPcPKcm string::7_S_moveEPcPKcm",
       "x(ppl)",
       {reads(1, arg(2)), writes(0, arg(2))}},
      {"string::13_S_copy_charsEPcPKcS7_ string::13_S_copy_charsEPcS5_S5_",
       "x(ppp)",
       {{When::Before, "between", {pointer(1), arg(2)}}}},

      {"_ZNSo5writeEPKcl "
       "_ZSt16__ostream_insertIcSt11char_traitsIcEERSt13basic_ostreamIT_T0_ES6_PKS3_l "
       "_ZNSt15basic_streambufIcSt11char_traitsIcEE5sputnEPKcl",
       "x(ppl)",
       {reads(1, arg(2))}},
      {"_ZStlsISt11char_traitsIcEERSt13basic_ostreamIcT_ES5_PKc "
       "_ZStlsISt11char_traitsIcEERSt13basic_ostreamIcT_ES5_PKh "
       "_ZNSt13runtime_errorC1EPKc _ZNSt13runtime_errorC2EPKc _ZNSt11logic_errorC1EPKc "
       "_ZNSt11logic_errorC2EPKc",
       "x(pp)",
       {string(1)}},
      {"_ZStlsIcSt11char_traitsIcESaIcEERSt13basic_ostreamIT_T0_ES7_RKNSt7__cxx1112basic_stringIS4_"
       "S5_T1_EE "
       "_ZStrsIcSt11char_traitsIcESaIcEERSt13basic_istreamIT_T0_ES7_RNSt7__cxx1112basic_stringIS4_"
       "S5_T1_EE "
       "_ZSt7getlineIcSt11char_traitsIcESaIcEERSt13basic_istreamIT_T0_ES7_RNSt7__cxx1112basic_"
       "stringIS4_S5_T1_EE "
       "_ZNSt13runtime_errorC1ERKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE "
       "_ZNSt13runtime_errorC2ERKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE",
       "x(pp)",
       {text(1)}},
      {"_ZSt7getlineIcSt11char_traitsIcESaIcEERSt13basic_istreamIT_T0_ES7_RNSt7__cxx1112basic_"
       "stringIS4_S5_T1_EES4_ "
       "_ZNSt7__cxx1119basic_istringstreamIcSt11char_traitsIcESaIcEEC1ERKNS_12basic_stringIcS2_S3_"
       "EESt13_Ios_Openmode "
       "_ZNSt7__cxx1118basic_stringstreamIcSt11char_traitsIcESaIcEEC1ERKNS_12basic_stringIcS2_S3_"
       "EESt13_Ios_Openmode",
       "x(ppx)",
       {text(1)}},
      {"_ZNSi4readEPcl _ZNSi7getlineEPcl _ZNSi3getEPcl",
       "p(ppl)",
       {{When::After, "cxx_extracted", {pointer(1), arg(0)}}}},
      {"_ZNSi7getlineEPclc _ZNSi3getEPclc",
       "p(pplx)",
       {{When::After, "cxx_extracted", {pointer(1), arg(0)}}}},
      {"_ZNSi8readsomeEPcl _ZNSt15basic_streambufIcSt11char_traitsIcEE5sgetnEPcl",
       "l(ppl)",
       {wrote(1, arg(Result))}},
      {"_ZNSt13basic_filebufIcSt11char_traitsIcEE4openEPKcSt13_Ios_Openmode "
       "_ZNSt14basic_ifstreamIcSt11char_traitsIcEEC1EPKcSt13_Ios_Openmode "
       "_ZNSt14basic_ofstreamIcSt11char_traitsIcEEC1EPKcSt13_Ios_Openmode",
       "x(ppi)",
       {string(1)}},
      {"_ZSt11_Hash_bytesPKvmm", "l(pll)", {reads(0, arg(1))}},
  };
}
