/* Noticing a library that loops on a damaged file, or waits for a lock that it has overwritten.
 * It is used between plugin_enter and plugin_leave, so by one thread at a time. */
#ifndef TENSQ_IO_WATCHDOG_H
#define TENSQ_IO_WATCHDOG_H

#include <stdbool.h>

/* Marks progress. Until the next mark or the stop, the thread gets SIGVTALRM now and then. */
void watchdog_mark(void);
void watchdog_stop(void);

/* For the handler of that signal: whether the thread has worked or slept too long since the mark.
 */
bool watchdog_is_stuck(void);

#endif
