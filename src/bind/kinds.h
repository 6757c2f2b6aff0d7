/* The common kinds of field. Each comment gives the type of the member that it is stored in. */
#ifndef LRB_KINDS_H
#define LRB_KINDS_H

#include "bind/color.h"
#include "bind/fields.h"
#include "bind/transform.h"
#include "bind/vec3.h"

extern const lrb_kind lrb_number_kind;    /* double */
extern const lrb_kind lrb_positive_kind;  /* double above 0; the core's 0 reads as nil */
extern const lrb_kind lrb_integer_kind;   /* int from `min` to `max`; the core's 0 reads as nil */
extern const lrb_kind lrb_seed_kind;      /* int64_t */
extern const lrb_kind lrb_boolean_kind;   /* bool */
extern const lrb_kind lrb_negated_kind;   /* a bool that holds the opposite */
extern const lrb_kind lrb_choice_kind;    /* an enum, named by `choices` */
extern const lrb_kind lrb_automatic_kind; /* lr_choice: true, false or nil */
extern const lrb_kind lrb_string_kind;    /* const char *, borrowed from the stack */
extern const lrb_kind lrb_pair_kind;      /* double[2]: {u, v}, or one number for both */
extern const lrb_kind lrb_vec3_kind;      /* lr_vec3 */
extern const lrb_kind lrb_color_kind;     /* lr_vec3 */
extern const lrb_kind lrb_handle_kind;    /* the handle of an object of the class `holds` */

#endif
