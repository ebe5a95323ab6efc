// What a report says about a value that was never written.
#include "report/wording.h"

#include <scc/abi.h>

void scc_print_uninitialized(const struct scc_report *report) {
  static const char purposes[][32] = {[SCC_DECIDES] = "decides a branch",
                                      [SCC_ADDRESSES] = "forms an address",
                                      [SCC_SIZES] = "gives a size",
                                      [SCC_IS_PASSED] = "is given to the library",
                                      [SCC_GOES_OUT] = "is written out"};
  scc_print("A value that was never written %s.", purposes[report->other_size]);
  if (report->other || report->object.kind != SCC_NO_OBJECT)
    scc_print(" It comes from ");
  if (report->other)
    scc_print("the member '%s'%s", (const char *)report->other,
              report->object.kind == SCC_NO_OBJECT ? "." : " in ");
  if (report->object.kind != SCC_NO_OBJECT) {
    scc_print_object(&report->object);
    if (report->address != report->object.start)
      scc_print(", at offset %zu", report->address - report->object.start);
    scc_print(".");
  }
  scc_print("\n");
}
