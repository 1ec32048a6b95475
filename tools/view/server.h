#pragma once

#include "tools/view/studio.h"

namespace woglac::view {

/// Serves the page and its calls on the loopback address until the process ends. Port 0 is any that is free, and no
/// port is the usual one if that is free. Throws a `std::runtime_error` if it cannot listen.
[[noreturn]] void serve(Studio& studio, std::optional<int> port,
                        const std::function<void(const std::string& url)>& onListening);

} // namespace woglac::view
