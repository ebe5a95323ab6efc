#include "census.h"

#include "heap/heap.h"
#include "heap/slab.h"
#include "leaks.h"
#include "objects/detached.h"
#include "objects/poison.h"
#include "shared/give_ups.h"
#include "shared/metadata.h"
#include "stacks/depot.h"
#include "stacks/unwind.h"
#include "threads/joinable.h"
#include "world.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <sys/auxv.h>

#pragma weak dlsym

static struct scc_node *program_roots; // under the registry's lock

void scc_add_leak_root(const void *start, size_t size) {
  struct scc_node *root = scc_allocate_metadata(sizeof *root);
  *root = (struct scc_node){.low = (uintptr_t)start, .high = (uintptr_t)start + size};
  if (scc_lock_registry()) {
    root->right = program_roots; // A plain list, since roots may overlap.
    program_roots = root;
    scc_unlock_registry();
  }
}

void scc_remove_leak_root(const void *start, size_t size) {
  if (!scc_lock_registry())
    return;
  struct scc_node **link = &program_roots;
  while (*link && ((*link)->low != (uintptr_t)start || (*link)->high - (*link)->low != size))
    link = &(*link)->right;
  if (*link)
    *link = (*link)->right;
  scc_unlock_registry();
}

struct scan {
  struct scc_census *census;
  struct scc_counted_block **pending; // reached, but not yet looked into
  size_t pending_count;
  enum scc_reach reach; // what being pointed to means at this stage
  const struct scc_counted_block *source;
  struct scc_range heap; // spans the pointers that can lead to a block
  struct scc_range loader;
  size_t static_tls_size, thread_block_size;
  uintptr_t readable_pages[256]; // a cache, by their numbers
  bool complete;
};

// The number of blocks that start at or before `address`.
static size_t rank_of(const struct scc_census *census, uintptr_t address) {
  size_t low = 0, high = census->count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (census->blocks[middle].start <= address)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static bool is_in_block(const struct scc_census *census, uintptr_t address) {
  size_t rank = rank_of(census, address);
  return rank && address - census->blocks[rank - 1].start <= census->blocks[rank - 1].size;
}

static void reach(struct scan *scan, struct scc_counted_block *block) {
  if (!block || block == scan->source || block->reach >= scan->reach)
    return;
  block->reach = scan->reach;
  if (scan->reach != SCC_LEAKED_IN_CYCLE)
    scan->pending[scan->pending_count++] = block;
}

// Such as a vector's spare capacity, where the pointers that it has dropped linger.
static bool is_poisoned(uintptr_t address) {
  const struct scc_record *record = scc_outermost_record(address);
  return record && !record->object.unconfirmed && scc_next_poison(record, address) == address;
}

static void follow(struct scan *scan, uintptr_t word, uintptr_t stored_at) {
  const struct scc_census *census = scan->census;
  size_t rank = rank_of(census, word);
  struct scc_counted_block *before = rank ? &census->blocks[rank - 1] : 0;
  struct scc_counted_block *after = rank < census->count ? &census->blocks[rank] : 0;
  // One past the end counts, and so does an empty block.
  bool is_inside = before && word - before->start <= before->size;
  bool holds_before = is_inside || (before && before->is_biased &&
                                    word - before->start <= before->size + SCC_MIN_GAP);
  // A one-based array is held by a pointer to before it.
  size_t bias = after && after->is_biased ? scc_max(after->size, SCC_MIN_GAP)
                : is_inside               ? 0
                                          : SCC_MIN_GAP;
  before = holds_before && before->reach < scan->reach ? before : 0;
  after = after && after->start - word <= bias && after->reach < scan->reach ? after : 0;
  if ((!before && !after) ||
      (scc_control.has_poison && !scc_control.options.use_poisoned && is_poisoned(stored_at)))
    return;
  reach(scan, before);
  reach(scan, after);
}

// The bytes of [low, high) are `displacement` further on.
static void scan_copy(struct scan *scan, uintptr_t low, uintptr_t high, uintptr_t displacement) {
  const size_t step = scc_control.options.use_unaligned ? 1 : sizeof low;
  for (low = scc_round_up(low, step); low + sizeof low <= high; low += step) {
    uintptr_t word;
    __builtin_memcpy(&word, (const void *)(low + displacement), sizeof word);
    if (scc_in_range(scan->heap, word))
      follow(scan, word, low);
  }
}

static void scan_words(struct scan *scan, uintptr_t low, uintptr_t high) {
  scan_copy(scan, low, high, 0);
}

static bool can_read(struct scan *scan, uintptr_t page) {
  uintptr_t *known = &scan->readable_pages[page / SCC_PAGE % 256];
  char byte;
  if (*known != page && !scc_read_safely(&byte, page, 1))
    return false;
  *known = page;
  return true;
}

// The kernel lets a debugger read what the program has protected. A page that is not resident is a
// guard or a reservation.
static void scan_protected(struct scan *scan, uintptr_t page, uintptr_t low, uintptr_t high) {
  static _Alignas(uintptr_t) char copy[SCC_PAGE];
  unsigned char resident = 0;
  if (scc_syscall(SYS_mincore, page, SCC_PAGE, &resident) || !(resident & 1))
    return;
  long file = scc_syscall(SYS_open, "/proc/thread-self/mem", O_RDONLY | O_CLOEXEC);
  if (scc_syscall(SYS_pread64, file, copy, SCC_PAGE, page) == SCC_PAGE)
    scan_copy(scan, low, high, (uintptr_t)copy - page);
  else
    scc_give_up(SCC_GIVE_UP_UNREADABLE_ROOT);
  scc_syscall(SYS_close, file);
  __builtin_memset(copy, 0, sizeof copy); // It is a global, and so a root.
}

static void scan_pages(struct scan *scan, uintptr_t low, uintptr_t high) {
  for (uintptr_t page = scc_round_down(low, SCC_PAGE); page < high; page += SCC_PAGE) {
    uintptr_t from = scc_max(page, low), to = scc_min(page + SCC_PAGE, high);
    if (page && can_read(scan, page))
      scan_words(scan, from, to);
    else
      scan_protected(scan, page, from, to);
  }
}

// For memory that may be a vast reservation. Only there is a page that is not resident taken for
// untouched, and not for swapped out.
static void scan_range(struct scan *scan, uintptr_t low, uintptr_t high) {
  enum { PAGES_AT_ONCE = 1024 };
  const uintptr_t stretch = PAGES_AT_ONCE * SCC_PAGE;
  if (high - low <= 64 * stretch) {
    scan_pages(scan, low, high);
    return;
  }
  for (uintptr_t start = scc_round_down(low, SCC_PAGE); start < high; start += stretch) {
    unsigned char resident[PAGES_AT_ONCE] = {0};
    bool is_known = !scc_syscall(SYS_mincore, start, scc_min(stretch, high - start), resident);
    for (uintptr_t i = 0, page = start; i < PAGES_AT_ONCE && page < high; i++, page += SCC_PAGE)
      if (!is_known || resident[i] & 1)
        scan_pages(scan, scc_max(page, low), scc_min(page + SCC_PAGE, high));
  }
}

static void scan_block(struct scan *scan, const struct scc_counted_block *block) {
  scan_range(scan, block->start, block->start + block->size);
}

static int scan_module(struct dl_phdr_info *module, size_t size, void *context) {
  (void)size;
  struct scan *scan = context;
  for (const ElfW(Phdr) *p = module->dlpi_phdr; p < module->dlpi_phdr + module->dlpi_phnum; p++) {
    struct scc_range range = {module->dlpi_addr + p->p_vaddr,
                              module->dlpi_addr + p->p_vaddr + p->p_memsz};
    if (p->p_type == PT_LOAD && (p->p_flags & PF_W) && scc_control.options.use_globals)
      scan_range(scan, range.low, range.high);
    if (p->p_type == PT_LOAD && (p->p_flags & PF_X) && module->dlpi_addr &&
        module->dlpi_addr == getauxval(AT_BASE))
      scan->loader = range;
  }
  // Thread-locals lie at the same distance below every thread's pointer, unless they are blocks.
  uintptr_t tls = (uintptr_t)module->dlpi_tls_data;
  if (tls && tls < scc_thread_pointer() && !is_in_block(scan->census, tls))
    scan->static_tls_size = scc_max(scan->static_tls_size, scc_thread_pointer() - tls);
  return 0;
}

static void scan_vectors(struct scc_range saved, void *scan) {
  scan_range(scan, saved.low, saved.high);
}

static void scan_thread(struct scan *scan, const struct scc_stopped_thread *thread) {
  if (scc_control.options.use_stacks) {
    scan_range(scan, thread->stack.low, thread->stack.high);
    scan_range(scan, thread->left_stack.low, thread->left_stack.high);
  }
  if (scc_control.options.use_registers) {
    scan_range(scan, thread->registers.low, thread->registers.high);
    if (thread->vectors)
      scc_for_each_vector_range(thread->vectors, scan_vectors, scan);
  }
  if (scc_control.options.use_tls)
    scan_range(scan, thread->thread_pointer - scan->static_tls_size,
               thread->thread_pointer + scan->thread_block_size);
}

// A slot still holds what its earlier frames left, so only its live locals count.
static void scan_detached_frame(struct scc_range frame, void *scan) {
  for (uintptr_t granule = frame.low; granule < frame.high; granule += SCC_GRANULE)
    if (scc_entry(granule) >= 0 && scc_entry(granule) != SCC_DEAD_LOCAL)
      scan_words(scan, granule, granule + SCC_GRANULE);
}

// In a static program the loader is no module of its own, so the driver names its one allocating
// function, _dl_allocate_tls.
extern void __scc_allocate_tls(void) __attribute__((weak, visibility("hidden")));

static bool is_in_loader(const struct scan *scan, uintptr_t pc) {
  return scc_in_range(scan->loader, pc) ||
         (__scc_allocate_tls && scc_function_start(pc) == (uintptr_t)__scc_allocate_tls);
}

// A mapped file holds none of this run's pointers, and may be huge.
static bool is_root(const struct scc_object *object) {
  return object->kind == SCC_ARGV || (object->kind == SCC_MAPPING && !object->file_hash);
}

static void scan_other_roots(struct scan *scan) {
  for (const struct scc_record *r = scc_record_from(0); r; r = scc_record_from(r->node.high))
    if (is_root(&r->object))
      scan_range(scan, r->object.start, scc_end_of(&r->object));
  for (const struct scc_node *root = program_roots; root && scc_control.options.use_root_regions;
       root = root->right)
    scan_range(scan, root->low, root->high);
  if (scc_control.options.use_stacks)
    scc_for_each_detached_frame(scan_detached_frame, scan);
  for (const struct scc_node *thread = scc_tree_from(scc_joinable_threads, 0); thread;
       thread = scc_tree_from(scc_joinable_threads, thread->high))
    scan_range(scan, thread->low, thread->low + scan->thread_block_size);
  // The loader keeps blocks where we cannot see, as for the cached stacks of ended threads.
  for (struct scc_counted_block *b = scan->census->blocks;
       b < scan->census->blocks + scan->census->count; b++) {
    const struct scc_stack *stack = scc_stack_by_id(b->allocated_at);
    if (b->is_excused || !stack || is_in_loader(scan, stack->pcs[0]))
      reach(scan, b);
  }
}

static void count_block(const struct scc_object *block, void *count) {
  (void)block;
  ++*(size_t *)count;
}

static void list_block(const struct scc_object *block, void *context) {
  struct scc_census *census = context;
  census->blocks[census->count++] = (struct scc_counted_block){.start = block->start,
                                                               .size = block->size,
                                                               .allocated_at = block->allocated_at,
                                                               .allocator = block->allocator,
                                                               .is_excused = block->may_leak,
                                                               .is_biased = block->marked};
}

static bool list_blocks(struct scan *scan) {
  struct scc_census *census = scan->census;
  size_t count = 1;
  scc_for_each_block(count_block, &count);
  size_t size = count * (sizeof *census->blocks + SCC_SPARE_PER_BLOCK);
  long memory = scc_map(0, size, MAP_NORESERVE);
  if (scc_failed(memory))
    return false;
  census->blocks = (struct scc_counted_block *)memory;
  census->mapped_size = size;
  scan->pending = census->spare = census->blocks + count;
  scc_for_each_block(list_block, census);
  if (census->count) {
    const struct scc_counted_block *last = &census->blocks[census->count - 1];
    scan->heap = (struct scc_range){census->blocks->start - census->blocks->size - SCC_MIN_GAP,
                                    last->start + last->size + SCC_MIN_GAP + 1};
  }
  return true;
}

static void scan_pending(struct scan *scan) {
  while (scan->pending_count)
    scan_block(scan, scan->pending[--scan->pending_count]);
}

static void classify(struct scan *scan, const struct scc_stopped_thread *self,
                     const struct scc_stopped_thread *others, size_t other_count) {
  scan->reach = SCC_REACHABLE;
  dl_iterate_phdr(scan_module, scan);
  scan_thread(scan, self);
  for (size_t i = 0; i < other_count; i++)
    scan_thread(scan, &others[i]);
  scan_other_roots(scan);
  scan_pending(scan);

  const struct scc_counted_block *first = scan->census->blocks, *end = first + scan->census->count;
  scan->reach = SCC_LEAKED_IN_CYCLE;
  for (scan->source = first; scan->source < end; scan->source++)
    if (scan->source->reach != SCC_REACHABLE)
      scan_block(scan, scan->source);
  scan->reach = SCC_LEAKED_WITH_OWNER;
  for (scan->source = first; scan->source < end; scan->source++) {
    if (scan->source->reach == SCC_LEAKED)
      scan_block(scan, scan->source);
    scan_pending(scan);
  }
}

struct request {
  struct scan scan;
  struct scc_stopped_thread self;
};

// Runs under the loader's lock, which no stopped thread may hold, since we take it again.
static int scan_stopped_world(struct dl_phdr_info *module, size_t size, void *context) {
  (void)module;
  (void)size;
  struct request *request = context;
  if (!scc_lock(&scc_heap_lock))
    return 1;
  if (scc_lock_registry()) {
    size_t count = 0;
    const struct scc_stopped_thread *others = scc_stop_world(&count);
    request->scan.complete = others && list_blocks(&request->scan);
    if (request->scan.complete)
      classify(&request->scan, &request->self, others, count);
    scc_resume_world();
    scc_unlock_registry();
  }
  scc_unlock(&scc_heap_lock);
  return 1;
}

// glibc tells debuggers. A static program has no way to ask, and what follows the block is a root too.
static size_t thread_block_size(void) {
  const uint32_t *size =
      dlsym && getauxval(AT_BASE) ? dlsym(RTLD_DEFAULT, "_thread_db_sizeof_pthread") : 0;
  return size ? *size : SCC_PAGE;
}

bool scc_take_census(struct scc_census *census, const struct scc_frame *site) {
  struct scc_cursor cursor = scc_cursor_at(site, false);
  // If the way there is lost, then the registers are wherever our own frames have saved them.
  __builtin_unwind_init();
  uintptr_t sp = cursor.knows_preserved ? site->sp : (uintptr_t)&cursor;
  *census = (struct scc_census){0};
  struct request request = {{.census = census, .thread_block_size = thread_block_size()},
                            scc_describe_thread(sp)};
  request.self.registers = (struct scc_range){(uintptr_t)&cursor, (uintptr_t)(&cursor + 1)};
  dl_iterate_phdr(scan_stopped_world, &request);
  return request.scan.complete;
}

void scc_drop_census(const struct scc_census *census) {
  scc_syscall(SYS_munmap, census->blocks, census->mapped_size);
}
