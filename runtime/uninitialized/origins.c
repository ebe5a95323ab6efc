#include "origins.h"

#include "lookup/frames.h"
#include "shared/metadata.h"
#include "stacks/depot.h"
#include "witness.h"

enum { NUMBER_BITS = 18, SOURCES = 1 << NUMBER_BITS, STRETCH = 1 << SCC_ORIGIN_OFFSET_BITS };
// Each stretch of an object that is met takes a source, so beyond these the offset is not kept.
enum { MOST_STRETCHES = 1024 };

struct source {
  _Atomic uint64_t key; // a hash of what follows, but for the size
  uint64_t maker;
  const char *member;
  size_t size; // SIZE_MAX once it has varied
  uint16_t stretch;
  uint8_t kind, store_count;
  // For a store: its stack, and the source that the value had before.
  scc_stack_id stored_at;
  uint32_t previous;
};

#define sources ((struct source *)SCC_ORIGINS_ADDRESS)

__attribute__((weak, visibility("default"))) extern const int __msan_track_origins;

int scc_origin_tracking(void) { return &__msan_track_origins ? __msan_track_origins : 0; }

static uint32_t number_of(uint32_t origin) {
  return origin >> SCC_ORIGIN_OFFSET_BITS & (SOURCES - 1);
}

static uint64_t mix(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * 0x9e3779b97f4a7c15;
  return hash ^ hash >> 29;
}

// A plugin's text goes when it is closed.
static void keep_texts(struct source *source) {
  if (source->member)
    source->member = scc_keep_text(source->member);
  if (source->kind != SCC_FROM_VARIABLE || source->previous)
    return;
  const char *first = (const char *)source->maker, *end = first + sizeof(struct scc_variable);
  for (int texts = 0; texts < 3; texts++)
    end += scc_length(end) + 1;
  char *copy = scc_allocate_metadata((size_t)(end - first));
  for (size_t i = 0; first + i < end; i++)
    copy[i] = first[i];
  source->maker = (uintptr_t)copy;
}

// Returns its number, or 0 if `most` sources exist and this is a new one.
static uint32_t intern(const struct source *wanted, uint32_t most) {
  const uint64_t key =
      mix(mix(mix(wanted->maker, (uintptr_t)wanted->member << 8 | wanted->kind), wanted->stretch),
          (uint64_t)wanted->stored_at << 32 | wanted->previous) |
      1;
  for (uint32_t number = (uint32_t)(key >> (64 - NUMBER_BITS));; number = (number + 1) % SOURCES) {
    struct source *source = &sources[number];
    uint64_t found = source->key;
    if (found == key) {
      if (SCC_UNLIKELY(source->size != wanted->size))
        source->size = SIZE_MAX;
      return number;
    }
    if (found || !number)
      continue;
    if (scc_values.origin_count >= most)
      return 0;
    if (!__c11_atomic_compare_exchange_strong(&source->key, &found, key, __ATOMIC_RELAXED,
                                              __ATOMIC_RELAXED))
      continue;
    scc_values.origin_count++;
    struct source fresh = *wanted;
    fresh.key = key;
    keep_texts(&fresh);
    *source = fresh;
    return number;
  }
}

static uint32_t origin_in(struct source source, size_t offset, uint32_t most) {
  source.stretch = (uint16_t)scc_min(offset / STRETCH, MOST_STRETCHES);
  const uint32_t number = intern(&source, most);
  return number ? number << SCC_ORIGIN_OFFSET_BITS | offset % STRETCH : SCC_UNKNOWN_ORIGIN;
}

uint32_t scc_make_origin(enum scc_origin_kind kind, uint64_t maker, size_t size, size_t offset,
                         const char *member) {
  return origin_in((struct source){.maker = maker, .member = member, .size = size, .kind = kind},
                   offset, SOURCES / 8 * 7);
}

uint32_t scc_import_origin(uint32_t origin, uintptr_t pc) {
  if (!(origin & SCC_VARIABLE_ORIGIN))
    return origin ? origin : SCC_UNKNOWN_ORIGIN;
  // Of the addresses with those low bits, the variable's is the nearest to its code.
  const intptr_t distance = (int32_t)((origin - (uint32_t)pc) << 1) >> 1;
  const struct scc_variable *variable = (const struct scc_variable *)(pc + (uintptr_t)distance);
  return scc_make_origin(SCC_FROM_VARIABLE, (uintptr_t)variable, variable->size, variable->offset,
                         0) |
         SCC_IS_PROVEN;
}

uint32_t scc_advance_origin(uint32_t origin, ptrdiff_t distance) {
  if (!number_of(origin))
    return origin;
  const size_t within = origin % STRETCH + (size_t)distance;
  if (SCC_LIKELY(within < STRETCH))
    return origin + (uint32_t)distance;
  const struct source *source = &sources[number_of(origin)];
  if (source->stretch == MOST_STRETCHES || source->kind == SCC_FROM_VARIABLE)
    return origin;
  // Its texts have been kept already, and a new member's name is not known.
  struct source next = {.maker = source->maker, .size = source->size, .kind = source->kind};
  return origin_in(next, (size_t)source->stretch * STRETCH + within, SOURCES / 8 * 7) |
         (origin & SCC_ORIGIN_FLAGS);
}

size_t scc_offset_of_origin(uint32_t origin) { return number_of(origin) ? origin % STRETCH : 0; }

bool scc_is_same_maker(uint32_t one, uint32_t other) {
  return number_of(one) == number_of(other) ||
         sources[number_of(one)].maker == sources[number_of(other)].maker;
}

uint32_t scc_chain_origin(uint32_t origin, const struct scc_frame *site) {
  if (SCC_LIKELY(scc_origin_tracking() < 2))
    return origin;
  const struct source *before = &sources[number_of(origin)];
  const size_t history = scc_control.options.origin_history_size;
  if (!number_of(origin) || before->store_count >= scc_min(history - 1, SCC_MOST_STORES))
    return origin;
  // Half of the room stays for origins themselves.
  const uint32_t number = intern(&(struct source){.maker = before->maker,
                                                  .size = before->size,
                                                  .stretch = before->stretch,
                                                  .kind = before->kind,
                                                  .store_count = before->store_count + 1,
                                                  .stored_at = scc_record_own_stack(site),
                                                  .previous = number_of(origin)},
                                 SOURCES / 2);
  return number ? origin ^ (number_of(origin) ^ number) << SCC_ORIGIN_OFFSET_BITS : origin;
}

static void describe_variable(const struct scc_variable *variable,
                              struct scc_unwritten *description) {
  description->name = (const char *)(variable + 1);
  description->function = description->name + scc_length(description->name) + 1;
  const char *member = description->function + scc_length(description->function) + 1;
  description->member = *member ? member : 0;
}

void scc_describe_origin(uint32_t origin, struct scc_unwritten *description) {
  const struct source *source = &sources[number_of(origin)];
  *description = (struct scc_unwritten){.kind = source->kind};
  for (; source->previous; source = &sources[source->previous])
    description->stored_at[description->store_count++] = source->stored_at;
  description->member = source->member;
  description->size = source->size;
  description->offset = source->stretch == MOST_STRETCHES
                            ? SIZE_MAX
                            : (size_t)source->stretch * STRETCH + origin % STRETCH;
  if (source->kind == SCC_FROM_VARIABLE) {
    describe_variable((const struct scc_variable *)source->maker, description);
  } else if (source->kind == SCC_FROM_BLOCK) {
    description->allocated_at = (scc_stack_id)source->maker;
  } else {
    description->pc = source->maker;
    struct scc_object local = {.tag_site = source->maker};
    if (source->kind == SCC_FROM_LOCAL)
      scc_name_local(&local);
    description->name = local.name;
  }
}
