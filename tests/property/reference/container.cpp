#include "property/reference/container.hpp"

#include <algorithm>

#include "property/reference/values.hpp"

namespace formic::reference {
namespace {

bool is_dropped_before(const Value& a, const Value& b) {
    return less(a, b) || (is_nan(a) && !is_nan(b));
}

}  // namespace

Container Container::of(const model::Variable& variable) {
    Container made{&variable.type, variable.when_full};
    for (const model::Literal& key : variable.default_keys) made.keys.push_back(key.value);
    for (const model::Literal& item : variable.default_items) made.items.push_back(item.value);
    return made;
}

std::optional<std::size_t> Container::find(const Value& element) const {
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (truth(apply_operator(expr::Operator::Equal, elements()[i], element))) return i;
    }
    return std::nullopt;
}

bool Container::would_drop_more_than(const Value& item) const {
    return is_full() && when_full == WhenFull::DropLeast &&
           std::ranges::all_of(items, [&](const Value& other) { return is_dropped_before(item, other); });
}

bool Container::add(const Value& key, const Value& item) {
    if (is_full()) {
        switch (when_full) {
        case WhenFull::Fault: return false;
        case WhenFull::Ignore: return true;
        case WhenFull::DropOldest: remove_at(0); break;
        case WhenFull::DropLeast:
            remove_at(
                static_cast<std::size_t>(std::ranges::min_element(items, is_dropped_before) - items.begin()));
        }
    }
    if (is_map()) keys.push_back(key);
    items.push_back(item);
    return true;
}

void Container::remove_at(std::size_t index) {
    if (is_map()) keys.erase(keys.begin() + static_cast<std::ptrdiff_t>(index));
    items.erase(items.begin() + static_cast<std::ptrdiff_t>(index));
}

void Container::clear() {
    keys.clear();
    items.clear();
}

std::size_t Container::forget_agents(const std::function<bool(Agent)>& is_gone) {
    const std::size_t before = keys.size();
    for (std::size_t i = before; i-- > 0;) {
        if (const auto agent = keys[i].as<Agent>(); agent && is_gone(*agent)) remove_at(i);
    }
    return before - keys.size();
}

Value zero_of(const model::TypeName& type) {
    return type.enumeration ? Value(Symbol(type.enumeration->values.front())) : Value(type.type, {});
}

}  // namespace formic::reference
