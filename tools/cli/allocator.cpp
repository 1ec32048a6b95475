#include <mimalloc.h>

namespace {

/// Filling the caches a small page at a time spends as long in page faults as in generating some worlds.
[[gnu::constructor]] void useHugePages() { mi_option_enable(mi_option_large_os_pages); }

} // namespace
