/* The statements of an MTL file. */
#include "io/model/mtl.h"

#include "base/error.h"
#include "base/vec3.h"
#include "io/model/readers.h"
#include "io/model/words.h"

typedef enum { COLOR, NUMBER, MAP } argument_kind;

static const struct {
    const char *keyword;
    lr_mtl_property property;
    argument_kind argument;
} statements[] = {
    {"Kd", LR_MTL_KD, COLOR},   {"Ks", LR_MTL_KS, COLOR},        {"Ke", LR_MTL_KE, COLOR},
    {"Tf", LR_MTL_TF, COLOR},   {"Ns", LR_MTL_NS, NUMBER},       {"Ni", LR_MTL_NI, NUMBER},
    {"d", LR_MTL_D, NUMBER},    {"Tr", LR_MTL_TR, NUMBER},       {"Pr", LR_MTL_PR, NUMBER},
    {"Pm", LR_MTL_PM, NUMBER},  {"illum", LR_MTL_ILLUM, NUMBER}, {"map_Kd", LR_MTL_KD, MAP},
    {"map_Ks", LR_MTL_KS, MAP}, {"map_Ke", LR_MTL_KE, MAP},      {"map_Ns", LR_MTL_NS, MAP},
    {"map_d", LR_MTL_D, MAP},   {"map_Pr", LR_MTL_PR, MAP},      {"map_Pm", LR_MTL_PM, MAP},
    {"norm", LR_MTL_NORM, MAP}, {"map_Kn", LR_MTL_NORM, MAP},    {"map_Bump", LR_MTL_BUMP, MAP},
    {"bump", LR_MTL_BUMP, MAP}, {"disp", LR_MTL_DISP, MAP},      {"map_Disp", LR_MTL_DISP, MAP},
    {"Ka", LR_MTL_KA, COLOR},   {"Ps", LR_MTL_PS, COLOR},        {"map_Ps", LR_MTL_PS, MAP},
    {"Pc", LR_MTL_PC, NUMBER},  {"Pcr", LR_MTL_PCR, NUMBER},     {"map_refl", LR_MTL_REFL, MAP},
    {"refl", LR_MTL_REFL, MAP},
};

typedef struct {
    lr_lines lines;
    lr_assets *assets;
    lr_material **slot; /* where the current material goes; NULL if it is not wanted */
    lr_mtl current;
} mtl_reader;

/* Up to `most` finite numbers; returns how many there were. */
static int take_numbers(char **text, double *numbers, int most)
{
    for (int count = 0; count < most; count++) {
        char *at = *text;
        double number;
        if (!lr_take_number(&at, &number) || !isfinite(number))
            return count;
        numbers[count] = number;
        *text = at;
    }
    return most;
}

static bool read_value(char *at, argument_kind argument, lr_vec3 *value, lr_error *error)
{
    double numbers[3];
    lr_take_word(&at, "-halo");
    int count = take_numbers(&at, numbers, argument == COLOR ? 3 : 1);
    if (count == 0 || count == 2 || (argument == COLOR && count == 1 && !lr_at_end(at)))
        return lr_fail_number(at, error);
    *value = count == 1 ? vec3_splat(numbers[0]) : (lr_vec3){numbers[0], numbers[1], numbers[2]};
    return true;
}

static lr_channel channel_named(char letter)
{
    switch (letter) {
    case 'r':
        return LR_CHANNEL_RED;
    case 'g':
        return LR_CHANNEL_GREEN;
    case 'b':
        return LR_CHANNEL_BLUE;
    case 'm': /* matte */
        return LR_CHANNEL_ALPHA;
    default:
        return LR_CHANNEL_RGB;
    }
}

/* False at the first word that is no option: the file's name, which may well start with '-'. */
static bool take_map_option(char **at, lr_mtl_entry *entry)
{
    lr_map *map = &entry->map;
    static const char *const ignored[] = {"-blendu", "-blendv", "-boost",     "-cc",
                                          "-texres", "-type",   "-colorspace"};
    double unused[3], base_and_gain[2] = {0, 1};
    if (lr_take_word(at, "-s")) {
        take_numbers(at, map->scale, 2);
        take_numbers(at, unused, 1);
    } else if (lr_take_word(at, "-o")) {
        take_numbers(at, map->offset, 2);
        take_numbers(at, unused, 1);
    } else if (lr_take_word(at, "-t")) {
        take_numbers(at, unused, 3);
    } else if (lr_take_word(at, "-mm")) {
        take_numbers(at, base_and_gain, 2);
        entry->gain = base_and_gain[1];
    } else if (lr_take_word(at, "-bm")) {
        if (!take_numbers(at, &entry->bump_strength, 1))
            *at = lr_skip_word(*at);
    } else if (lr_take_word(at, "-clamp")) {
        map->wrap = lr_starts_with(*at, "on") ? LR_WRAP_CLAMP : LR_WRAP_REPEAT;
        *at = lr_skip_word(*at);
    } else if (lr_take_word(at, "-imfchan")) {
        map->channel = channel_named(**at);
        *at = lr_skip_word(*at);
    } else {
        for (size_t i = 0; i < sizeof ignored / sizeof *ignored; i++)
            if (lr_take_word(at, ignored[i])) {
                *at = lr_skip_word(*at);
                return true;
            }
        return false;
    }
    return true;
}

static bool read_map(mtl_reader *r, char *at, lr_mtl_entry *entry, lr_error *error)
{
    entry->map = LR_PLAIN_MAP;
    entry->gain = entry->bump_strength = 1;
    while (take_map_option(&at, entry)) {
    }
    /* Some exporters put the options after the name. */
    for (char *word = lr_skip_word(at); *word; word = lr_skip_word(word)) {
        char *rest = word;
        while (take_map_option(&rest, entry)) {
        }
        if (rest != word) {
            *word = '\0';
            break;
        }
    }
    const char *name = lr_trim_name(at);
    return !*name || lr_assets_load(r->assets, r->lines.path, name, &entry->map.bitmap, error);
}

static bool read_property(mtl_reader *r, char *at, lr_error *error)
{
    for (size_t i = 0; i < sizeof statements / sizeof *statements; i++) {
        if (!lr_take_word(&at, statements[i].keyword))
            continue;
        /* Only Blender gives these a meaning here: how metallic the surface is. */
        bool metallic =
            statements[i].property == LR_MTL_KA || statements[i].property == LR_MTL_REFL;
        if (metallic && !r->current.from_blender)
            break;
        lr_mtl_entry *entry = &r->current.entries[statements[i].property];
        if (statements[i].argument == MAP)
            return read_map(r, at, entry, error);
        lr_error cause;
        if (read_value(at, statements[i].argument, &entry->value, &cause))
            entry->given = true;
        else
            lr_assets_warn(r->assets, "%s:%zu: %s is ignored: %s", r->lines.path, r->lines.line,
                           statements[i].keyword, cause.message);
        break;
    }
    return true;
}

static bool finish_material(mtl_reader *r, lr_error *error)
{
    if (!r->slot)
        return true;
    *r->slot = lr_mtl_convert(&r->current, r->assets, error);
    r->current = (lr_mtl){.from_blender = r->current.from_blender};
    return *r->slot != NULL;
}

static bool read_statements(mtl_reader *r, const lr_names *names, lr_material **materials,
                            lr_error *error)
{
    while (lr_lines_next(&r->lines, error)) {
        if (!r->lines.statement)
            return finish_material(r, error);
        char *at = lr_skip_blanks(r->lines.statement);
        if (*at == '#') {
            r->current.from_blender |=
                !r->slot && lr_starts_with(lr_skip_blanks(at + 1), "Blender");
        } else if (lr_take_word(&at, "newmtl")) {
            if (!finish_material(r, error))
                return false;
            uint32_t number = lr_names_find(names, lr_trim_name(at));
            r->slot = number != LR_NO_INDEX && !materials[number] ? &materials[number] : NULL;
            r->current.name = r->slot ? names->list.items[number] : NULL;
        } else if (r->slot && !read_property(r, at, error)) {
            return false;
        }
    }
    return false;
}

bool lr_mtl_read(const char *path, const lr_names *names, lr_material **materials,
                 lr_assets *assets, lr_error *error)
{
    mtl_reader r = {.assets = assets};
    bool ok = lr_lines_open(&r.lines, path, error) && read_statements(&r, names, materials, error);
    lr_lines_close(&r.lines);
    return ok;
}
