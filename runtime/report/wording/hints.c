// Says what else may lie behind an error, and what to do if the program means it.
#include "report/wording.h"

#include "base/find_object.h"
#include "base/sys.h"

#include <dlfcn.h>
#include <link.h>
#include <scc/abi.h>
#include <string.h>

// As a hand-written strlen does. Such a read cannot fault, since it stays within a page.
static bool reads_last_word(const struct scc_report *report) {
  size_t size = report->size;
  return report->action == SCC_READING && !report->function && size >= sizeof(long) &&
         size <= SCC_GRANULE && !(size & (size - 1)) && report->address % size == 0 &&
         scc_contains(&report->object, report->address);
}

// Who may have changed the object without our knowing.
static const char *hint_for_stale_record(const struct scc_report *report) {
  const struct scc_object *object = &report->object;
  if (object->kind == SCC_MAPPING)
    return !report->jumped && report->address >= object->start && !object->file_hash
               ? "if the program means to use the rest of the last page, round the size that it "
                 "maps up to whole pages"
               : "if the mapping was resized or replaced by a raw system call, call libc's mmap, "
                 "mremap or munmap instead";
  if (object->kind == SCC_HEAP && object->gapless && object->state == SCC_LIVE)
    return "if the block was measured, grown or freed by a function that is special to its "
           "allocator, such as sallocx, xallocx or dallocx, build without -fscc-heap=system";
  if (object->kind == SCC_POOLED)
    return "if the pool has a function that grows objects or hands their memory out again, "
           "describe it in the allocator file";
  return 0;
}

static void print_library_hint(const struct scc_report *report) {
  scc_found_object module;
  if (!report->by_library || scc_find_object((void *)report->site.pc, &module))
    return;
  const char *path = module.dlfo_link_map->l_name, *slash = strrchr(path, '/');
  if (*path) // Not the executable.
    scc_print("HINT: the call is in %s; if the fault is that library's own, suppress it with "
              "interceptor_via_lib:%s\n",
              path, slash ? slash + 1 : path);
}

// A small negative number that has become a size_t, perhaps by way of an unsigned int; or else 0.
static long as_negative(size_t size) {
  const long smallest = -(1L << 28);
  long value = size <= UINT32_MAX ? (int32_t)size : (long)size;
  return value < 0 && value > smallest ? value : 0;
}

void scc_print_hints(const struct scc_report *report) {
  if (as_negative(report->size))
    scc_print("HINT: the size may be the negative number %ld, made unsigned\n",
              as_negative(report->size));
  print_library_hint(report);
  if (report->error >= SCC_ALLOCATION_TOO_BIG && report->error <= SCC_BAD_ALIGNMENT)
    scc_print(
        "HINT: if the program can cope with a null pointer, set allocator_may_return_null=1\n");
  if (report->may_dangle)
    scc_print(
        "HINT: a caller holds this pointer, so it may be left from a function that has returned, "
        "and have nothing to do with this local; -fscc-use-after-return tells the two apart\n");
  if (report->error != SCC_OVERFLOW && report->error != SCC_DEAD_USE)
    return;
  if (report->jumped)
    scc_print(
        "HINT: if the program goes from one object to another on purpose, by a distance that "
        "it stores, or with a pointer that was biased as an integer or by unchecked code, set "
        "SCC_OPTIONS=detect_jumps=0\n");
  if (scc_lands_in_freed_neighbour(report))
    scc_print("HINT: if the index was computed from a pointer or an iterator into the freed block, "
              "that one is stale, and this is a use after free\n");
  if (hint_for_stale_record(report))
    scc_print("HINT: %s\n", hint_for_stale_record(report));
  if (report->error == SCC_OVERFLOW && reads_last_word(report))
    scc_print("HINT: if the function reads whole words past the end on purpose, give it "
              "__attribute__((no_sanitize(\"address\")))\n");
}
