/* The launches of transforms and factorisations. */
#ifndef TENSQ_GPU_NUMERIC_JOBS_H
#define TENSQ_GPU_NUMERIC_JOBS_H

#include "gpu/launcher.h"

bool numeric_jobs_equip_transform(struct gpu_batch_lane *lane, const struct batch_extent *largest,
                                  struct error *err);
bool numeric_jobs_transform(struct launcher *l);

bool numeric_jobs_equip_matrices(struct gpu_batch_lane *lane, const struct batch_extent *largest,
                                 struct error *err);
bool numeric_jobs_factorise(struct launcher *l);

#endif
