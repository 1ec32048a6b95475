#include "tests/support/standalone.h"

#include <fmt/format.h>

namespace woglac::test {
namespace {

void succeed(const Words& command) {
    if (const Outcome outcome = runCommand(command); outcome.status != 0)
        throw std::runtime_error(fmt::format("{} failed: {}", fmt::join(command, " "), outcome.err));
}

std::string nameOf(std::size_t world) { return world == 0 ? "world" : fmt::format("world{}", world); }

/// It takes the world's index from the environment, since all arguments are the server's.
std::string mainFor(std::size_t worlds) {
    std::string declarations, addresses;
    for (std::size_t world = 0; world < worlds; ++world) {
        declarations += fmt::format("extern \"C\" const woglac_built woglac_built_{};\n", nameOf(world));
        addresses += fmt::format("&woglac_built_{},", nameOf(world));
    }
    return fmt::format(R"(#include <cstdlib>
        #include "{}/tools/cli/woglac_server.h"
        {} const woglac_built* worlds[] = {{{}}};
        int main(int argc, char** argv) {{ return woglac_serve(worlds[std::atoi(std::getenv("WORLD"))], argc, argv); }})",
                       WOGLAC_SOURCE_DIR, declarations, addresses);
}

Words linkerFor(const std::string& system) {
    if (system == "windows-x64")
        return {"x86_64-w64-mingw32-g++-posix", "-static"};
    if (system == "linux-arm64")
        return {"aarch64-linux-gnu-g++"};
    return std::string_view(WOGLAC_SANITIZERS).empty() ? Words{"g++"} : Words{"g++", WOGLAC_SANITIZERS};
}

} // namespace

Standalone::Standalone(std::string system) : system_(std::move(system)) {}

std::filesystem::path Standalone::objectOf(std::size_t world) const { return folder_.path() / (nameOf(world) + ".o"); }

std::size_t Standalone::add(const Words& flags) {
    Words command = woglacCommand({"build", "--target", system_, "--name", nameOf(worlds_), "-o", objectOf(worlds_)});
    for (std::size_t i = 0; i + 1 < flags.size(); ++i)
        if (flags[i] == "-f" || flags[i] == "-d" || flags[i] == "--set")
            command.insert(command.end(), {flags[i], flags[i + 1]});
    succeed(command);
    return worlds_++;
}

void Standalone::link() {
    Words command = linkerFor(system_);
    if (worlds_ > 1)
        command.push_back(folder_.write("main.cpp", mainFor(worlds_)));
    for (std::size_t world = 0; world < worlds_; ++world)
        command.push_back(objectOf(world));
    const std::string archive =
        fmt::format("{}/{}/libwoglac_server.a", WOGLAC_BUILD_DIR, system_ == "linux-x64" ? "." : system_);
    command.insert(command.end(), {archive, "-pthread", "-s", "-Wl,--gc-sections", "-o", executable()});
    succeed(command);
}

Words Standalone::command(const Words& args, std::size_t world) const {
    Words command{"env", fmt::format("WORLD={}", world)};
    if (system_ == "windows-x64")
        command.emplace_back("wine");
    if (system_ == "linux-arm64")
        command.insert(command.end(), {"qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"});
    command.push_back(executable());
    command.insert(command.end(), args.begin(), args.end());
    return command;
}

} // namespace woglac::test
