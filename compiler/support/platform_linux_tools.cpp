#include "compiler/support/platform_tools.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

namespace woglac::platform {
namespace {

/// If opening failed, so does every call on the descriptor.
struct OpenFile {
    ~OpenFile() { close(descriptor); }

    int descriptor;
};

} // namespace

bool mayExecuteMemory() {
    void* page = mmap(nullptr, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (page == MAP_FAILED)
        throw std::bad_alloc();
    const bool may = mprotect(page, 1, PROT_READ | PROT_EXEC) == 0;
    munmap(page, 1);
    return may;
}

FileStamp stampOf(const std::string& path) {
    struct stat status{};
    if (stat(path.c_str(), &status) != 0)
        return {};
    return {static_cast<i64>(status.st_ino), status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
}

std::optional<std::string> readOwnFile(const std::string& path, u64 mostBytes) {
    const OpenFile file{open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    struct stat status{};
    if (fstat(file.descriptor, &status) != 0 || !S_ISREG(status.st_mode) || status.st_uid != geteuid() ||
        (status.st_mode & (S_IWGRP | S_IWOTH)) != 0 || static_cast<u64>(status.st_size) > mostBytes)
        return std::nullopt;
    std::string bytes(status.st_size, '\0');
    if (read(file.descriptor, bytes.data(), bytes.size()) != status.st_size)
        return std::nullopt;
    return bytes;
}

bool writeOwnFile(const std::string& path, std::string_view bytes) {
    const OpenFile file{open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR)};
    return write(file.descriptor, bytes.data(), bytes.size()) == std::ssize(bytes);
}

std::errc openInBrowser(const std::string& url) {
    // What a browser prints must not follow the URL on stdout.
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    std::string program = "xdg-open", argument = url;
    const std::array<char*, 3> arguments{program.data(), argument.data(), nullptr};
    pid_t child = 0;
    const int error = posix_spawnp(&child, program.c_str(), &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error == 0)
        std::thread([child] { waitpid(child, nullptr, 0); }).detach();
    return static_cast<std::errc>(error);
}

bool matchesGlob(const std::string& pattern, const std::string& text) {
    return fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}

} // namespace woglac::platform
