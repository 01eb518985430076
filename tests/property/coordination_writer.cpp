// The code that has to do with resources, ids and curves.
#include <algorithm>

#include <fmt/format.h>

#include "property/code_writer.hpp"
#include "property/vocabulary.hpp"

namespace formic::property {

std::string CodeWriter::new_id() {
    return fmt::format("k{}", ++id_count_);
}

std::string CodeWriter::declare_id(bool has_cooldown) {
    std::string id = new_id();
    if (subtrees_ > 0) {
        subtree_ids.push_back({id, has_cooldown});
    } else {
        ids_.push_back({!state_name.empty() && dice_.chance(0.2) ? state_name + "." + id : id, has_cooldown});
    }
    return id;
}

// The latest is most often in the same tree, where it matters most.
std::optional<std::string> CodeWriter::any_id(bool needs_cooldown) {
    std::vector<Id> known = ids_;
    known.insert(known.end(), subtree_ids.begin(), subtree_ids.end());
    std::erase_if(known, [&](const Id& id) { return needs_cooldown && !id.has_cooldown; });
    if (known.empty()) return std::nullopt;
    return (dice_.chance(0.5) ? known.back() : dice_.pick(known)).name;
}

std::string CodeWriter::resource() {
    if (traits_.shape.solitary || dice_.chance(0.25)) return dice_.one_of({"seats", "tools"});
    if (traits_.shape.archetypes && dice_.chance(0.3))
        return expand(std::array<std::string_view, 1>{"$c.seats"}, 1);
    return expand(grammar::resources(), 1);
}

std::string CodeWriter::timer_of_event() {
    return expand(grammar::timers_of_events(), 0);
}

std::optional<std::string> CodeWriter::coordination_expression(char sort, std::size_t depth) {
    if (sort == 'i') return dice_.chance(0.8) ? "free(" + resource() + ")" : resource();
    if (asks_members_ || in_argument_ || traits_.is_base) return std::nullopt;
    if (sort == 'f') {
        const std::size_t curve = dice_.below(curves_of_a_behavior);
        return fmt::format("bend{}({})", curve, expression('n', depth == 0 ? 0 : depth - 1));
    }
    const std::optional<std::string> id = sort == 'b' ? any_id(true) : std::nullopt;
    return id ? std::optional("ready(" + *id + ")") : std::nullopt;
}

// Each leaves a trace that later code seldom wipes out.
std::optional<std::string> CodeWriter::coordination_statement() {
    if (dice_.chance(0.3)) return "tally = tally * 3 + free(" + resource() + ")";
    const bool asks = dice_.chance(0.4);
    const std::optional<std::string> id = any_id(asks);
    if (!id) return std::nullopt;
    return asks ? "tally = tally * 3 + int(ready(" + *id + "))" : "reset " + *id;
}

}  // namespace formic::property
