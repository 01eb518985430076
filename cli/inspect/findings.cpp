#include "inspect/findings.hpp"

#include <fmt/core.h>

#include "tools/analysis/check.hpp"

namespace formic::cli {
namespace {

std::vector<inspector::Notice> notices_about(const std::vector<Program>& programs) {
    using inspector::Notice;
    std::vector<Notice> notices;
    const auto findings = analysis::check(programs);
    if (!findings) {
        for (const Diagnostic& diagnostic : findings.error().diagnostics())
            notices.push_back({Notice::Kind::Check, Notice::Severity::Error, diagnostic});
        return notices;
    }
    for (const analysis::Finding& finding : *findings) {
        notices.push_back(
            {Notice::Kind::Check, finding.unknown ? Notice::Severity::Info : Notice::Severity::Warning,
             finding.where.diagnose(fmt::format("{} [{}]", finding.text, name_of(finding.kind))),
             finding.behavior});
        if (!finding.paths.empty()) notices.back().state = finding.paths.front();
    }
    return notices;
}

}  // namespace

void Findings::keep_up(World& world, inspector::Board& board) {
    std::vector<Program> programs;
    for (const Population* population : world.populations()) programs.push_back(population->program());
    const bool is_current = programs == checked_;
    if (!is_current) board.replace(inspector::Notice::Kind::Check, {});
    if (coming_.valid()) {
        if (coming_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return;
        std::vector<inspector::Notice> found = coming_.get();
        if (is_current) board.replace(inspector::Notice::Kind::Check, std::move(found));
    }
    if (!is_current) coming_ = std::async(std::launch::async, notices_about, checked_ = programs);
}

}  // namespace formic::cli
