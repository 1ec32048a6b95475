#include "compiler/support/cpu_quota.h"

#include "compiler/support/text.h"

#include <algorithm>
#include <climits>
#include <fstream>

namespace woglac {
namespace {

namespace fs = std::filesystem;

constexpr unsigned kNoLimit = UINT_MAX;

/// Without a limit, version 2 has a word for the quota, and version 1 has -1.
unsigned quotaOf(const fs::path& group) {
    std::int64_t quota = 0, period = 0;
    if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
        std::ifstream(group / "cpu.cfs_quota_us") >> quota;
        std::ifstream(group / "cpu.cfs_period_us") >> period;
    }
    return quota > 0 && period > 0 ? static_cast<unsigned>((quota + period - 1) / period) : kNoLimit;
}

} // namespace

std::optional<unsigned> cpuQuota(const fs::path& root) {
    unsigned least = kNoLimit;
    std::ifstream groups(root / "proc/self/cgroup");
    for (std::string line; std::getline(groups, line);) {
        const std::vector<std::string_view> fields = splitAt(':', line);
        if (fields.size() < 3 || (!fields[1].empty() && std::ranges::count(splitAtCommas(fields[1]), "cpu") == 0))
            continue;
        // Any group above ours may have the limit, and in a container ours is often mounted as the top one.
        fs::path group = root / "sys/fs/cgroup" / fields[1];
        least = std::min(least, quotaOf(group));
        for (const fs::path& name : fs::path(fields[2]).relative_path())
            least = std::min(least, quotaOf(group /= name));
    }
    return least == kNoLimit ? std::nullopt : std::optional(least);
}

} // namespace woglac
