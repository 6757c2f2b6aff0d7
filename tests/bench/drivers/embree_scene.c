/* Spheres are user geometry, which traces faster than Embree's own sphere points. Those build
 * faster and take less memory: -DSPHERE_POINTS=1 measures them. */
#include "embree_scene.h"

#ifndef SPHERE_POINTS
#define SPHERE_POINTS 0
#endif

static void bound_sphere(const struct RTCBoundsFunctionArguments *a)
{
    sphere s = ((const sphere *)a->geometryUserPtr)[a->primID];
    vec r = {s.radius, s.radius, s.radius}, low = sub(s.center, r), high = add(s.center, r);
    *a->bounds_o = (struct RTCBounds){low.x, low.y, low.z, 0, high.x, high.y, high.z, 0};
}

/* Without branches, so that the compiler makes it one pass over vectors. */
static void intersect_sphere_packet(const struct RTCIntersectFunctionNArguments *a)
{
    struct RTCRayHit16 *q = (struct RTCRayHit16 *)a->rayhit;
    const sphere s = ((const sphere *)a->geometryUserPtr)[a->primID];
    const unsigned primitive = a->primID, geometry = a->geomID;
    const int *valid = a->valid;
#pragma omp simd simdlen(16)
    for (int i = 0; i < PACKET; i++) {
        float dx = q->ray.dir_x[i], dy = q->ray.dir_y[i], dz = q->ray.dir_z[i];
        float x = s.center.x - q->ray.org_x[i], y = s.center.y - q->ray.org_y[i],
              z = s.center.z - q->ray.org_z[i];
        float middle = x * dx + y * dy + z * dz;
        x -= dx * middle;
        y -= dy * middle;
        z -= dz * middle;
        float square = s.radius * s.radius - (x * x + y * y + z * z), half = sqrtf(fabsf(square));
        half = middle > half ? -half : half;
        float distance = middle + half;
        if ((valid[i] != 0) & (square >= 0) & (distance > 0) & (distance < q->ray.tfar[i])) {
            q->ray.tfar[i] = distance;
            q->hit.Ng_x[i] = dx * half - x;
            q->hit.Ng_y[i] = dy * half - y;
            q->hit.Ng_z[i] = dz * half - z;
            q->hit.primID[i] = primitive;
            q->hit.geomID[i] = geometry;
        }
    }
}

static void intersect_sphere(const struct RTCIntersectFunctionNArguments *a)
{
    if (a->N == PACKET) {
        intersect_sphere_packet(a);
        return;
    }
    struct RTCRayHit *q = (struct RTCRayHit *)a->rayhit;
    sphere s = ((const sphere *)a->geometryUserPtr)[a->primID];
    vec d = {q->ray.dir_x, q->ray.dir_y, q->ray.dir_z};
    vec to_center = sub(s.center, (vec){q->ray.org_x, q->ray.org_y, q->ray.org_z});
    float middle = dot(to_center, d);
    vec aside = sub(to_center, scale(d, middle));
    float half = s.radius * s.radius - dot(aside, aside);
    if (half < 0)
        return;
    half = sqrtf(half);
    if (middle > half)
        half = -half;
    if (middle + half <= 0 || middle + half >= q->ray.tfar)
        return;
    vec n = sub(scale(d, half), aside);
    q->ray.tfar = middle + half;
    q->hit.Ng_x = n.x;
    q->hit.Ng_y = n.y;
    q->hit.Ng_z = n.z;
    q->hit.primID = a->primID;
    q->hit.geomID = a->geomID;
}

RTCScene build_scene(RTCDevice device, const job *j, enum RTCBuildQuality quality)
{
    RTCGeometry g;
    bool has_ground = job_has_ground(j);
    if (j->triangle_count) {
        g = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
        rtcSetSharedGeometryBuffer(g, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, j->vertices, 0,
                                   sizeof(vec), j->vertex_count);
        rtcSetSharedGeometryBuffer(g, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, j->triangles, 0,
                                   sizeof(triangle), j->triangle_count);
    } else if (SPHERE_POINTS) {
        g = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_SPHERE_POINT);
        rtcSetSharedGeometryBuffer(g, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT4,
                                   j->spheres + has_ground, 0, sizeof(sphere),
                                   j->sphere_count - has_ground);
    } else {
        g = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_USER);
        rtcSetGeometryUserPrimitiveCount(g, j->sphere_count - has_ground);
        rtcSetGeometryUserData(g, j->spheres + has_ground);
        rtcSetGeometryBoundsFunction(g, bound_sphere, NULL);
        rtcSetGeometryIntersectFunction(g, intersect_sphere);
    }
    rtcCommitGeometry(g);
    RTCScene scene = rtcNewScene(device);
    rtcSetSceneBuildQuality(scene, quality);
    rtcAttachGeometry(scene, g);
    rtcCommitScene(scene);
    if (rtcGetDeviceError(device))
        fail("embree", "cannot build the scene");
    return scene;
}
