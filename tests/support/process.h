#pragma once

#include <filesystem>
#include <string>
#include <sys/types.h>
#include <vector>

namespace woglac::test {

/// A new folder that goes when the test ends.
class TempFolder {
public:
    TempFolder();
    ~TempFolder();
    TempFolder(const TempFolder&) = delete;
    TempFolder& operator=(const TempFolder&) = delete;

    const std::filesystem::path& path() const { return path_; }
    /// Writes a file, with any folders that it needs, and gives its whole path.
    std::string write(const std::string& name, std::string_view contents) const;

private:
    std::filesystem::path path_;
};

std::string readFile(const std::filesystem::path& path);

struct Outcome {
    int status = 0; ///< The exit status, or minus the signal.
    std::string out, err;
    long peakKib = 0;
};

/// A running program with pipes for stdin and stdout. It is killed if the test does not finish it.
class Process {
public:
    /// The program is looked up in `PATH`.
    explicit Process(std::vector<std::string> command, const std::filesystem::path& folder = ".");
    ~Process();
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;

    pid_t id() const { return id_; }
    void write(std::string_view bytes) const;
    /// Gives fewer bytes only at the end of the output.
    std::string read(std::size_t count) const;
    std::string readLine() const;
    int outputDescriptor() const { return out_; }
    void closeInput();
    void closeOutput();

    /// Reads the rest of the output and waits for the exit, leaving the input as it is.
    Outcome wait();

private:
    TempFolder scratch_;
    pid_t id_ = 0;
    int in_ = -1, out_ = -1;
};

/// Runs any program to its end.
Outcome runCommand(std::vector<std::string> command, std::string_view input = "",
                   const std::filesystem::path& folder = ".");

/// The path of the executable under test, followed by `args`.
std::vector<std::string> woglacCommand(std::vector<std::string> args);

/// Runs the executable under test to its end.
Outcome runWoglac(std::vector<std::string> args, std::string_view input = "",
                  const std::filesystem::path& folder = ".");

} // namespace woglac::test
