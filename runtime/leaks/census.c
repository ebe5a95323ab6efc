#include "census.h"

#include "heap/heap.h"
#include "heap/slab.h"
#include "leaks.h"
#include "objects/detached.h"
#include "objects/poison.h"
#include "shared/metadata.h"
#include "stacks/depot.h"
#include "stacks/unwind.h"
#include "world.h"

#include <link.h>
#include <sys/auxv.h>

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
  size_t static_tls_size;
  bool complete;
};

static struct scc_counted_block *find_block(const struct scc_census *census, uintptr_t address) {
  size_t low = 0, high = census->count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (census->blocks[middle].start <= address)
      low = middle + 1;
    else
      high = middle;
  }
  // One past the end counts, and so does an empty block.
  struct scc_counted_block *block = low ? &census->blocks[low - 1] : 0;
  if (block && address - block->start <= block->size)
    return block;
  // A one-based array is held by a pointer to just before it.
  block = low < census->count ? &census->blocks[low] : 0;
  return block && block->start - address <= SCC_MIN_GAP ? block : 0;
}

static void reach(struct scan *scan, struct scc_counted_block *block) {
  if (!block || block == scan->source || block->reach >= scan->reach)
    return;
  block->reach = scan->reach;
  if (scan->reach == SCC_REACHABLE)
    scan->pending[scan->pending_count++] = block;
}

// Such as a vector's spare capacity, where the pointers that it has dropped linger.
static bool is_poisoned(uintptr_t address) {
  const struct scc_record *record = scc_outermost_record(address);
  return record && !record->object.unconfirmed && scc_next_poison(record, address) == address;
}

static void scan_words(struct scan *scan, uintptr_t low, uintptr_t high) {
  const size_t step = scc_control.options.use_unaligned ? 1 : sizeof low;
  bool skips_poison = scc_control.has_poison && !scc_control.options.use_poisoned;
  for (low = scc_round_up(low, step); low + sizeof low <= high; low += step) {
    uintptr_t word;
    __builtin_memcpy(&word, (const void *)low, sizeof word);
    struct scc_counted_block *block =
        scc_in_range(scan->heap, word) ? find_block(scan->census, word) : 0;
    if (block && block->reach < scan->reach && !(skips_poison && is_poisoned(low)))
      reach(scan, block);
  }
}

// For memory that may have guard pages, or be a vast reservation.
static void scan_range(struct scan *scan, uintptr_t low, uintptr_t high) {
  enum { PAGES_AT_ONCE = 1024 };
  const uintptr_t stretch = PAGES_AT_ONCE * SCC_PAGE;
  for (uintptr_t start = scc_round_down(low, SCC_PAGE); start < high; start += stretch) {
    unsigned char resident[PAGES_AT_ONCE] = {0};
    // Only in something huge is a page that is not resident taken for untouched, not swapped out.
    bool skips = high - low > 64 * stretch &&
                 !scc_syscall(SYS_mincore, start, scc_min(stretch, high - start), resident);
    for (uintptr_t i = 0, page = start; i < PAGES_AT_ONCE && page < high; i++, page += SCC_PAGE) {
      char byte;
      if ((!skips || resident[i] & 1) && scc_read_safely(&byte, page, 1))
        scan_words(scan, scc_max(page, low), scc_min(page + SCC_PAGE, high));
    }
  }
}

static void scan_block(struct scan *scan, const struct scc_counted_block *block) {
  if (block->size < SCC_PAGE)
    scan_words(scan, block->start, block->start + block->size);
  else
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
  if (tls && tls < scc_thread_pointer() && !find_block(scan->census, tls))
    scan->static_tls_size = scc_max(scan->static_tls_size, scc_thread_pointer() - tls);
  return 0;
}

static void scan_thread(struct scan *scan, const struct scc_stopped_thread *thread) {
  if (scc_control.options.use_stacks) {
    scan_range(scan, thread->stack.low, thread->stack.high);
    scan_range(scan, thread->left_stack.low, thread->left_stack.high);
  }
  if (scc_control.options.use_tls)
    scan_range(scan, thread->thread_pointer - scan->static_tls_size,
               thread->thread_pointer + SCC_THREAD_BLOCK_SIZE);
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
  census->blocks[census->count++] =
      (struct scc_counted_block){block->start, block->size,      block->allocated_at,
                                 SCC_LEAKED,   block->allocator, block->marked || block->may_leak};
}

static bool list_blocks(struct scan *scan) {
  struct scc_census *census = scan->census;
  size_t count = 1;
  scc_for_each_block(count_block, &count);
  size_t size = count * (sizeof *census->blocks + sizeof(void *));
  long memory = scc_map(0, size, MAP_NORESERVE);
  if (scc_failed(memory))
    return false;
  census->blocks = (struct scc_counted_block *)memory;
  census->mapped_size = size;
  scan->pending = (struct scc_counted_block **)(census->blocks + count);
  scc_for_each_block(list_block, census);
  if (census->count) {
    const struct scc_counted_block *last = &census->blocks[census->count - 1];
    scan->heap =
        (struct scc_range){census->blocks->start - SCC_MIN_GAP, last->start + last->size + 1};
  }
  return true;
}

static void classify(struct scan *scan, const struct scc_stopped_thread *self,
                     const struct scc_stopped_thread *others, size_t other_count) {
  scan->reach = SCC_REACHABLE;
  dl_iterate_phdr(scan_module, scan);
  scan_thread(scan, self);
  for (size_t i = 0; i < other_count; i++)
    scan_thread(scan, &others[i]);
  scan_other_roots(scan);
  while (scan->pending_count)
    scan_block(scan, scan->pending[--scan->pending_count]);

  scan->reach = SCC_LEAKED_INDIRECTLY;
  const struct scc_census *census = scan->census;
  for (scan->source = census->blocks; scan->source < census->blocks + census->count; scan->source++)
    if (scan->source->reach != SCC_REACHABLE)
      scan_block(scan, scan->source);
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

__attribute__((noinline)) bool scc_take_census(struct scc_census *census) {
  // Our callers' registers count too. Only they are saved between here and the frame's top.
  __asm__ volatile("" ::: "rbx", "r12", "r13", "r14", "r15");
  const size_t saved_registers = 5 * sizeof(uintptr_t);
  *census = (struct scc_census){0};
  struct request request = {
      {.census = census},
      scc_describe_thread((uintptr_t)__builtin_frame_address(0) - saved_registers)};
  dl_iterate_phdr(scan_stopped_world, &request);
  return request.scan.complete;
}

void scc_drop_census(const struct scc_census *census) {
  scc_syscall(SYS_munmap, census->blocks, census->mapped_size);
}
