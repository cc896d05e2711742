/* The jobs of the cores that put things in order. Each `equip` is as gpu_batch_equip. */
#ifndef TENSQ_GPU_ORDER_JOBS_H
#define TENSQ_GPU_ORDER_JOBS_H

#include "gpu/launcher.h"

/* For sorts, tops and selections. */
bool order_jobs_equip(struct gpu_batch_lane *lane, const struct batch_extent *largest,
                      struct error *err);
bool order_jobs_sort(struct launcher *l);

/* For scatters and partitions. */
bool order_jobs_equip_bins(struct gpu_batch_lane *lane, const struct batch_extent *largest,
                           struct error *err);
bool order_jobs_scatter(struct launcher *l);
bool order_jobs_finish_scatter(struct launcher *l);
bool order_jobs_partition(struct launcher *l);

#endif
