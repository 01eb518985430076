#include <algorithm>
#include <array>

#include <fmt/core.h>

#include <formic/saving.hpp>

#include "base/wording.hpp"

namespace formic {
namespace {

std::string line_for(const Change& change) {
    constexpr std::array parts{"the variable",  "the state", "a timer of", "the tree of",  "the stack of",
                               "the squads of", "the event", "the task",   "the fault in", "the behaviour"};
    std::string line =
        fmt::format("  {} {} '{}'", spelling_of(change.fate), parts[static_cast<std::size_t>(change.part)],
                    change.name.empty() ? change.behavior : change.name);
    if (!change.detail.empty()) line += fmt::format(" ({})", change.detail);
    if (change.agents > 0) line += ", for " + counted(change.agents, "agent");
    return line;
}

}  // namespace

std::string Migration::message() const {
    std::string text;
    for (auto first = changes.begin(); first != changes.end();) {
        const auto end = std::find_if(first, changes.end(),
                                      [&](const Change& c) { return c.behavior != first->behavior; });
        const auto kept = [&](Change::Part part) {
            return static_cast<std::size_t>(std::count_if(
                first, end, [&](const Change& c) { return c.part == part && c.fate == Change::Fate::Kept; }));
        };
        text += fmt::format("{}{}: kept {} and {}", text.empty() ? "" : "\n", first->behavior,
                            counted(kept(Change::Part::Variable), "variable"),
                            counted(kept(Change::Part::State), "state"));
        for (; first != end; ++first) {
            if (first->fate != Change::Fate::Kept || !first->detail.empty()) text += '\n' + line_for(*first);
        }
    }
    return text;
}

}  // namespace formic
