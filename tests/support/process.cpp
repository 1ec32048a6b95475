#include "tests/support/process.h"

#include <array>
#include <csignal>
#include <fcntl.h>
#include <fstream>
#include <spawn.h>
#include <sstream>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utility>

namespace woglac::test {
namespace {

void require(bool succeeded, const std::string& what, int error = errno) {
    if (!succeeded)
        throw std::system_error(error, std::generic_category(), what);
}

void closeOnce(int& descriptor) {
    if (descriptor >= 0)
        close(std::exchange(descriptor, -1));
}

} // namespace

TempFolder::TempFolder() {
    std::string pattern = std::filesystem::temp_directory_path() / "woglac-XXXXXX";
    require(mkdtemp(pattern.data()) != nullptr, "mkdtemp");
    path_ = pattern;
}

TempFolder::~TempFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::string TempFolder::write(const std::string& name, std::string_view contents) const {
    const std::filesystem::path file = path_ / name;
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << contents;
    return file;
}

std::string readFile(const std::filesystem::path& path) {
    const std::ifstream file(path, std::ios::binary);
    require(file.is_open(), path);
    std::ostringstream contents;
    contents << file.rdbuf();
    return contents.str();
}

Process::Process(std::vector<std::string> command, const std::filesystem::path& folder) {
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGINT, SIG_DFL); // A shell in the background has it ignored, which the child would inherit.
    std::array<int, 2> in{}, out{};
    require(pipe2(in.data(), O_CLOEXEC) == 0 && pipe2(out.data(), O_CLOEXEC) == 0, "pipe");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, in[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, out[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, (scratch_.path() / "stderr").c_str(), O_WRONLY | O_CREAT,
                                     0600);
    posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
    std::vector<char*> argv(command.size() + 1);
    for (std::size_t i = 0; i < command.size(); ++i)
        argv[i] = command[i].data();
    const int error = posix_spawnp(&id_, argv[0], &actions, nullptr, argv.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(in[0]);
    close(out[1]);
    in_ = in[1];
    out_ = out[0];
    require(error == 0, command[0], error);
}

Process::~Process() {
    closeInput();
    closeOutput();
    if (id_ != 0) {
        kill(id_, SIGKILL);
        waitpid(id_, nullptr, 0);
    }
}

void Process::write(std::string_view bytes) const {
    for (ssize_t count = 0; !bytes.empty() && (count = ::write(in_, bytes.data(), bytes.size())) > 0;)
        bytes.remove_prefix(count);
}

std::string Process::read(std::size_t count) const {
    std::string bytes;
    std::array<char, 1 << 16> block;
    for (ssize_t got = 0;
         bytes.size() < count && (got = ::read(out_, block.data(), std::min(block.size(), count - bytes.size()))) > 0;)
        bytes.append(block.data(), got);
    return bytes;
}

std::string Process::readLine() const {
    std::string line;
    for (std::string next; !(next = read(1)).empty() && next != "\n";)
        line += next;
    return line;
}

void Process::closeInput() { closeOnce(in_); }
void Process::closeOutput() { closeOnce(out_); }

Outcome Process::wait() {
    std::string out = read(std::string::npos);
    int status = 0;
    rusage usage{};
    wait4(std::exchange(id_, 0), &status, 0, &usage);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), std::move(out),
            readFile(scratch_.path() / "stderr"), usage.ru_maxrss};
}

std::vector<std::string> woglacCommand(std::vector<std::string> args) {
    args.insert(args.begin(), WOGLAC_EXECUTABLE);
    return args;
}

Outcome runCommand(std::vector<std::string> command, std::string_view input, const std::filesystem::path& folder) {
    // The server reads all its input however full its output is, so writing first cannot block for good.
    Process process(std::move(command), folder);
    process.write(input);
    process.closeInput();
    return process.wait();
}

Outcome runWoglac(std::vector<std::string> args, std::string_view input, const std::filesystem::path& folder) {
    return runCommand(woglacCommand(std::move(args)), input, folder);
}

} // namespace woglac::test
