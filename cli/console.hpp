// Results go to standard output; errors, notes and progress to standard error.
#pragma once

#include <cstdint>
#include <string_view>

#include <formic/result.hpp>

namespace formic::cli {

void write_output(std::string_view text);
void write_note(std::string_view text);
void write_error(const Error& error);

/// Shown on a terminal only, until the next write.
void show_progress(std::uint64_t done, std::uint64_t total);

/// For a run in real time: each line goes out at once, and Ctrl-C only sets `interrupted`.
void go_live();
/// Also true once output has been lost, since nobody is watching then.
bool interrupted();

/// Fails if any output was lost.
Status finish_output();

}  // namespace formic::cli
