// What the subcommands share in declaring their flags.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include <CLI/CLI.hpp>

#include "commands.hpp"

namespace formic::cli {

struct NumberFlag {
    const char* name;
    const char* placeholder;
    std::uint64_t min;
    std::uint64_t max;
    const char* help;
};

CLI::Option* add_number(CLI::App& app, const NumberFlag& flag, std::optional<std::uint64_t>& target);
CLI::Option* add_text(CLI::App& app, const char* name, std::optional<std::string>& target, const char* help);

/// `--seed` and `--threads`, for a command that runs a world.
void add_world_flags(CLI::App& app, std::optional<std::uint64_t>& seed,
                     std::optional<std::uint64_t>& threads);
/// `--agents` and `--host`, for a command that takes a behaviour or a scenario.
void add_cast_flags(CLI::App& app, std::optional<std::uint64_t>& agents, std::optional<std::string>& host);

/// What the command line asks for. A subcommand sets it once it has been parsed.
using Action = std::function<Exit()>;

/// Gives the command for the flags of `app` to fill. If `app` is chosen, `action` executes it.
template <class Command>
Command& command_of(CLI::App& app, Action& action) {
    const auto command = std::make_shared<Command>();
    app.callback([command, &action] { action = [command] { return execute(*command); }; });
    return *command;
}

void add_check(CLI::App& parent, Action& action);
void add_inspect(CLI::App& parent, Action& action);
void add_automaton(CLI::App& parent, Action& action);

}  // namespace formic::cli
