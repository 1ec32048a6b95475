#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>

namespace CLI {
class App;
} // namespace CLI

/// The part of CLI11 that the commands use. It takes half a minute to compile, so only one file includes it.
namespace woglac::cli {

/// A mistake on the command line. Whatever takes a value, and any action, may throw it.
struct UsageError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

template <class T>
struct Named {
    std::string_view name;
    T value;
};

/// The executable or one of its subcommands, while its flags are being declared.
class Command {
public:
    /// Gets each value, in the order given.
    using Take = std::function<void(const std::string&)>;
    /// Runs once all flags are read, and gives the exit status.
    using Action = std::function<int()>;
    enum class Count { Optional, One, Any, OneOrMore };

    Command(CLI::App& app, Action& chosen) : app_(app), chosen_(chosen) {}

    Command subcommand(std::string name, std::string description);
    /// Without one, the command needs a subcommand.
    void action(Action action);

    /// The heading in the help for the flags that follow.
    void heading(std::string title) { heading_ = std::move(title); }
    void flag(std::string names, std::string description, bool& isSet);
    /// A flag with one value, which may be given again.
    void option(std::string names, std::string valueName, std::string description, Take take, bool isRequired = false);
    void argument(std::string name, std::string description, Take take, Count count = Count::One);

    /// A flag whose value is the `name` of one of `choices`.
    template <class Choices, class TakeChoice>
    void choice(const std::string& flagName, std::string description, const Choices& choices, const TakeChoice& take) {
        std::string names;
        for (const auto& one : choices)
            names += fmt::format("{}{}", names.empty() ? "" : "|", one.name);
        option(flagName, names, std::move(description), [=](const std::string& text) {
            const auto found = std::ranges::find(choices, text, [](const auto& one) { return one.name; });
            if (found == std::end(choices))
                throw UsageError(fmt::format("{}: {:?} is not one of {}", flagName, text, names));
            take(*found);
        });
    }

private:
    CLI::App& app_;
    Action& chosen_;
    std::string heading_ = "Options";
};

struct Executable {
    std::string name, description;
    std::function<void(Command&)> declare;
    bool needsArguments = true; ///< Without any, it then prints its help.
};

/// All of `main`: reads the command line by the flags that are declared, runs the action that it asks for, and exits.
[[noreturn]] void run(const Executable& executable, int argc, char** argv);

} // namespace woglac::cli
