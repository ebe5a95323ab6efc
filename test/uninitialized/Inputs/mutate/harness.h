// Included ahead of every file of a project that mutate.py builds.
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// False for the one initialisation that this trial removes.
int is_kept(int site);

// Each project's own file defines this, and gives its results to consume().
void parse(const char *path, const unsigned char *data, size_t size);
void consume(const void *result, size_t size);

#ifdef __cplusplus
}
#endif
