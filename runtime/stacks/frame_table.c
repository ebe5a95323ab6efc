#include "frame_table.h"

#include "base/find_object.h"

#include <dlfcn.h>
#include <stddef.h>

struct reader {
  const uint8_t *next, *end;
};

static uint64_t read_unsigned(struct reader *in, unsigned bytes) {
  uint64_t value = 0;
  for (unsigned i = 0; i < bytes; i++)
    value |= (uint64_t)*in->next++ << 8 * i;
  return value;
}

static uint64_t read_leb(struct reader *in, bool is_signed) {
  uint64_t value = 0;
  unsigned shift = 0;
  uint8_t byte;
  do {
    byte = *in->next++;
    value |= shift < 64 ? (uint64_t)(byte & 0x7f) << shift : 0;
    shift += 7;
  } while (byte & 0x80);
  return is_signed && shift < 64 && (byte & 0x40) ? value | UINT64_MAX << shift : value;
}

enum {
  FORMAT = 0x0f,
  UNSIGNED_4 = 0x03,
  SIGNED_4 = 0x0b,
  PC_RELATIVE = 0x10,
  TABLE_RELATIVE = 0x30
};

// Compilers for x86-64 use only the 4-byte and 8-byte formats.
static uintptr_t read_pointer(struct reader *in, unsigned encoding) {
  uintptr_t origin = (encoding & 0x70) == PC_RELATIVE ? (uintptr_t)in->next : 0;
  if ((encoding & FORMAT) == SIGNED_4)
    return origin + (uintptr_t)(int32_t)read_unsigned(in, 4);
  return origin + read_unsigned(in, (encoding & FORMAT) == UNSIGNED_4 ? 4 : 8);
}

static struct reader open_entry(const uint8_t *entry) {
  struct reader in = {entry, 0};
  uint64_t length = read_unsigned(&in, 4);
  in.end = in.next + length;
  return in;
}

// What the entries of many functions have in common.
struct common_entry {
  uint64_t code_unit;
  int64_t data_unit;
  unsigned pointer_encoding;
  bool has_augmentation;
  struct reader instructions;
};

static struct common_entry read_common_entry(const uint8_t *entry) {
  struct reader in = open_entry(entry);
  in.next += 5; // Its id and version.
  const uint8_t *letters = in.next;
  while (*in.next++)
    continue;
  struct common_entry common = {.has_augmentation = *letters == 'z'};
  common.code_unit = read_leb(&in, false);
  common.data_unit = (int64_t)read_leb(&in, true);
  in.next++; // The return address's column.
  if (common.has_augmentation) {
    uint64_t length = read_leb(&in, false);
    struct reader data = in;
    for (letters++; *letters; letters++) {
      if (*letters == 'R')
        common.pointer_encoding = *data.next++;
      else if (*letters == 'L')
        data.next++;
      else if (*letters == 'P')
        read_pointer(&data, *data.next++);
    }
    in.next += length;
  }
  common.instructions = in;
  return common;
}

enum {
  ADVANCE_1 = 0x02,
  ADVANCE_2,
  ADVANCE_4,
  OFFSET_EXTENDED,
  RESTORE_EXTENDED,
  UNDEFINED,
  SAME_VALUE,
  IN_REGISTER,
  REMEMBER_STATE,
  RESTORE_STATE,
  DEFINE_BASE,
  DEFINE_BASE_REGISTER,
  DEFINE_BASE_OFFSET,
  DEFINE_BASE_EXPRESSION,
  EXPRESSION,
  OFFSET_SIGNED,
  DEFINE_BASE_SIGNED,
  DEFINE_BASE_OFFSET_SIGNED,
  VALUE_EXPRESSION = 0x16,
  ARGUMENTS_SIZE = 0x2e,
  // These three hold an operand in their low six bits.
  ADVANCE = 0x40,
  OFFSET = 0x80,
  RESTORE = 0xc0,
};

static void set_rule(struct scc_frame_rules *rules, uint64_t number, int64_t offset) {
  if (number < SCC_REGISTERS)
    rules->saved_at[number] = (int32_t)offset;
}

static void skip_block(struct reader *in) {
  uint64_t length = read_leb(in, false);
  in->next += length;
}

static void apply(unsigned opcode, struct reader *in, int64_t unit, struct scc_frame_rules *rules) {
  uint64_t number = opcode & 0x3f;
  if ((opcode >= OFFSET_EXTENDED && opcode <= IN_REGISTER) || opcode == EXPRESSION ||
      opcode == OFFSET_SIGNED || opcode == VALUE_EXPRESSION)
    number = read_leb(in, false);
  if (opcode == DEFINE_BASE || opcode == DEFINE_BASE_REGISTER || opcode == DEFINE_BASE_SIGNED)
    rules->base_register = (unsigned)read_leb(in, false);

  switch (opcode >= ADVANCE ? opcode & 0xc0 : opcode) {
  case OFFSET:
  case OFFSET_EXTENDED:
  case OFFSET_SIGNED:
    set_rule(rules, number, (int64_t)read_leb(in, opcode == OFFSET_SIGNED) * unit);
    break;
  case RESTORE:
  case RESTORE_EXTENDED:
  case SAME_VALUE:
    set_rule(rules, number, number == SCC_RIP ? -8 : SCC_UNCHANGED);
    break;
  case UNDEFINED:
    set_rule(rules, number, SCC_LOST);
    break;
  case IN_REGISTER:
  case ARGUMENTS_SIZE:
    read_leb(in, false);
    break;
  case DEFINE_BASE:
  case DEFINE_BASE_OFFSET:
    rules->base_offset = (int64_t)read_leb(in, false);
    break;
  case DEFINE_BASE_SIGNED:
  case DEFINE_BASE_OFFSET_SIGNED:
    rules->base_offset = (int64_t)read_leb(in, true) * unit;
    break;
  case DEFINE_BASE_EXPRESSION:
    rules->base_register = SCC_REGISTERS;
    skip_block(in);
    break;
  case EXPRESSION:
  case VALUE_EXPRESSION:
    skip_block(in);
    break;
  default:
    break;
  }
}

// Runs the instructions for the first `distance` bytes of a function.
static void run(struct reader in, const struct common_entry *common, uint64_t distance,
                struct scc_frame_rules *rules) {
  enum { MOST_REMEMBERED = 4 };
  struct scc_frame_rules remembered[MOST_REMEMBERED];
  size_t depth = 0;
  for (uint64_t done = 0; in.next < in.end && done <= distance;) {
    unsigned opcode = *in.next++;
    if ((opcode & 0xc0) == ADVANCE)
      done += (opcode & 0x3f) * common->code_unit;
    else if (opcode >= ADVANCE_1 && opcode <= ADVANCE_4)
      done += read_unsigned(&in, 1U << (opcode - ADVANCE_1)) * common->code_unit;
    else if (opcode == REMEMBER_STATE && depth < MOST_REMEMBERED)
      remembered[depth++] = *rules;
    else if (opcode == RESTORE_STATE && depth)
      *rules = remembered[--depth];
    else
      apply(opcode, &in, common->data_unit, rules);
  }
}

// Searches .eh_frame_hdr for the last function that starts at or below `pc`.
static const uint8_t *find_entry(uintptr_t pc) {
  scc_found_object module;
  if (scc_find_object((void *)pc, &module) || !module.dlfo_eh_frame)
    return 0;
  const uint8_t *header = module.dlfo_eh_frame;
  if (header[3] != (TABLE_RELATIVE | SIGNED_4))
    return 0;
  struct reader in = {header + 4, 0};
  read_pointer(&in, header[1]);
  size_t low = 0, high = read_pointer(&in, header[2]);
  const struct {
    int32_t function, entry;
  } *table = (const void *)in.next;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if ((uintptr_t)(header + table[middle].function) <= pc)
      low = middle + 1;
    else
      high = middle;
  }
  return low ? header + table[low - 1].entry : 0;
}

uintptr_t scc_find_frame_rules(uintptr_t pc, struct scc_frame_rules *rules) {
  const uint8_t *entry = find_entry(pc);
  if (!entry)
    return 0;
  struct reader in = open_entry(entry);
  struct common_entry common = read_common_entry(entry + 4 - read_unsigned(&in, 4));
  uintptr_t start = read_pointer(&in, common.pointer_encoding);
  if (pc - start >= read_pointer(&in, common.pointer_encoding & FORMAT))
    return 0;
  if (common.has_augmentation)
    skip_block(&in);
  if (rules) {
    *rules = (struct scc_frame_rules){.base_register = SCC_RSP};
    run(common.instructions, &common, UINT64_MAX, rules);
    run(in, &common, pc - start, rules);
  }
  return start;
}
