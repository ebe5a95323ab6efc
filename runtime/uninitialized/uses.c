#include "uses.h"

#include "check/check.h"
#include "evidence.h"
#include "ledger.h"
#include "lookup/frames.h"
#include "report/report.h"

#include <sys/socket.h>

void scc_report_use(void *argument) {
  const struct scc_use *use = argument;
  struct scc_report report = {.error = SCC_UNINITIALIZED,
                              .action = SCC_READING,
                              .site = use->site.frame,
                              .function = use->site.function,
                              .other = (uintptr_t)use->member,
                              .other_size = use->purpose};
  const int64_t tag = (int64_t)use->source | INT64_MIN;
  if (scc_is_tag(tag)) {
    report.object = (struct scc_object){.size = SCC_SIZE_FORGOTTEN,
                                        .tag_site = (uintptr_t)~tag,
                                        .kind = SCC_STACK,
                                        .unconfirmed = true};
  } else {
    report.address = use->source % SCC_ADDRESS_LIMIT;
    struct scc_origin origin =
        scc_unwritten.origins[(use->source >> SCC_ADDRESS_BITS) % (1 << SCC_ORIGIN_BITS)];
    if (origin.address == report.address) {
      report.object = origin.object;
      report.other = (uintptr_t)origin.member;
    }
  }
  if (report.object.unconfirmed)
    scc_name_local(&report.object);
  scc_report(&report);
}

static void report_bytes(const struct scc_site *site, uintptr_t address, unsigned purpose) {
  struct scc_object object = scc_object_at(address);
  scc_report_use(&(struct scc_use){*site, scc_make_source(address, &object, 0), purpose, 0});
}

// A copy may have shifted the pattern. Returns how far from `address` it goes on, in whichever phase.
static uintptr_t end_of_run(uintptr_t address, uintptr_t end) {
  uintptr_t shift = 0;
  while (shift < 4 && *(const uint8_t *)address != scc_pattern_byte(address + shift))
    shift++;
  while (address < end && *(const uint8_t *)address == scc_pattern_byte(address + shift))
    address++;
  return address;
}

// Padding is shorter than a word, and no reason for a report.
static bool is_more_than_padding(struct scc_range run, struct scc_range whole) {
  const size_t word = 8, size = run.high - run.low;
  const struct scc_object object = scc_object_at(run.low);
  const enum scc_exposure exposure = scc_exposure_of(&object);
  if (scc_has_receipt(run.low, size) ||
      (scc_unwritten.has_legal_pattern && exposure != SCC_PRISTINE))
    return false;
  return size >= 2 * word || size == whole.high - whole.low ||
         (exposure != SCC_EXPOSED && scc_round_up(run.low, word) + word <= run.high);
}

static void check_output(const struct scc_site *site, const void *p, size_t size) {
  // Unknown memory may be unmapped, in a call that is meant to fail.
  const struct scc_object object = scc_object_at((uintptr_t)p);
  if (object.kind == SCC_NO_OBJECT || object.kind == SCC_MAPPING)
    return;
  const struct scc_range whole = {(uintptr_t)p,
                                  (uintptr_t)p + scc_min(size, scc_end_of(&object) - (uintptr_t)p)};
  // Any run of interest holds one of every fourth byte.
  for (uintptr_t at = whole.low; at < whole.high; at += 4) {
    if ((uint8_t)(*(const uint8_t *)at - SCC_LOWEST_PATTERN_BYTE) >= 4)
      continue;
    struct scc_range run = {at, end_of_run(at, whole.high)};
    while (run.low > whole.low && end_of_run(run.low - 1, at + 1) > at)
      run.low--;
    if (run.high - run.low >= 4 && is_more_than_padding(run, whole)) {
      report_bytes(site, run.low, SCC_GOES_OUT);
      return;
    }
    at = scc_max(at + 4, run.high) - 4;
  }
}

#define SITE(f) (&(struct scc_site){.frame = SCC_CALLER(), .function = (f)})

void __scc_use_output(const char *f, const void *p, size_t size) { check_output(SITE(f), p, size); }

static bool is_readable(const void *p, size_t size) {
  const struct scc_object object = scc_object_at((uintptr_t)p);
  return object.kind != SCC_NO_OBJECT && object.kind != SCC_MAPPING &&
         size <= scc_end_of(&object) - (uintptr_t)p;
}

static void check_vectors(const struct scc_site *site, const struct iovec *vectors, size_t count) {
  for (size_t i = 0; i < count && is_readable(&vectors[i], sizeof *vectors); i++)
    check_output(site, vectors[i].iov_base, vectors[i].iov_len);
}

void __scc_use_vectors(const char *f, const void *vectors, size_t count) {
  check_vectors(SITE(f), vectors, count);
}

void __scc_use_message(const char *f, const void *message, size_t count) {
  const struct msghdr *header = message;
  if (count && is_readable(header, sizeof *header))
    check_vectors(SITE(f), header->msg_iov, header->msg_iovlen);
}

void __scc_use_first_byte(const char *f, const void *p, size_t size) {
  const size_t room = scc_quick_room(p, p);
  if (!size || !room || room > SCC_ADDRESS_LIMIT ||
      *(const uint8_t *)p != scc_pattern_byte((uintptr_t)p))
    return;
  const uint64_t source = scc_source_of_load((uintptr_t)p, 1, 0);
  if (source)
    scc_report_use(&(struct scc_use){*SITE(f), source, SCC_DECIDES, 0});
}

bool scc_blame_unwritten_text(const struct scc_site *site, uintptr_t start, uintptr_t end) {
  if (scc_is_surely_exposed(end))
    return false;
  uintptr_t first = end;
  while (first > start && *(const uint8_t *)(first - 1) == scc_pattern_byte(first - 1))
    first--;
  if (end - first < 4 || scc_has_receipt(end - 4, 4))
    return false;
  report_bytes(site, first, SCC_DECIDES);
  return true;
}
