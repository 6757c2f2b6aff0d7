/* A job's geometry as an Embree scene. */
#ifndef BENCH_EMBREE_SCENE_H
#define BENCH_EMBREE_SCENE_H

#include "job.h"

#include <embree4/rtcore.h>

enum { PACKET = 16 };

/* A first sphere this large is the ground. It stays out of the BVH and is intersected in double
 * precision, because in float a ray that leaves it often hits it again. */
static inline bool job_has_ground(const job *j)
{
    return j->sphere_count && j->spheres->radius >= 100;
}

RTCScene build_scene(RTCDevice device, const job *j, enum RTCBuildQuality quality);

#endif
