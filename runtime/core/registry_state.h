#ifndef SCC_REGISTRY_STATE_H
#define SCC_REGISTRY_STATE_H
struct scc_registry_state {
  void *records;
};
#endif
