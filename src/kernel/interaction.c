#include "kernel/interaction.h"

static v3 bumped(v3 normal, const surface *hit, v3 bump)
{
    v3 tangent =
        v3_normalize_any(v3_add_scaled(hit->along_u, normal, -v3_dot(hit->along_u, normal)));
    v3 bitangent = v3_cross(normal, tangent);
    bitangent = v3_flip_sign(bitangent, v3_dot(bitangent, hit->along_v));
    vmatrix context = {.x = tangent, .y = bitangent, .z = normal};
    return v3_normalize(matrix_vector(&context, bump));
}

/* A shading normal can face away from a ray that the geometry faces; it is then tipped toward it.
 */
static void shade_with(v3 normal, interaction *self)
{
    const float least_cosine = 1e-3F;
    vm usable = vless(vsplat(0.5F), v3_dot(normal, normal));
    normal = v3_flip_sign(normal, v3_dot(normal, self->facing));
    vf shortfall = vmax(least_cosine + v3_dot(normal, self->ray.direction), vsplat(0));
    normal = v3_normalize(v3_add_scaled(normal, self->ray.direction, -shortfall));
    self->incoming.normal = v3_select(usable, normal, self->facing);
    self->incoming.cosine = vabs(v3_dot(self->incoming.normal, self->ray.direction));
}

void refine_interaction(const lr_world *world, const lr_geometry *geometry, interaction *self)
{
    const surface *hit = &self->surface;
    material *look = &self->material;
    vm textured = vhas(look->traits, LR_TRAIT_TEXTURED), own_normal = vno_lanes();
    v3 normal = hit->normal;
    if (hit->smooth) {
        own_normal = vless(vsplat(0.5F), v3_dot(hit->shading, hit->shading));
        normal = v3_select(own_normal, hit->shading, normal);
    }
    if (look->detailed) {
        texture_coords place = {0};
        if (vany(textured))
            place = (texture_coords){hit->solid_point, hit->uv};
        /* A sphere's own colour replaces a texture; a vertex's only tints it. */
        bool replaces = hit->tinted && geometry->kind == LR_GEOMETRY_SPHERES;
        detail_material(world->material_table, &place,
                        replaces ? ~vnegative(hit->tint.x) : vno_lanes(), look);
        vm bumpy = vpositive(vabs(look->bump.x) + vabs(look->bump.y));
        if (vany(bumpy))
            normal = v3_select(bumpy, bumped(normal, hit, look->bump), normal);
        own_normal |= bumpy;
    }
    if (vany(own_normal))
        shade_with(v3_keep(own_normal, normal), self);
}
