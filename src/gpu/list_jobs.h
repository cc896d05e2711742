/* The jobs of the cores that reduce and scan. Each `equip` is as gpu_batch_equip. */
#ifndef TENSQ_GPU_LIST_JOBS_H
#define TENSQ_GPU_LIST_JOBS_H

#include "gpu/launcher.h"

bool list_jobs_equip(struct gpu_batch_lane *lane, const struct batch_extent *largest,
                     struct error *err);
bool list_jobs_reduce(struct launcher *l);
bool list_jobs_scan(struct launcher *l);

bool list_jobs_equip_down(struct gpu_batch_lane *lane, const struct batch_extent *largest,
                          struct error *err);
bool list_jobs_scan_down(struct launcher *l);

#endif
