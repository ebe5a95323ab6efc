// The fixed parts of the address space. They lie between the shadow's end (32 TiB) and the lowest
// address at which the kernel loads a position-independent executable (85 TiB).
#ifndef SCC_ADDRESSES_H
#define SCC_ADDRESSES_H

// One mapping, which continues the shadow's. What start-up touches shares a page table.
#define SCC_LOCKS_ADDRESS 0x200100000000
#define SCC_CONTROL_ADDRESS 0x200100001000
#define SCC_MARK_CACHE_ADDRESS 0x200100040000
#define SCC_MARK_CACHE_BITS 12
#define SCC_MARK_CACHE_SCATTER 0x61c88647
#define SCC_TRIPS_ADDRESS 0x200100048000
#define SCC_METADATA_ADDRESS 0x200100060000
#define SCC_REPORT_SPACE_ADDRESS 0x203000000000
#define SCC_BLOCK_TABLE_ADDRESS 0x203600000000
#define SCC_RECORD_CACHE_ADDRESS 0x203700000000
#define SCC_THREAD_ORIGINS_ADDRESS 0x203800000000
#define SCC_DEPOT_ADDRESS 0x204000000000
#define SCC_DEPOT_SIZE 0x800000000
#define SCC_SLAB_HEADERS_ADDRESS 0x205800000000
#define SCC_SLAB_RECORDS_ADDRESS 0x206000000000
// The program's code uses the rest, so that must have its value shadow clear of the heap's entries.
#define SCC_DETACHED_ADDRESS 0x227000000000
#define SCC_DETACHED_SIZE 0x400000000
#define SCC_DETACHED_SPACING 0x41000000          // between the rings for two sizes
#define SCC_SIGNAL_STACKS_ADDRESS 0x228000000000 // up to the end
#define SCC_RESERVED_END 0x240000000000

// Only where uninitialised values are checked. SCC_OUTSIDE_CLOCK_ADDRESS comes first.
// The areas leave room for mappings under an unlimited stack, the heap, the executable, and all else.
#define SCC_VALUE_AREAS                                                                            \
  {0x24UL << 40, 0x2aUL << 40}, {0x2cUL << 40, 0x40UL << 40}, {0x44UL << 40, 0x55UL << 40},        \
      {0x57UL << 40, 0x78UL << 40}
#define SCC_ORIGINS_ADDRESS 0x2c0100000000
#define SCC_CELL_DIRECTORY_ADDRESS 0x2c0400000000
#define SCC_CELLS_ADDRESS 0x2d0000000000

// Mapped piece by piece as the heap grows.
#define SCC_SLABS_ADDRESS 0x400000000000
#define SCC_SLABS_SIZE 0x40000000000

#endif
