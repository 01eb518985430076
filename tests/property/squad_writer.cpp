// The code that has to do with squads and with sensing.
#include <utility>

#include <fmt/format.h>

#include "property/code_writer.hpp"
#include "property/vocabulary.hpp"

namespace formic::property {

char CodeWriter::sort_of(std::size_t kind) const {
    if (kind == base_kind) return 'c';
    return kind == traits_.which ? 'k' : 'o';
}

const std::vector<EventKind>& CodeWriter::events_of(std::size_t kind) const {
    if (kind == base_kind) return base_events();
    return kind == traits_.which ? traits_.events : other_.events;
}

// The code of a base runs in both behaviours, so it cannot tell which of them is its own.
std::size_t CodeWriter::any_kind() {
    if (traits_.shape.archetypes && (traits_.is_base || dice_.chance(0.5))) return base_kind;
    return dice_.below(2);
}

std::string CodeWriter::radius(std::size_t depth) {
    return dice_.chance(0.5) ? expression('n', depth) : dice_.one_of({"1", "2.5", "9"});
}

std::optional<std::string> CodeWriter::survey(char sort, std::size_t depth) {
    if (asks_members_) return sort == sort_of(*traits_.members) ? std::optional("member") : std::nullopt;
    const std::size_t below = depth == 0 ? 0 : depth - 1;
    if (traits_.senses && dice_.chance(0.4)) {
        const std::size_t kind = any_kind();
        if (sort != 'i' && sort != sort_of(kind)) return std::nullopt;
        return fmt::format("{}({}, {})", sort == 'i' ? "count_near" : "nearest", kind_names[kind],
                           radius(below));
    }
    if (traits_.leader && dice_.chance(0.3)) {
        if (sort == 'i' && dice_.chance(0.6)) return "slot";
        if (sort == sort_of(*traits_.leader)) return "leader";
        if (sort == 'k' || sort == 'o') return std::nullopt;
        return "leader." + variable("piv", sort);
    }
    if (!traits_.members || in_argument_) return std::nullopt;
    const grammar::Patterns patterns = grammar::aggregates(sort == sort_of(*traits_.members) ? 'M' : sort);
    if (patterns.empty()) return std::nullopt;
    asks_members_ = true;
    const std::string text = expand(patterns, below, sort);
    asks_members_ = false;
    return text;
}

std::optional<std::string> CodeWriter::squad_statement() {
    if (dice_.chance(0.5)) {
        const char sort =
            dice_.pick(std::string_view(traits_.shape.archetypes ? "ffiiibuwkocc" : "ffiiibuwko"));
        const std::optional<std::string> value = survey(sort, depth_);
        return value ? std::optional(variable("v", sort) + " = " + *value) : std::nullopt;
    }
    const bool leads = dice_.chance(0.5);
    const std::optional<std::size_t> kind = leads ? traits_.members : traits_.leader;
    if (!kind) return std::nullopt;
    if (!events_of(*kind).empty() && dice_.chance(0.4)) {
        std::string text = "send " + event_with_fields(events_of(*kind));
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
