// The store on the real file system.

#include "tests/region/support.h"

#include <fcntl.h>
#include <fstream>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

namespace woglac::region {
namespace {

namespace fs = std::filesystem;
using enum ErrorCode;
using testing::ExitedWithCode;
using testing::HasSubstr;

constexpr uid_t kNobody = 65534;

void makeStore(const std::string& path) {
    const Store store = Provider::open(path);
    useProgram(*store, 1);
    storeBlocks(*store, {}, cycle({2, 3}));
    store->close();
}

std::pair<uid_t, mode_t> ownerAndMode(const std::string& path) {
    struct stat status{};
    EXPECT_EQ(stat(path.c_str(), &status), 0) << path;
    return {status.st_uid, status.st_mode & ACCESSPERMS};
}

TEST(RealStore, LocksItsDirectory) {
    const TemporaryDirectory directory;
    const std::string path = directory / "a/b/";
    const Store writer = Provider::open(path);
    EXPECT_EQ(codeOf([&] { Provider::open(path); }), Locked);
    EXPECT_EQ(codeOf([&] { Provider::open(path, {.readOnly = true}); }), Locked);
    useProgram(*writer, 1);
    for (const u16 id : {2, 3}) {
        storeBlocks(*writer, {}, cycle({id, 7}));
        writer->save();
    }
    writer->close();

    const Store reader = Provider::open(path, {.readOnly = true});
    EXPECT_EQ(loadValues(*Provider::open(path, {.readOnly = true}), {}), cycle({3, 7}));
    EXPECT_EQ(codeOf([&] { Provider::open(path); }), Locked);
    EXPECT_THAT(messageOf([&] { Provider::open(path + "manifest"); }), HasSubstr("Not a directory"));
}

/// NFS shows other hosts the lock on the file alone, and release 1.0 takes the one on the directory alone.
TEST(RealStore, HonoursAndHoldsEitherLock) {
    const TemporaryDirectory directory;
    makeStore(directory / "s");
    for (const char* name : {"s", "s/store.lock"}) {
        const int other = open((directory / name).c_str(), O_RDONLY | O_CLOEXEC);
        Store store = Provider::open(directory / "s");
        EXPECT_NE(flock(other, LOCK_SH | LOCK_NB), 0) << name;
        store.reset();
        EXPECT_EQ(flock(other, LOCK_EX | LOCK_NB), 0) << name;
        EXPECT_EQ(codeOf([&] { Provider::open(directory / "s"); }), Locked) << name;
        EXPECT_EQ(codeOf([&] { Provider::open(directory / "s", {.readOnly = true}); }), Locked) << name;
        close(other);
    }
}

TEST(RealStore, IsUnlockedAtCloseWhileAChildLives) {
    const TemporaryDirectory directory;
    const Store store = Provider::open(directory / "s");
    const pid_t child = fork();
    if (child == 0)
        _exit(pause());
    store->close();
    EXPECT_NO_THROW(Provider::open(directory / "s"));
    kill(child, SIGKILL);
    waitpid(child, nullptr, 0);
}

TEST(RealStore, CanBeMadeBelowADirectoryThatCannotBeListed) {
    const TemporaryDirectory directory;
    fs::create_directories(directory / "homes/mine");
    chmod((directory / "homes/mine").c_str(), 0777);
    chmod((directory / "").c_str(), 0711);
    chmod((directory / "homes").c_str(), 0111);
    const auto asAnyUser = [&] {
        if (geteuid() == 0 && setuid(kNobody) != 0)
            _exit(2);
        makeStore(directory / "homes/mine/world");
        _exit(0);
    };
    EXPECT_EXIT(asAnyUser(), ExitedWithCode(0), "");
    chmod((directory / "homes").c_str(), 0755);
}

TEST(RealStore, PassesOverADirectoryThatCannotBeSynced) {
    const int directory = open("/proc", O_RDONLY | O_CLOEXEC);
    ASSERT_TRUE(fsync(directory) != 0 && errno == EINVAL);
    close(directory);
    EXPECT_NO_THROW(hostFileSystem().syncDirectory("/proc", SyncReason::Directories));
}

TEST(RealStore, CompactingKeepsOwnersAndModes) {
    const TemporaryDirectory directory;
    makeStore(directory / "s");
    const std::string region = directory / "s/overworld/resultBlock.Block/r.0.0.0.synr";
    const uid_t owner = geteuid() == 0 ? kNobody : geteuid();
    ASSERT_EQ(chown(region.c_str(), owner, -1), 0);
    chmod(region.c_str(), 0640);
    Provider::open(directory / "s")->compact();
    EXPECT_THAT(ownerAndMode(region), testing::Pair(owner, 0640));
}

TEST(RealStore, WorksWithFewDescriptors) {
    const TemporaryDirectory directory;
    const auto fillAndRead = [&] {
        const rlimit few{256, 256};
        setrlimit(RLIMIT_NOFILE, &few);
        const Store store = Provider::open(directory / "s");
        useProgram(*store, 1);
        for (const u16 block : {2, 3})
            for (int region = 0; region < 600; ++region)
                storeBlocks(*store, {16 * region, 0, 0}, {block});
        store->save();
        const VerifyReport report = verifyStore(*store);
        _exit(report.chunks == 600 && report.damage.empty() ? 0 : 1);
    };
    EXPECT_EXIT(fillAndRead(), ExitedWithCode(0), "");
}

TEST(UsersFile, IsReplacedBehindItsLinkAndBesideItsNeighbours) {
    const TemporaryDirectory directory;
    std::ofstream(directory / "real") << "old";
    std::ofstream(directory / "real.tmp") << "notes";
    chmod((directory / "real").c_str(), 0600);
    fs::create_symlink("real", directory / "link");
    replaceUsersFile(hostFileSystem(), directory / "link", [](File& file) { file.write(0, Bytes{1, 2}); });

    EXPECT_TRUE(fs::is_symlink(directory / "link"));
    EXPECT_EQ(readFile(hostFileSystem(), directory / "real"), (Bytes{1, 2}));
    EXPECT_EQ(ownerAndMode(directory / "real").second, 0600);
    EXPECT_EQ(fs::file_size(directory / "real.tmp"), 5);
    EXPECT_EQ(std::distance(fs::directory_iterator(directory / ""), {}), 3);
}

} // namespace
} // namespace woglac::region
