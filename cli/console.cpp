#include "console.hpp"

#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <system_error>

#include <fmt/core.h>

namespace formic::cli {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds progress_interval{100};

std::atomic<bool> signalled = false;

struct Console {
    bool live = false;
    bool has_terminal = isatty(STDERR_FILENO) != 0;
    bool shows_progress = false;
    Clock::time_point next_progress = Clock::now() + progress_interval;
    int output_errno = 0;
};

Console& console() {
    static Console instance;
    return instance;
}

void erase_progress() {
    if (console().shows_progress) std::fputs("\r\x1B[K", stderr);
    console().shows_progress = false;
}

void flush_output() {
    if (std::fflush(stdout) != 0) console().output_errno = errno;
}

}  // namespace

void write_output(std::string_view text) {
    erase_progress();
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) console().output_errno = errno;
    if (console().live) flush_output();
}

void write_note(std::string_view text) {
    erase_progress();
    flush_output();  // Keeps the two streams in order where they share a file.
    std::fwrite(text.data(), 1, text.size(), stderr);
}

void write_error(const Error& error) {
    write_note(error.message() + '\n');
}

void show_progress(std::uint64_t done, std::uint64_t total) {
    if (total == 0 || !console().has_terminal || Clock::now() < console().next_progress) return;
    write_note(fmt::format("tick {} of {} ({}%)", done, total, 100 * done / total));
    console().shows_progress = true;
    console().next_progress = Clock::now() + progress_interval;
}

void go_live() {
    console().live = true;
    for (const int number : {SIGINT, SIGTERM}) std::signal(number, [](int) { signalled = true; });
    std::signal(SIGPIPE,
                SIG_IGN);  // Ctrl-C ends the rest of a pipeline too, and a recording must be completed.
}

bool interrupted() {
    return signalled || console().output_errno != 0;
}

Status finish_output() {
    erase_progress();
    flush_output();
    if (console().output_errno == 0) return {};
    return Error("cannot write the output: " + std::generic_category().message(console().output_errno));
}

}  // namespace formic::cli
