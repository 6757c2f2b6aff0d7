#include "image/passes.h"

const lr_pass_info lr_passes[] = {
    [LR_PASS_COLOR] = {"color", 4, "RGBA", false},
    [LR_PASS_DEPTH] = {"depth", 1, "Z", false},
    [LR_PASS_NORMAL] = {"normal", 3, "XYZ", false},
    [LR_PASS_ALBEDO] = {"albedo", 3, "RGB", false},
    [LR_PASS_ID] = {"id", 1, "V", true},
    [LR_PASS_ELEMENT] = {"element", 1, "V", true},
};

const char *lr_pass_name(lr_pass pass)
{
    return lr_passes[(unsigned)pass < LR_PASS_LIMIT ? pass : LR_PASS_COLOR].name;
}
