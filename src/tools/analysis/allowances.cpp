#include "tools/analysis/allowances.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.hpp"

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

}  // namespace

void Allowances::read(const std::shared_ptr<const SourceFile>& file) {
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
        const bool alone = before.find_first_not_of(" \t\"") == comment;  // A spreadsheet may quote a cell.
        read_kinds({file, static_cast<std::uint32_t>(text.size() - rest.size())}, alone, entry->second);
    }
}

void Allowances::read_kinds(const Location& list, bool also_next_line, Lines& lines) {
    const std::string& text = list.file->text();
    const std::uint32_t line = list.diagnose({}).line;
    std::string_view rest = std::string_view(text).substr(list.offset);
    do {
        skip(rest, "");
        const Location where{list.file, static_cast<std::uint32_t>(text.size() - rest.size())};
        std::string word(rest.substr(0, std::min(rest.find_first_of(" \t\r\n,;:.()\"]"), rest.find("-->"))));
        rest.remove_prefix(word.size());
        std::string name = word;
        std::ranges::transform(name, name.begin(), folded);
        const auto* const known = std::ranges::find(finding_names, name);
        if (known == finding_names.end()) {
            const std::string hint = did_you_mean(name, finding_names);
            return errors_.error(
                where,
                fmt::format(
                    "{}{}",
                    word.empty() ? "expected a kind of finding" : "no finding is called '" + word + "'",
                    hint.empty() ? fmt::format("; the kinds are {}", fmt::join(finding_names, ", ")) : hint));
        }
        const auto kind = static_cast<FindingKind>(known - finding_names.begin());
        lines.insert({{line, kind}, {also_next_line ? line + 1 : line, kind}});
    } while (skip(rest, ",") && rest.find_first_not_of(" \t,") < rest.find_first_of("\r\n"));
}

bool Allowances::allow(FindingKind kind, const Location& where) {
    read(where.file);
    const Lines& lines = by_file_[where.file];
    return !lines.empty() && lines.contains({where.diagnose({}).line, kind});
}

}  // namespace formic::analysis
