// The code that has to do with squads and with sensing.
#include <utility>

#include <fmt/format.h>

#include "property/code_writer.hpp"
#include "property/vocabulary.hpp"

namespace formic::property {

char CodeWriter::sort_of(std::size_t kind) const {
    return kind == traits_.which ? 'k' : 'o';
}

const Traits& CodeWriter::traits_of(std::size_t kind) const {
    return kind == traits_.which ? traits_ : other_;
}

std::optional<std::string> CodeWriter::survey(char sort, std::size_t depth) {
    if (asks_members_) return sort == sort_of(*traits_.members) ? std::optional("member") : std::nullopt;
    const std::size_t below = depth == 0 ? 0 : depth - 1;
    if (traits_.senses && dice_.chance(0.4)) {
        const std::size_t kind = dice_.below(2);
        if (sort != 'i' && sort != sort_of(kind)) return std::nullopt;
        const std::string radius =
            dice_.chance(0.5) ? expression('n', below) : dice_.one_of({"1", "2.5", "9"});
        return fmt::format("{}({}, {})", sort == 'i' ? "count_near" : "nearest", behavior_names[kind],
                           radius);
    }
    if (traits_.leader && dice_.chance(0.3)) {
        if (sort == 'i' && dice_.chance(0.6)) return "slot";
        if (sort == sort_of(*traits_.leader)) return "leader";
        if (sort == 'k' || sort == 'o') return std::nullopt;
        return "leader." + variable("piv", sort);
    }
    if (!traits_.members || in_argument_) return std::nullopt;
    const grammar::Patterns patterns = grammar::aggregates(sort == sort_of(*traits_.members) ? 'm' : sort);
    if (patterns.empty()) return std::nullopt;
    asks_members_ = true;
    const std::string text = expand(patterns, below, sort);
    asks_members_ = false;
    return text;
}

std::optional<std::string> CodeWriter::squad_statement() {
    if (dice_.chance(0.5)) {
        const char sort = dice_.pick(std::string_view("ffiiibuwko"));
        const std::optional<std::string> value = survey(sort, depth_);
        return value ? std::optional(variable("v", sort) + " = " + *value) : std::nullopt;
    }
    const bool leads = dice_.chance(0.5);
    const std::optional<std::size_t> kind = leads ? traits_.members : traits_.leader;
    if (!kind) return std::nullopt;
    if (!traits_of(*kind).events.empty() && dice_.chance(0.4)) {
        std::string text = "send " + event_with_fields(traits_of(*kind));
        text += leads ? " to members" : " to leader";
        if (dice_.chance(0.3)) text += " after " + duration();
        return fmt::format("if fuel > 0 {{ fuel -= 2; {} }}", text);
    }
    // A handle of any kind mostly faults, so it is left to the lucky.
    const bool reckless = dice_.chance(0.15);
    const std::string other = variable("iv", reckless ? 'a' : sort_of(*kind));
    std::string text = leads ? "leave " + other : "leave";
    if (dice_.chance(0.7))
        text = "join " + other + (leads ? dice_.one_of({" to self", " to self", " to ik0"}) : "");
    return fmt::format("if {} {{ {} }}", reckless ? "lucky" : "if0 > 2 and self != " + other, text);
}

}  // namespace formic::property
