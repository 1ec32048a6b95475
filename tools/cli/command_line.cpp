#include "tools/cli/command_line.h"

#include "compiler/support/platform.h"
#include "tools/cli/console.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <cstdio>
#include <cstdlib>

namespace woglac::cli {
namespace {

/// CLI11 takes the next word as the value of `--flag=`, and `[a,b]` as a list. So the first becomes two words, and the
/// second ends in a zero, which no real word has, until it is taken.
std::vector<std::string> wordsAsTyped(const std::vector<std::string>& arguments) {
    std::vector<std::string> words;
    bool areFlagsOver = false;
    for (const std::string_view word : arguments) {
        areFlagsOver |= word == "--";
        if (!areFlagsOver && word.starts_with("--") && word.find('=') == word.size() - 1)
            words.insert(words.end(), {std::string(word.substr(0, word.size() - 1)), ""});
        else
            words.emplace_back(word).append(word.starts_with('[') && word.ends_with(']') ? 1 : 0, '\0');
    }
    // CLI11 wants them last to first.
    std::ranges::reverse(words);
    return words;
}

CLI::Option* addValues(CLI::App& app, std::string names, std::string description, Command::Take take) {
    const auto takeAll = [take = std::move(take)](const CLI::results_t& values) {
        for (const std::string& value : values)
            take(value.substr(0, value.find('\0')));
        return true;
    };
    return app.add_option(std::move(names), CLI::callback_t(takeAll), std::move(description))
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

int parseAndAct(const Executable& executable, const std::vector<std::string>& arguments) {
    CLI::App app(executable.description, executable.name);
    app.set_version_flag("--version", "woglac " WOGLAC_VERSION);
    app.get_formatter()->column_width(36);
    Command::Action chosen;
    Command root(app, chosen);
    executable.declare(root);

    const auto refuse = [&](const std::exception& error) {
        printError(fmt::format("{} (see {} --help)", error.what(), executable.name));
        return 1;
    };
    try {
        if (arguments.empty() && executable.needsArguments)
            return printResult(app.help());
        app.parse(wordsAsTyped(arguments));
        // Nothing would read them, and a seed that is silently dropped gives the wrong world.
        for (const CLI::Option* option : app.get_options())
            if (option->count() > 0 && !app.get_subcommands().empty())
                throw UsageError(
                    fmt::format("{} must come after '{}'", option->get_name(), app.get_subcommands()[0]->get_name()));
        return chosen();
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        return refuse(error);
    } catch (const UsageError& error) {
        return refuse(error);
    }
}

} // namespace

Command Command::subcommand(std::string name, std::string description) {
    return {*app_.add_subcommand(std::move(name), std::move(description))->require_subcommand(1), chosen_};
}

void Command::action(Action action) {
    // A subcommand's callback runs before its parent's, so the innermost action wins.
    app_.require_subcommand(0, 1)->callback(
        [&chosen = chosen_, action = std::move(action)] { chosen = chosen ? chosen : action; });
}

void Command::flag(std::string names, std::string description, bool& isSet) {
    app_.add_flag_callback(std::move(names), [&isSet] { isSet = true; }, std::move(description))->group(heading_);
}

void Command::option(std::string names, std::string valueName, std::string description, Take take, bool isRequired) {
    addValues(app_, std::move(names), std::move(description), std::move(take))
        ->type_name(std::move(valueName))
        ->required(isRequired)
        ->group(heading_);
}

void Command::argument(std::string name, std::string description, Take take, Count count) {
    CLI::Option* option = addValues(app_, std::move(name), std::move(description), std::move(take));
    option->required(count == Count::One || count == Count::OneOrMore);
    if (count == Count::Any || count == Count::OneOrMore)
        option->expected(-1)->allow_extra_args();
}

void run(const Executable& executable, int argc, char** argv) {
    platform::prepareStandardStreams();
    int status = 1;
    try {
        status = parseAndAct(executable, platform::argumentsOf(argc, argv));
    } catch (const std::bad_alloc&) {
        printError("out of memory");
    } catch (const std::exception& error) {
        printError(error.what());
    }
    std::fflush(nullptr);
    // The server leaves its compiler's thread running, which must not see LLVM's globals destroyed.
    std::_Exit(status);
}

} // namespace woglac::cli
