// RUN: %scc-cc -w -O2 -fscc-allocators=%root/allocators/apr.txt -I/usr/include/apr-1.0 %s -lapr-1 -o %t
// RUN: %every-bug %s %t
// RUN: %clang-cc -w -fsanitize=address -I/usr/include/apr-1.0 %s -lapr-1 -o %t.asan && %t.asan 1
#include <apr_hash.h>
#include <apr_strings.h>
#include <apr_tables.h>
#include <stdlib.h>
#include <string.h>

static apr_status_t clean_up(void *object) { return *(char *)object = 0; }

// Memory goes back and forth between described calls and the library's own.
static void workload(apr_pool_t *parent) {
  for (int round = 0; round < 50; round++) {
    apr_pool_t *pool;
    apr_pool_create(&pool, parent);
    apr_hash_t *hash = apr_hash_make(pool);
    apr_array_header_t *array = apr_array_make(pool, 1, sizeof(char *));
    for (int i = 0; i < 300; i++) {
      char *key = i % (round + 1) ? apr_psprintf(pool, "key %d", i) : apr_pstrdup(pool, "key");
      APR_ARRAY_PUSH(array, char *) = key;
      apr_hash_set(hash, key, strlen(key), apr_pcalloc(pool, i + round));
    }
    apr_pool_cleanup_register(pool, apr_palloc(pool, 1), clean_up, apr_pool_cleanup_null);
    if (strlen(apr_array_pstrcat(pool, array, ',')) < 300)
      abort();
    apr_pool_destroy(pool);
  }
}

int main(int argc, char **argv) {
  volatile int over = atoi(argv[1]);
  apr_pool_t *root, *child;
  apr_initialize();
  apr_pool_create(&root, NULL);
  workload(root);
  apr_pool_create(&child, root);
  volatile char *first = apr_palloc(child, 8), *second = apr_palloc(child, 8);
  first[7 + over] = 1; // BUG pool-buffer-overflow
  if (over)
    apr_pool_clear(root);
  *second = 1; // BUG pool-use-after-free
  apr_terminate();
}

// REQUIRES: debian
