#include "compiler/support/cpu_quota.h"

#include "tests/support/process.h"

#include <gtest/gtest.h>

namespace woglac::test {
namespace {

TEST(CpuQuota, IsTheLeastOfOurGroupAndThoseAboveItRoundedUp) {
    const TempFolder root;
    EXPECT_EQ(cpuQuota(root.path()), std::nullopt);
    root.write("proc/self/cgroup", "0::/pod/box\n");
    root.write("sys/fs/cgroup/pod/box/cpu.max", "max 100000\n");
    EXPECT_EQ(cpuQuota(root.path()), std::nullopt);
    root.write("sys/fs/cgroup/pod/cpu.max", "250000 100000\n");
    EXPECT_EQ(cpuQuota(root.path()), 3);
    root.write("sys/fs/cgroup/cpu.max", "5000 100000\n");
    EXPECT_EQ(cpuQuota(root.path()), 1);
}

TEST(CpuQuota, IsFoundInTheFirstVersionOfControlGroups) {
    const TempFolder root;
    root.write("proc/self/cgroup", "5:cpuset:/box\n4:cpu,cpuacct:/box\n");
    root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    EXPECT_EQ(cpuQuota(root.path()), std::nullopt);
    root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "400000\n");
    EXPECT_EQ(cpuQuota(root.path()), 4);
}

} // namespace
} // namespace woglac::test
