#ifndef SCC_SIGNALS_H
#define SCC_SIGNALS_H

// Reports fatal signals, until the program installs handlers of its own.
void scc_install_signal_handlers(void);

#endif
