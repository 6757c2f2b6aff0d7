/* luaray: a CPU path tracer. This header brings in the whole C interface, which knows nothing of
 * Lua.
 *
 * Space is right-handed with y up. Angles are in degrees, colours are linear, indices start at 0,
 * and pixel (0, 0) is at the top left.
 *
 * Errors: a call that can fail returns NULL or false, changes nothing, and fills in its lr_error.
 * The library never prints or exits, and has no global state.
 *
 * Definitions: start every lr_*_def from its lr_*_defaults(), so that the program keeps working
 * when fields are added. What a definition points to is copied, or retained if it is a handle.
 *
 * Enumerations: values never change, and later releases append to them. Their order means nothing.
 *
 * Handles: every opaque type is reference counted. A call that returns a new handle gives the
 * caller one reference to drop with lr_release(). A "borrowed" result is valid until its owner is
 * next edited or released. One thread at a time may use an editable handle (image, texture,
 * material, object, scene). The others may be shared freely. */
#ifndef LUARAY_H
#define LUARAY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LR_VERSION "0.2.0"
#define LR_VERSION_MAJOR 0
#define LR_VERSION_MINOR 2
#define LR_VERSION_PATCH 0
/* For #if: 1.2.3 is 10203. */
#define LR_VERSION_NUMBER (LR_VERSION_MAJOR * 10000 + LR_VERSION_MINOR * 100 + LR_VERSION_PATCH)

#ifdef __cplusplus
extern "C" {
#endif

#include "luaray/background.h"
#include "luaray/base.h"
#include "luaray/camera.h"
#include "luaray/formula.h"
#include "luaray/geometry.h"
#include "luaray/image.h"
#include "luaray/implicit.h"
#include "luaray/material.h"
#include "luaray/model.h"
#include "luaray/object.h"
#include "luaray/random.h"
#include "luaray/render.h"
#include "luaray/scene.h"
#include "luaray/texture.h"
#include "luaray/viewer.h"

#ifdef __cplusplus
}
#endif

#endif
