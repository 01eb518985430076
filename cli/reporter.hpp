// Writes what a run has to say, for people or for programs.
#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "console.hpp"
#include "tools/scenario/report.hpp"

namespace formic::cli {

class Reporter : public scenario::Listener {
public:
    void ticked(std::uint64_t done, std::uint64_t total) final { show_progress(done, total); }
    /// The end of `run`.
    virtual void summarize(const scenario::Summary& summary) = 0;
    /// The end of `replay`.
    virtual void summarize(const scenario::ReplaySummary& summary) = 0;
    /// The end of one scenario under `test`.
    virtual void judge(const std::string& path, const scenario::Summary& summary) = 0;
    /// The end of `test`.
    virtual void tally(std::size_t passed, std::size_t failed) = 0;
};

std::unique_ptr<Reporter> make_text_reporter();
std::unique_ptr<Reporter> make_json_reporter();

/// Writes an unexpected fault to standard error, unless there have been too many.
void write_fault(const scenario::FaultReport& fault);

/// A line of text, or nothing if no tick ran.
std::string time_per_tick(const scenario::Summary& summary);

}  // namespace formic::cli
