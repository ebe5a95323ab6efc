// The functions that change the address space. Each does what libc's would, keeps the program out of
// the runtime's memory, and tells the registry.
#include "forwarding.h"
#include "heap/slab.h"
#include "mapping_records.h"
#include "objects/memory_locks.h"
#include "report/draft.h"
#include "shared/give_ups.h"
#include "shared/shadow.h"
#include "stacks/depot.h"
#include "uninitialized/values.h"

#include <errno.h>
#include <stdarg.h>
#include <sys/stat.h>

const char scc_pull_in_mappings = 0; // See process.c.

// The kernel rejects any other range, and changes nothing.
static bool is_valid(const void *address, size_t size) {
  return (uintptr_t)address % SCC_PAGE == 0 && (uintptr_t)address < SCC_ADDRESS_LIMIT &&
         size <= SCC_ADDRESS_LIMIT - (uintptr_t)address;
}

// A program may do as it likes with the pages of one of its blocks, such as make a guard page.
static bool intrudes_on_slabs(struct scc_range pages) {
  uintptr_t high = scc_min(pages.high, SCC_SLABS_ADDRESS + SCC_SLABS_SIZE);
  for (uintptr_t at = scc_max(pages.low, SCC_SLABS_ADDRESS);
       at < high && scc_control.services.describe_slot; at = scc_round_up(at + 1, SCC_SLAB_SIZE)) {
    struct scc_object block;
    scc_control.services.describe_slot(at, &block);
    if (block.kind != SCC_NO_OBJECT)
      return !scc_is_live(&block) || pages.low < block.start ||
             pages.high > scc_round_up(scc_end_of(&block), SCC_PAGE);
  }
  return false;
}

static bool intrudes_on_shadow(struct scc_range pages) {
  struct scc_range taken_before = scc_control.intruders;
  return pages.low < SCC_RESERVED_END && pages.high > SCC_SHADOW_OFFSET &&
         !(pages.low >= taken_before.low && pages.high <= taken_before.high);
}

// Says so and sets errno, if a call that replaces or unmaps the range would destroy our memory.
static bool refuses(const char *call, const void *address, size_t size) {
  __scc_init();
  struct scc_range pages = scc_pages_of((uintptr_t)address, size);
  if (!size || !is_valid(address, size) || !(intrudes_on_shadow(pages) || intrudes_on_slabs(pages)))
    return false;
  if (scc_open_draft()) {
    scc_print("scc-clang: refused %s at [0x%lx, 0x%lx): [0x%x, 0x%lx) is reserved for the shadow, "
              "and the heap starts at 0x%lx. Choose another address, or let the kernel choose.\n",
              call, pages.low, pages.high, SCC_SHADOW_OFFSET, SCC_RESERVED_END, SCC_SLABS_ADDRESS);
    scc_publish_note();
    scc_close_draft();
  }
  errno = EINVAL;
  return true;
}

// A page is left unmapped after an object, as its gap. Null if that cannot be done.
static void *map_with_hole(size_t size, int protection, int flags, int file, off_t offset) {
  // A hole splits the kernel's record of adjacent mappings, and it allows only 65,530 of those.
  const size_t most_holes = 16384;
  if (!size || size >= SCC_ADDRESS_LIMIT)
    return 0;
  if (scc_mapping_count() >= most_holes) {
    scc_give_up(SCC_GIVE_UP_MAPPING_WITHOUT_GAP);
    return 0;
  }
  long start = scc_syscall(SYS_mmap, 0, size + SCC_PAGE, protection, flags, file, offset);
  if (scc_failed(start)) // The extra page may be what passes a limit, such as RLIMIT_MEMLOCK.
    return 0;
  scc_syscall(SYS_munmap, scc_pages_of((uintptr_t)start, size).high, SCC_PAGE);
  return (void *)start;
}

struct file_facts {
  uintptr_t identity; // 0 if it is not known
  bool is_ordinary;   // and so does not mind being mapped a page too far
};

static struct file_facts look_at_file(int file) {
  struct stat about;
  // The kernel rounds a mapping in hugetlbfs up to its blocks.
  if (scc_control.is_sandboxed || scc_syscall(SYS_fstat, file, &about) ||
      about.st_blksize >= 2 << 20)
    return (struct file_facts){0, false};
  return (struct file_facts){(about.st_dev * 0x9e3779b97f4a7c15 + about.st_ino) << 1 | 1,
                             S_ISREG(about.st_mode)};
}

// A program may build one region out of neighbours that it places by hint, but hardly out of two files.
static bool may_continue(uintptr_t page, uintptr_t identity) {
  struct scc_object neighbour = scc_mapping_at(page);
  return neighbour.kind == SCC_MAPPING && (!neighbour.file_hash || neighbour.file_hash == identity);
}

static void note_shared(struct scc_range pages) {
  if (scc_tracks_values())
    scc_note_shared_pages(pages);
}

typedef void *mmap_function(void *, size_t, int, int, int, off_t);

static void *map(mmap_function *wrapper, const struct scc_frame *site, void *address, size_t size,
                 int protection, int flags, int file, off_t offset) {
  __scc_init();
  if ((flags & (MAP_FIXED | MAP_FIXED_NOREPLACE)) == MAP_FIXED &&
      refuses("mmap with MAP_FIXED", address, size))
    return MAP_FAILED;
  const bool is_fixed = flags & (MAP_FIXED | MAP_FIXED_NOREPLACE);
  const bool is_anonymous = flags & MAP_ANONYMOUS;
  const struct file_facts facts = is_anonymous ? (struct file_facts){0, true} : look_at_file(file);
  const bool is_object =
      (is_anonymous || facts.identity) && !(flags & (MAP_HUGETLB | MAP_GROWSDOWN));
  // A wrapper is to see the program's own arguments.
  void *start = is_object && facts.is_ordinary && !address && !is_fixed && !wrapper
                    ? map_with_hole(size, protection, flags, file, offset)
                    : 0;
  if (!start)
    start = wrapper ? wrapper(address, size, protection, flags, file, offset)
                    : (void *)scc_libc_result(
                          scc_syscall(SYS_mmap, address, size, protection, flags, file, offset));
  if (start == MAP_FAILED || !size)
    return start;
  struct scc_range pages = scc_pages_of((uintptr_t)start, size);
  if (flags & MAP_SHARED)
    note_shared(pages);
  if (is_fixed || (address && (!facts.identity || may_continue(pages.low - 1, facts.identity) ||
                               may_continue(pages.high, facts.identity)))) {
    scc_note_placed_pages(pages);
    return start;
  }
  struct scc_object mapping = {
      .start = pages.low, .size = size, .file_hash = facts.identity, .kind = SCC_MAPPING};
  if (is_object && scc_control.constructors_started)
    mapping.allocated_at = scc_record_own_stack(site);
  scc_note_fresh_pages(pages, is_object ? &mapping : 0);
  return start;
}

SCC_REPLACES void *mmap(void *address, size_t size, int protection, int flags, int file,
                        off_t offset) {
  return map(scc_wrappers.mmap, &SCC_CALLER(), address, size, protection, flags, file, offset);
}

SCC_REPLACES void *mmap64(void *address, size_t size, int protection, int flags, int file,
                          off_t offset) {
  return map(scc_wrappers.mmap64, &SCC_CALLER(), address, size, protection, flags, file, offset);
}

// Undoes scc_withdraw_pages, after a call that failed.
static void put_back(const struct scc_object *mapping, struct scc_range pages) {
  if (mapping->kind == SCC_MAPPING && pages.low < pages.high)
    scc_restore_pages(mapping, pages, scc_min(scc_end_of(mapping), pages.high));
}

SCC_REPLACES int munmap(void *address, size_t size) {
  if (refuses("munmap", address, size))
    return -1;
  struct scc_range pages = scc_pages_of((uintptr_t)address, is_valid(address, size) ? size : 0);
  struct scc_object mapping = scc_mapping_at(pages.low);
  scc_withdraw_pages(pages);
  int result = (int)SCC_FORWARD(munmap, address, size);
  if (result)
    put_back(&mapping, pages);
  return result;
}

// The pages that a call of mremap may take away. Other threads may be using the rest meanwhile.
static struct scc_range pages_at_stake(struct scc_range old, size_t size, int flags) {
  uintptr_t kept_end = scc_pages_of(old.low, scc_min(size, SCC_ADDRESS_LIMIT)).high;
  if (!size || (flags & MREMAP_DONTUNMAP))
    return (struct scc_range){old.high, old.high};
  bool may_move = (flags & MREMAP_FIXED) || ((flags & MREMAP_MAYMOVE) && kept_end > old.high);
  return may_move ? old : (struct scc_range){scc_min(kept_end, old.high), old.high};
}

SCC_REPLACES void *mremap(void *old_address, size_t old_size, size_t size, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  void *wanted = flags & (MREMAP_FIXED | MREMAP_DONTUNMAP) ? va_arg(rest, void *) : 0;
  va_end(rest);
  if (refuses("mremap", old_address, old_size) ||
      ((flags & MREMAP_FIXED) && refuses("mremap with MREMAP_FIXED", wanted, size)))
    return MAP_FAILED;
  struct scc_range old =
      scc_pages_of((uintptr_t)old_address, is_valid(old_address, old_size) ? old_size : 0);
  struct scc_range at_stake = pages_at_stake(old, size, flags);
  // The last page that stays is affected too, since the object's end may move within it.
  struct scc_range affected = {at_stake.low - (at_stake.low > old.low ? SCC_PAGE : 0), old.high};
  struct scc_object mapping = scc_mapping_at(affected.low);
  scc_withdraw_pages(at_stake);
  void *start = (void *)SCC_FORWARD(mremap, old_address, old_size, size, flags, wanted);
  if (start != MAP_FAILED) // For all we know.
    note_shared(scc_pages_of((uintptr_t)start, size));
  if (start == MAP_FAILED) {
    if (at_stake.low < at_stake.high)
      put_back(&mapping, affected);
  } else if (start == old_address) {
    scc_restore_pages(&mapping, affected, (uintptr_t)start + size);
  } else if (flags & MREMAP_FIXED) {
    scc_note_placed_pages(scc_pages_of((uintptr_t)start, size));
  } else {
    mapping.start = (uintptr_t)start;
    mapping.size = size;
    scc_note_fresh_pages(scc_pages_of(mapping.start, size), &mapping);
  }
  return start;
}

SCC_REPLACES void *shmat(int segment, const void *address, int flags) {
  __scc_init();
  struct shmid_ds status = {0};
  if (address || !scc_control.is_sandboxed)
    scc_syscall(SYS_shmctl, segment, IPC_STAT, &status);
  if ((flags & SHM_REMAP) &&
      refuses("shmat with SHM_REMAP", (void *)scc_round_down((uintptr_t)address, SCC_PAGE),
              status.shm_segsz))
    return MAP_FAILED;
  void *start = (void *)SCC_FORWARD(shmat, segment, address, flags);
  if (start == MAP_FAILED || !status.shm_segsz)
    return start;
  struct scc_range pages = scc_pages_of((uintptr_t)start, status.shm_segsz);
  note_shared(pages);
  if (address)
    scc_note_placed_pages(pages);
  else
    scc_note_fresh_pages(pages, 0);
  scc_remember_segment(pages);
  return start;
}

SCC_REPLACES int shmdt(const void *address) {
  __scc_init();
  struct scc_range pages = scc_take_segment((uintptr_t)address);
  struct scc_object mapping = scc_mapping_at(pages.low);
  scc_withdraw_pages(pages);
  int result = (int)SCC_FORWARD(shmdt, address);
  if (result)
    put_back(&mapping, pages);
  return result;
}

SCC_REPLACES int mlockall(int flags) { return scc_lock_all_memory(flags); }
