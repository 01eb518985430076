#include "base/diagnostics.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <tuple>

#include <fmt/core.h>

#include "base/unicode.hpp"

namespace formic {
namespace {

constexpr std::size_t longest_compared_name = 256;

// Insertions, deletions, replacements and swaps of neighbours. Any distance from `enough` on is as good as
// another.
std::size_t edit_distance(std::u32string_view a, std::u32string_view b, std::size_t enough) {
    for (; !a.empty() && b.starts_with(a.front()); a.remove_prefix(1)) b.remove_prefix(1);
    for (; !a.empty() && b.ends_with(a.back()); a.remove_suffix(1)) b.remove_suffix(1);
    std::array<std::array<std::size_t, longest_compared_name + 1>, 3> rows;
    std::size_t* older = rows[0].data();
    std::size_t* previous = rows[1].data();
    std::size_t* current = rows[2].data();
    std::iota(previous, previous + b.size() + 1, 0);
    for (std::size_t i = 1; i <= a.size(); ++i) {
        current[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            const std::size_t replace = previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
            current[j] = std::min({previous[j] + 1, current[j - 1] + 1, replace});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                current[j] = std::min(current[j], older[j - 2] + 1);
            }
        }
        if (*std::min_element(current, current + b.size() + 1) >= enough) return enough;
        std::swap(older, previous);
        std::swap(previous, current);
    }
    return previous[b.size()];
}

}  // namespace

void Diagnostics::error(const Location& where, std::string message) {
    ++count_;
    if (!full()) keep(where.diagnose(std::move(message)));
}

void Diagnostics::add(const Error& error) {
    for (const Diagnostic& diagnostic : error.diagnostics()) {
        ++count_;
        if (!full()) keep(diagnostic);
    }
}

void Diagnostics::keep(Diagnostic diagnostic) {
    const auto key = [](const Diagnostic& d) { return std::tie(d.line, d.column, d.file, d.text); };
    const auto same = [&](const Diagnostic& other) { return key(other) == key(diagnostic); };
    if (std::none_of(kept_.begin(), kept_.end(), same)) kept_.push_back(std::move(diagnostic));
}

Error Diagnostics::to_error() const {
    std::vector<Diagnostic> sorted = kept_;
    std::stable_sort(sorted.begin(), sorted.end(), [](const Diagnostic& a, const Diagnostic& b) {
        return std::tie(a.file, a.line, a.column) < std::tie(b.file, b.line, b.column);
    });
    if (full() && count_ > limit)
        sorted.push_back({fmt::format("only the first {} errors are shown", limit)});
    return Error(std::move(sorted));
}

Error error_at(const Location& where, std::string message) {
    return Error(std::vector{where.diagnose(std::move(message))});
}

NearestName::NearestName(std::string_view wrong)
    : wrong_(lower_case(wrong.substr(0, longest_compared_name))),
      best_distance_(std::max<std::size_t>(1, (wrong_.size() + 1) / 3) + 1) {}

void NearestName::consider(std::string_view candidate) {
    const std::u32string other = lower_case(candidate.substr(0, longest_compared_name));
    const auto [shorter, longer] = std::minmax({other.size(), wrong_.size()});
    if (longer - shorter >= best_distance_) return;
    const std::size_t distance = edit_distance(wrong_, other, best_distance_);
    if (distance < best_distance_ && distance < longer) {
        best_distance_ = distance;
        best_ = candidate;
    }
}

std::string NearestName::hint() const {
    return best_.empty() ? std::string() : fmt::format("; did you mean '{}'?", best_);
}

}  // namespace formic
