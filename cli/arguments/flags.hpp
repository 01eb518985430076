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

/// What the command line asks for. A subcommand sets it once it has been parsed.
using Action = std::function<Result<Exit>()>;

void add_automaton(CLI::App& parent, Action& action);

}  // namespace formic::cli
