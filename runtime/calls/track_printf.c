// What the printf family uses: the format, the arguments that it names, and their strings. Surplus arguments
// need have no value.
#include "printf_format.h"
#include "tracking.h"

#include <limits.h>

static size_t used_size(const struct scc_conversion *c) {
  if (c->passing != SCC_IN_WORD)
    return c->passing == SCC_AS_DOUBLE ? sizeof(double) : c->passing ? SCC_LONG_DOUBLE_BYTES : 0;
  if (scc_is_one_of(c->letter, "sSnp"))
    return sizeof(void *);
  if (scc_is_one_of(c->letter, "cC"))
    return c->letter == 'c' && c->length == sizeof(int) ? 1 : sizeof(wchar_t);
  return scc_min(c->length, sizeof(long));
}

// The arguments lie in no object, so whatever the shadow says there is about a local that is gone.
static void use_argument(const struct scc_site *site, const uintptr_t *place, size_t size) {
  if (!site->is_in_library)
    scc_use_bytes(site, place, size, SCC_IS_PASSED);
}

static void track_conversion(const struct scc_site *site, const struct scc_conversion *c,
                             const uintptr_t *const *places, size_t format_style) {
  use_argument(site, places[c->width_argument], sizeof(int));
  use_argument(site, places[c->precision_argument], sizeof(int));
  use_argument(site, places[c->argument], used_size(c));
  const void *p = (const void *)*places[c->argument];
  if (c->letter == 'n')
    scc_call_writes(p, scc_min(c->length, sizeof(long)));
  if (!scc_is_one_of(c->letter, "sS") || !p || site->is_in_library)
    return;
  const int given = (int)*places[c->precision_argument];
  size_t limit = c->precision_argument && given >= 0 ? (size_t)given : c->precision;
  size_t style = c->letter == 'S' || c->length > sizeof(int) ? SCC_WIDE : 0;
  if (style && !format_style && limit != SCC_NO_LIMIT)
    limit = scc_wide_characters_for(p, limit);
  scc_call_uses_text(site, p, limit, style);
}

static void track_format(const struct scc_site *site, size_t style, const void *text,
                         va_list arguments) {
  if (!text)
    return;
  const struct scc_format format = {text, style & SCC_WIDE, 0};
  size_t length = scc_call_uses_string(site, text, SCC_NO_LIMIT, format.style), last = 0;
  struct scc_conversions read;
  read.batches = 0;
  SCC_FOR_EACH_CONVERSION(c, &read, format)
  last = scc_max(last, scc_last_argument_of(c));
  if (!last || last > scc_min(length, scc_passed_count(style)) || scc_has_redefined_letter(format))
    return;
  const uintptr_t *places[last + 1];
  size_t count = scc_find_arguments(&read, format, arguments, places, last + 1);
  SCC_FOR_EACH_CONVERSION(c, &read, format)
  if (scc_last_argument_of(c) < count)
    track_conversion(site, c, places, format.style);
}

void __scc_libc_track_vprintf(const char *f, size_t style, const void *format, va_list arguments) {
  track_format(SCC_SITE(f), style, format, arguments);
}

void __scc_libc_track_printf(const char *f, size_t style, const void *format, void *arguments) {
  va_list list = {{.gp_offset = UINT_MAX, .fp_offset = UINT_MAX, .overflow_arg_area = arguments}};
  track_format(SCC_SITE(f), style, format, list);
}
