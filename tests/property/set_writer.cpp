// The code that asks sets and loops over them.
#include <utility>

#include <fmt/format.h>

#include "property/code_writer.hpp"
#include "property/vocabulary.hpp"

namespace formic::property {
namespace {

constexpr std::size_t deepest_loop = 2;

bool is_one_of(char sort, std::string_view sorts_meant) {
    return sorts_meant.find(sort) != std::string_view::npos;
}

}  // namespace

// The reference lists these by brute force, so among many agents they are small and lie in no other loop.
std::optional<CodeWriter::Set> CodeWriter::set_of_agents() {
    const bool crowded = traits_.shape.crowded;
    if (traits_.shape.solitary || in_argument_ || (crowded && loops_ > 0)) return std::nullopt;
    if (traits_.members && dice_.chance(0.4)) return Set{"members", sort_of(*traits_.members)};
    const std::size_t kind = any_kind();
    if (traits_.senses && dice_.chance(0.6)) {
        const std::string radius = crowded ? "0.75" : this->radius(1);
        return Set{fmt::format("near({}, {})", kind_names[kind], radius), sort_of(kind)};
    }
    if (crowded && kind != 1) return std::nullopt;
    return Set{fmt::format("agents({})", kind_names[kind]), sort_of(kind)};
}

CodeWriter::Set CodeWriter::any_set() {
    if (const auto agents = dice_.chance(0.45) ? set_of_agents() : std::nullopt) return *agents;
    if (dice_.chance(0.75)) {
        const Store store = readable_store([](const Store& /*store*/) { return true; }, true).value();
        return {store.name, store.is_map() ? store.key : store.item};
    }
    return {dares() ? "range(if(lucky, 10000001, 2))" : expand(grammar::ranges(), 1), 'i'};
}

template <class Write>
std::string CodeWriter::inside(const Set& set, Write write) {
    elements_.push_back({fmt::format("x{}", elements_.size()), set.sort});
    const std::string outer_store = std::exchange(looped_store_, set.text);
    ++loops_;
    std::string text = write(elements_.back().name + " in " + set.text);
    --loops_;
    looped_store_ = outer_store;
    elements_.pop_back();
    return text;
}

std::optional<std::string> CodeWriter::element_read(char sort) {
    for (const auto& [name, its_sort] : elements_) {
        const bool has_fields = is_one_of(its_sort, "koc");
        if ((its_sort == sort || (sort == 'a' && has_fields)) && dice_.chance(0.5)) return name;
        if (has_fields && !is_one_of(sort, "jko") && dice_.chance(0.3))
            return name + "." + variable("piv", sort);
    }
    return std::nullopt;
}

std::optional<std::string> CodeWriter::question(char sort, std::size_t depth) {
    if (loops_ >= deepest_loop) return std::nullopt;
    if (sort == 'b' && loops_ == 0 && dares())
        return "any(y in range(if(lucky, 400, 1)), any(z in range(25000 + int(if0 > 2)), z >= y))";
    if (is_one_of(sort, "fiuw") && dice_.chance(0.12)) {
        const auto list =
            readable_store([&](const Store& one) { return !one.is_map() && one.item == sort; }, true);
        const char* name = is_one_of(sort, "fi") ? dice_.one_of({"sum", "min", "max"}) : "sum";
        return fmt::format("{}({})", sort != 'i' && dice_.chance(0.3) ? "avg" : name, list.value().name);
    }

    const bool wants_element = grammar::aggregates(sort).empty() || dice_.chance(0.15);
    Set set = any_set();
    for (int tries = 0; wants_element && set.sort != sort; ++tries) {
        if (tries == 12) return std::nullopt;
        set = any_set();
    }
    if (sort == 'i' && dice_.chance(0.1)) return fmt::format("count({})", set.text);
    return inside(set, [&](const std::string& each) {
        constexpr std::string_view short_form = "members";
        std::string text = expand(grammar::aggregates(wants_element ? 'M' : sort), depth, sort);
        return text.replace(text.find(short_form), short_form.size(), each);
    });
}

std::optional<std::string> CodeWriter::loop() {
    if (loops_ >= deepest_loop || nesting_ >= 2) return std::nullopt;
    // It gives the loop a local from outside to assign to, and then shows what has become of it.
    const char sort = dice_.pick(std::string_view("ffiu"));
    const std::string total = fmt::format("local{}", locals_.size());
    const std::string before = fmt::format("let {} = {}", total, expression(sort, 0));
    locals_.push_back({total, sort});
    const std::string text =
        inside(any_set(), [&](const std::string& each) { return "for " + each + braces(); });
    return fmt::format("{}; {}; {} = {}", before, text, variable("v", sort), total);
}

}  // namespace formic::property
