// Results go to standard output; errors, notes and progress to standard error.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <formic/result.hpp>

namespace formic::cli {

void write_output(std::string_view text);
void write_note(std::string_view text);
void write_error(const Error& error);

/// An error about a whole file.
Error error_in(const std::string& path, std::string message);

/// Shown on a terminal only, until the next write.
void show_progress(std::uint64_t done, std::uint64_t total);

/// Fails if any output was lost.
Status finish_output();

}  // namespace formic::cli
