// Declaring the subcommands and their flags, and completing them in a shell.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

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

/// As the first argument, it asks for the completions of the others. It is not for users.
inline constexpr std::string_view completion_request = "__complete";

/// What the last word could become: a line for each candidate, with its help after a tab.
/// Where the shell knows better, it is the one line `:files` or `:folders`.
std::string completions(const CLI::App& app, std::span<const char* const> words);

}  // namespace formic::cli
