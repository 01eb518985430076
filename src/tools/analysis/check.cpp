#include "tools/analysis/check.hpp"

#include <algorithm>
#include <filesystem>
#include <set>
#include <tuple>

#include <fmt/core.h>

#include "tools/analysis/allowances.hpp"
#include "tools/analysis/passes.hpp"

namespace formic::analysis {
namespace {

/// A file may have been read more than once, and by different paths.
class Places {
public:
    using Key = std::tuple<std::string_view, std::uint32_t, std::uint32_t, FindingKind>;

    Key key(FindingKind kind, const Location& where) {
        if (!where.file) return {"", ++nowhere_, 0, kind};
        const auto [entry, is_new] = names_.try_emplace(where.file);
        if (is_new) {
            // A builder's sources are excerpts of one file, each from its own line.
            entry->second = {std::filesystem::path(where.file->name()).lexically_normal().string(),
                             where.file->diagnose(0, {}).line};
        }
        return {entry->second.first, entry->second.second, where.offset, kind};
    }

private:
    std::map<std::shared_ptr<const SourceFile>, std::pair<std::string, std::uint32_t>> names_;
    std::uint32_t nowhere_ = 0;
};

void examine(Subject& subject, std::span<const ProgramData* const> all) {
    const bool transparent = is_transparent(subject.program);
    check_conditions(subject);
    check_handlers(subject);
    if (transparent) check_paths(subject);
    check_cycles(subject);
    if (transparent) check_usage(subject, all);
    if (transparent) check_mergeable(subject);
    check_fuzzy_rules(subject);
    // What is wrong inside an unreachable state does not matter yet.
    std::erase_if(subject.notes, [&](const Finding& note) {
        return note.kind != FindingKind::Unreachable && !note.states.empty() &&
               !subject.reachable[note.states[0]];
    });
}

}  // namespace

Result<std::vector<Finding>> check(std::span<const Program> programs, Budget budget) {
    std::vector<const ProgramData*> all;
    Allowances allowances;
    for (const Program& program : programs) {
        all.push_back(&ProgramData::of(program));
        for (const runtime::Origin::File& file : all.back()->origin.files) allowances.read(file.source);
    }
    if (allowances.errors().failed()) return allowances.errors().to_error();

    Places places;
    std::set<Places::Key> closed;  // Those that are clear in some use, or have been reported.
    std::vector<Finding> findings;
    for (const ProgramData* program : all) {
        Subject subject(*program, budget);
        examine(subject, all);
        for (const auto& [kind, where] : subject.cleared) closed.insert(places.key(kind, where));
        std::ranges::stable_sort(subject.notes, {}, [&](const Finding& note) {
            return std::pair(note.where.file ? places.key(note.kind, note.where) : Places::Key(),
                             note.unknown);
        });
        for (Finding& finding : subject.notes) {
            finding.behavior = program->name;
            if (!subject.is_in_own_file(finding.where))
                finding.text = fmt::format("in '{}', {}", program->name, finding.text);
            for (const StateIndex state : finding.states) finding.paths.push_back(program->path(state));
            findings.push_back(std::move(finding));
        }
    }
    std::vector<Finding> standing;
    for (Finding& finding : findings) {
        if (closed.insert(places.key(finding.kind, finding.where)).second &&
            !allowances.allow(finding.kind, finding.where))
            standing.push_back(std::move(finding));
    }
    return standing;
}

}  // namespace formic::analysis
