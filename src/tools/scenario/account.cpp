#include "tools/scenario/account.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "tools/scenario/condition.hpp"
#include "tools/scenario/numbers.hpp"
#include "tools/scenario/stage.hpp"

namespace formic::scenario {
namespace {

constexpr std::size_t most_parts = 12;
/// Of the elements that decide a question, and of the others where none does.
constexpr std::size_t most_deciding = 6;
constexpr std::size_t most_others = 3;
/// Questions inside each other multiply their examples.
constexpr std::size_t longest_examples = 400;

}  // namespace

Account::Account(const Condition& condition, Stage& stage)
    : condition_(condition), stage_(stage), levels_(1) {}

void Account::guard_part_shown(const runtime::Field& part, const void* values, runtime::Rows /*rows*/) {
    const Value value = value_at(static_cast<const std::byte*>(values), part.initial.type());
    const auto& effects = runtime::ProgramData::of(condition_.program).effects;
    const auto found = std::ranges::find_if(condition_.rounds, [&](const auto& entry) {
        return effects[entry.first].event.fields.data() == &part;
    });
    if (found == condition_.rounds.end()) return add_part(part.name, value);
    if (!found->second.opens) return close_round(found->second.question, value == Value(true));
    levels_.back().element_name = part.name;
    levels_.push_back({to_text(stage_.show(value))});
}

// The value of a question comes right after its rounds.
void Account::add_part(const std::string& name, const Value& value) {
    Level& level = levels_.back();
    const auto names_agent = [&](const Condition::Input& input) {
        return input.who && input.name.value == name;
    };
    if (std::ranges::any_of(condition_.inputs, names_agent)) return;
    std::string part = fmt::format("{} is {}", name, to_text(stage_.show(value)));
    const Examples deciding = std::exchange(level.deciding, {});
    const Examples others = std::exchange(level.others, {});
    const Examples& examples = deciding.count > 0 ? deciding : others;
    if (examples.count > 0) {
        part += fmt::format(", {} {} = {}", deciding.count > 0 ? "for" : "with", level.element_name,
                            fmt::join(examples.texts, ", "));
    }
    if (examples.count > examples.texts.size())
        part += fmt::format(" and {} more", examples.count - examples.texts.size());
    level.has_only_bools = level.has_only_bools && value.type() == Type::Bool && examples.count == 0;
    if (level.parts.size() < most_parts && std::ranges::count(level.parts, part) == 0)
        level.parts.push_back(std::move(part));
}

void Account::close_round(const std::string& question, bool met) {
    const Level round = std::move(levels_.back());
    levels_.pop_back();
    if (question == "all" && met) return;
    const bool decides = question == "all" || met;
    Examples& examples = decides ? levels_.back().deciding : levels_.back().others;
    ++examples.count;
    std::size_t length = 0;
    for (const std::string& text : examples.texts) length += text.size();
    if (examples.texts.size() == (decides ? most_deciding : most_others) || length > longest_examples) return;
    const bool goes_without_saying = round.has_only_bools && round.parts.size() <= 1;
    examples.texts.push_back(goes_without_saying
                                 ? round.element
                                 : fmt::format("{} ({})", round.element, fmt::join(round.parts, "; ")));
}

std::string Account::text() const {
    return fmt::format("{}", fmt::join(levels_.front().parts, "; "));
}

}  // namespace formic::scenario
