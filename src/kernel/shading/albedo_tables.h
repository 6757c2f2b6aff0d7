/* How much light one bounce off microfacets keeps. ggx.c fills and reads these. */
#ifndef LR_KERNEL_SHADING_ALBEDO_TABLES_H
#define LR_KERNEL_SHADING_ALBEDO_TABLES_H

enum { GGX_TABLE_SIDE = 32, GLASS_TABLE_SIDE = 16 };

typedef struct {
    float ggx[GGX_TABLE_SIDE][GGX_TABLE_SIDE][2];
    float sheen[GGX_TABLE_SIDE][GGX_TABLE_SIDE][2]; /* the second is unused */
    /* Each entry is paired with that of the next layer. */
    float glass[GLASS_TABLE_SIDE][GLASS_TABLE_SIDE][GLASS_TABLE_SIDE][2];
} albedo_tables;

#endif
