#include "kernel/shading/lookahead.h"

#include "kernel/shading/formula.h"
#include "kernel/shading/normals.h"
#include "kernel/shading/own_space.h"
#include "scene/texture_terms.h"

/* What is needed of a vector of hits until its formulas are done. */
typedef struct {
    vu detail;
    vm lanes, only_opacity;
    vmatrix own_space;
    vm left; /* the lanes whose formula in the slot at hand is still to do */
    vu texture;
} pending;

typedef struct {
    const lr_material_table *table;
    lookahead *run;
    size_t count;
    pending vectors[RUN_VECTORS];
} run_state;

/* A face often lies right on a step of a formula, such as floor(p.y) at y = 0. So the point is
 * taken just behind the surface, by more than rounding can move it. */
static formula_coords coords_of(const lr_world *world, const surface *hit, const vray *ray,
                                const vmatrix *own_space)
{
    vf size = v3_size(hit->point) + v3_size(own_space->origin) + 1e-3F * ray->tmax;
    vf depth = vfma(size, vsplat(16 * ROUNDING), 2 * hit->error);
    v3 point = v3_add_scaled(hit->point, hit->normal, -depth), normal = hit->normal;
    if (hit->smooth)
        normal = v3_select(vless(vsplat(0.5F), v3_dot(hit->shading, hit->shading)),
                           v3_flip_sign(hit->shading, v3_dot(hit->shading, normal)), normal);
    return (formula_coords){.own = own_point(own_space, point),
                            .world = scene_point(world, point),
                            .normal = v3_flip_sign(normal, -v3_dot(ray->direction, hit->normal)),
                            .view = v3_negate(ray->direction),
                            .uv = hit->uv};
}

/* The further inputs of a bump: see lr_bump_formula. The normal and the view count as constant. */
static void find_rates(const surface *hit, v3 normal, const vmatrix *own_space, vf *rates)
{
    vmatrix basis = basis_around(normal);
    uv_axes gradients = gradients_of((uv_axes){hit->along_u, hit->along_v}, normal);
    for (int i = 0; i < 2; i++, rates += LR_BUMP_RATES) {
        v3 tangent = i ? basis.z : basis.x;
        v3_to(rates, matrix_dots(own_space, tangent));
        v3_to(rates + 3, tangent);
        rates[6] = v3_dot(gradients.u, tangent);
        rates[7] = v3_dot(gradients.v, tangent);
    }
}

typedef struct {
    _Alignas(64) uint32_t inputs[LR_BUMP_INPUT_COUNT][RUN_SIZE + LANES];
    float outputs[3][RUN_SIZE];
    size_t count;
} columns;

static void add_points(const run_state *self, size_t vector, vm lanes, uint32_t inputs, columns *to)
{
    const formula_coords *coords = &self->run->coords[vector];
    vf rates[2 * LR_BUMP_RATES];
    if (inputs >> LR_INPUT_COUNT)
        find_rates(&self->run->hits[vector], coords->normal, &self->vectors[vector].own_space,
                   rates);
    for (; inputs; inputs &= inputs - 1) {
        int input = __builtin_ctz(inputs);
        const void *values = input < LR_INPUT_COUNT ? (const void *)input_of(coords, input)
                                                    : &rates[input - LR_INPUT_COUNT];
        vcompress(to->inputs[input] + to->count, lanes, vload_u(values));
    }
    to->count += (size_t)__builtin_popcount(vbits(lanes));
}

/* Undoes vcompress. */
INLINE vf expand(const float *values, vm lanes)
{
    if (!vany(~lanes))
        return vload(values);
    float spread[LANES] = {0};
    for (unsigned left = vbits(lanes); left; left &= left - 1)
        spread[__builtin_ctz(left)] = *values++;
    return vload(spread);
}

static v3 bump_gradient(v3 normal, vf first, vf second)
{
    vmatrix basis = basis_around(normal);
    return v3_keep(vless(vabs(first) + vabs(second), vsplat(1e30F)),
                   v3_add_scaled(v3_scale(basis.x, first), basis.z, second));
}

/* For all the lanes that have this texture in the slot, from the vector `first` on. */
static void run_formula(run_state *self, lr_map_slot slot, uint32_t texture, size_t first)
{
    const lr_formula *formula = self->table->maps.textures.items[texture].formula;
    columns points;
    points.count = 0;
    for (size_t i = first; i < self->count; i++) {
        vm lanes = self->vectors[i].left & vis(self->vectors[i].texture, texture);
        if (vany(lanes))
            add_points(self, i, lanes, formula->inputs, &points);
    }
    const float *inputs[LR_BUMP_INPUT_COUNT];
    for (uint32_t left = formula->inputs; left; left &= left - 1) {
        pad_slots(points.inputs[__builtin_ctz(left)], points.count);
        inputs[__builtin_ctz(left)] = (const float *)points.inputs[__builtin_ctz(left)];
    }
    evaluate_formula(formula, inputs,
                     (float *[]){points.outputs[0], points.outputs[1], points.outputs[2]},
                     (points.count + LANES - 1) / LANES * LANES);
    for (size_t i = first, done = 0; done < points.count; i++) {
        vm lanes = self->vectors[i].left & vis(self->vectors[i].texture, texture);
        if (!vany(lanes))
            continue;
        vf found[3] = {0};
        for (size_t output = 0; output < formula->output_count; output++)
            found[output] = expand(points.outputs[output] + done, lanes);
        v3 *value = &self->run->results[i].values[slot];
        *value = v3_select(lanes,
                           slot == LR_MAP_BUMP
                               ? bump_gradient(self->run->coords[i].normal, found[0], found[1])
                               : color_of_outputs(formula, found),
                           *value);
        self->vectors[i].left &= ~lanes;
        done += (size_t)__builtin_popcount(vbits(lanes));
    }
}

static void fill_slot(run_state *self, lr_map_slot slot)
{
    const lr_flat_texture *textures = self->table->maps.textures.items;
    for (size_t i = 0; i < self->count; i++) {
        pending *vector = &self->vectors[i];
        vm lanes = slot == LR_MAP_opacity ? vector->lanes : vector->lanes & ~vector->only_opacity;
        vmap map = load_map(self->table, vector->detail, slot, lanes);
        vu kind = (vu)GATHER(lr_flat_texture, kind, textures, map.texture);
        vector->left = map.lanes & vis(kind, LR_TEXTURE_FORMULA);
        vector->texture = map.texture;
        formula_results *results = &self->run->results[i];
        results->slots |= 1U << slot;
        results->lanes[slot] = vector->left;
        results->values[slot] = v3_zero();
    }
    for (size_t i = 0; i < self->count; i++)
        while (vany(self->vectors[i].left))
            run_formula(self, slot,
                        self->vectors[i].texture[__builtin_ctz(vbits(self->vectors[i].left))], i);
}

void look_ahead(const lr_batch *batch, const ray_bank *bank, const lr_geometry *geometry,
                const slot_list *rays, size_t first)
{
    run_state self;
    self.table = batch->world->material_table;
    self.run = batch->lookahead;
    self.count = 0;
    uint32_t slots = 0;
    for (size_t i = first; i < rays->count && self.count < RUN_VECTORS; i += LANES, self.count++) {
        surface *hit = &self.run->hits[self.count];
        vray ray = load_rays(bank->rays, rays->slots + i);
        hit->smooth = hit->tinted = false;
        find_surface(batch, bank, geometry, rays->slots + i, &ray, hit);
        material look;
        load_material(self.table, hit->material, &look);
        pending *vector = &self.vectors[self.count];
        vector->detail = look.detail;
        vector->lanes = vhas(look.traits, LR_TRAIT_FORMULA) & ~vhas(look.traits, LR_IS_VOLUME);
        vector->only_opacity = needs_only_opacity(batch, bank, look.traits);
        self.run->results[self.count].slots = 0;
        if (!vany(vector->lanes))
            continue;
        vector->own_space = own_space_of(batch, rays->slots + i, hit->material);
        self.run->coords[self.count] = coords_of(batch->world, hit, &ray, &vector->own_space);
        uint32_t mapped = mapped_slots(self.table, &look, vector->lanes);
        slots |=
            vany(vector->lanes & ~vector->only_opacity) ? mapped : mapped & 1U << LR_MAP_opacity;
    }
    for (; slots; slots &= slots - 1)
        fill_slot(&self, __builtin_ctz(slots));
}
