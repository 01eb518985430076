// What the scripts in cli/completion ask the command for.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include <CLI/CLI.hpp>

namespace formic::cli {

/// As the first argument, it asks for the completions of the others. It is not for users.
inline constexpr std::string_view completion_request = "__complete";

/// What the last word could become: a line for each candidate, with its help after a tab.
/// Where the shell knows better, it is the one line `:files` or `:folders`.
std::string completions(const CLI::App& app, std::span<const char* const> words);

}  // namespace formic::cli
