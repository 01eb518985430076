#include "tools/analysis/check.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <memory>
#include <set>
#include <tuple>

#include <fmt/format.h>

#include "base/diagnostics.hpp"
#include "base/text.hpp"
#include "tools/analysis/deadlocks.hpp"
#include "tools/analysis/passes.hpp"

namespace formic::analysis {
namespace {

constexpr std::string_view blanks = " \t";

char folded(char c) {
    return c == '_' ? '-' : small_letter(c);
}

/// Passes over blanks, and then over the word if it is next.
bool skip(std::string_view& rest, std::string_view word) {
    rest.remove_prefix(std::min(rest.find_first_not_of(blanks), rest.size()));
    if (!rest.starts_with(word)) return false;
    rest.remove_prefix(word.size());
    return true;
}

// In YAML and tables, Lua, XML and C++.
std::size_t start_of_comment(std::string_view line) {
    return std::min({line.find('#'), line.find("--"), line.find("<!--"), line.find("//")});
}

/// Comments such as `# formic: allow dead-end`, which silence a finding.
class Allowances {
public:
    /// Reads the comments of a file, once.
    void read(const std::shared_ptr<const SourceFile>& file) {
        const auto [entry, is_new] = by_file_.try_emplace(file);
        if (!is_new || !file) return;
        std::string text = file->text();
        std::ranges::transform(text, text.begin(), folded);
        constexpr std::string_view mark = "formic:";
        for (std::size_t at = text.find(mark); at != std::string::npos; at = text.find(mark, at + 1)) {
            std::string_view rest = std::string_view(text).substr(at + mark.size());
            if (!skip(rest, "allow")) continue;
            const std::size_t line = text.find_last_of("\r\n", at) + 1;
            const std::string_view before = std::string_view(file->text()).substr(line, at - line);
            const std::size_t comment = start_of_comment(before);
            if (comment == std::string_view::npos) continue;
            // A spreadsheet may quote a cell.
            const bool alone = before.find_first_not_of(" \t\"") == comment;
            read_kinds({file, static_cast<std::uint32_t>(text.size() - rest.size())}, alone, entry->second);
        }
    }

    /// It reads the file if need be.
    bool allow(FindingKind kind, const Location& where) {
        read(where.file);
        const Lines& lines = by_file_[where.file];
        return !lines.empty() && lines.contains({where.diagnose({}).line, kind});
    }

    [[nodiscard]] const Diagnostics& errors() const { return errors_; }

private:
    using Lines = std::set<std::pair<std::uint32_t, FindingKind>>;

    void read_kinds(const Location& list, bool also_next_line, Lines& lines) {
        const std::string& text = list.file->text();
        const std::uint32_t line = list.diagnose({}).line;
        std::string_view rest = std::string_view(text).substr(list.offset);
        do {
            skip(rest, "");
            const Location where{list.file, static_cast<std::uint32_t>(text.size() - rest.size())};
            std::string word(
                rest.substr(0, std::min(rest.find_first_of(" \t\r\n,;:.()\"]"), rest.find("-->"))));
            rest.remove_prefix(word.size());
            std::string name = word;
            std::ranges::transform(name, name.begin(), folded);
            const auto* const known = std::ranges::find(finding_names, name);
            if (known == finding_names.end()) {
                std::string hint = did_you_mean(name, finding_names);
                if (hint.empty()) hint = fmt::format("; the kinds are {}", fmt::join(finding_names, ", "));
                if (word.empty()) return errors_.error(where, "expected a kind of finding" + hint);
                return errors_.error(where, fmt::format("no finding is called '{}'{}", word, hint));
            }
            const auto kind = static_cast<FindingKind>(known - finding_names.begin());
            lines.insert({{line, kind}, {also_next_line ? line + 1 : line, kind}});
        } while (skip(rest, ",") && rest.find_first_not_of(" \t,") < rest.find_first_of("\r\n"));
    }

    std::map<std::shared_ptr<const SourceFile>, Lines> by_file_;
    Diagnostics errors_;
};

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
    check_spawning(subject);
    check_large_numbers(subject);
    if (transparent) check_clocks(subject);
    // What is wrong inside an unreachable state does not matter yet.
    std::erase_if(subject.notes, [&](const Finding& note) {
        return note.kind != FindingKind::Unreachable && !note.states.empty() &&
               !subject.reachable[note.states[0]];
    });
}

}  // namespace

Result<std::vector<Finding>> check(std::span<const Program> programs, SolverBudget budget) {
    std::vector<const ProgramData*> all;
    Allowances allowances;
    for (const Program& program : programs) {
        all.push_back(&ProgramData::of(program));
        for (const runtime::Origin::File& file : all.back()->origin.files) allowances.read(file.source);
    }
    if (allowances.errors().failed()) return allowances.errors().to_error();

    Places places;
    std::set<Places::Key> closed;             // Those that are clear in some use, or have been reported.
    std::vector<std::vector<Finding>> notes;  // By program.
    DeadlockSearch deadlocks(all, budget);
    for (const ProgramData* program : all) {
        Subject subject(*program, all, budget);
        examine(subject, all);
        deadlocks.add(subject);
        for (const auto& [kind, where] : subject.cleared) closed.insert(places.key(kind, where));
        notes.push_back(std::move(subject.notes));
    }
    std::vector<Finding> findings;
    for (std::size_t index = 0; index < all.size(); ++index) {
        const ProgramData* const program = all[index];
        std::ranges::move(deadlocks.find_in(*program), std::back_inserter(notes[index]));
        std::ranges::stable_sort(notes[index], {}, [&](const Finding& note) {
            return std::pair(note.where.file ? places.key(note.kind, note.where) : Places::Key(),
                             note.unknown);
        });
        for (Finding& finding : notes[index]) {
            finding.behavior = program->name;
            if (!is_in_own_file(*program, finding.where))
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
