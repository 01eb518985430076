#include "model/soundness.hpp"

#include <algorithm>
#include <set>
#include <string_view>

#include <fmt/core.h>

#include "model/type_name.hpp"

namespace formic::model {
namespace {

void check_default_keys(const Variable& map, Diagnostics& diagnostics) {
    std::set<Value::Bits> keys;
    for (const auto& [key, text] : map.default_keys) {
        if (key.type() == Type::Agent)
            return diagnostics.error(text.where, "a map whose keys are agents starts empty");
        if (key == Symbol()) diagnostics.error(text.where, "a key of a default cannot be the empty symbol");
        if (!keys.insert(key.bits()).second)
            diagnostics.error(text.where, "the default has this key already");
    }
}

}  // namespace

bool is_sound(const Enum& declared, Diagnostics& diagnostics) {
    const std::size_t errors = diagnostics.count();
    const Text& name = declared.name;
    if (!is_one_word(name.value)) {
        diagnostics.error(name.where, fmt::format("'{}' cannot be the name of an enum; use letters, digits "
                                                  "and '_', and start with no digit",
                                                  name.value));
    } else if (parse_type_name(name) || starts_like_collection(name.value + '<')) {
        diagnostics.error(name.where, fmt::format("'{}' is a type already; choose another name", name.value));
    }
    if (declared.values.empty())
        diagnostics.error(name.where, fmt::format("the enum '{}' needs at least one value", name.value));
    if (declared.values.size() > max_enum_values) {
        diagnostics.error(declared.values[max_enum_values].where,
                          fmt::format("an enum can have at most {} values", max_enum_values));
    }
    std::set<std::string_view> seen;
    for (const Text& value : declared.values) {
        if (value.value.empty()) {
            diagnostics.error(value.where, "a value of an enum cannot be empty");
        } else if (!seen.insert(value.value).second) {
            diagnostics.error(value.where, fmt::format("the enum '{}' has the value '{}' already", name.value,
                                                       value.value));
        }
    }
    return diagnostics.count() == errors;
}

bool is_sound(const Variable& variable, bool has_default, Diagnostics& diagnostics) {
    const std::size_t errors = diagnostics.count();
    const TypeName& type = variable.type;
    if (const std::optional<Text>& code = variable.initial_code) {
        if (variable.role == Role::Param || variable.role == Role::Global) {
            diagnostics.error(code->where,
                              "only an input or a var can have 'initial'; give this a 'default'");
        } else if (has_default) {
            diagnostics.error(code->where, "give either 'default' or 'initial', not both");
        }
    }
    if (variable.when_full != WhenFull::Fault && !is_collection(type.type)) {
        diagnostics.error(
            variable.name.where,
            fmt::format("'{}' is no list or map, so it cannot have 'when_full'", variable.name.value));
    }
    if (type.enum_name && has_default && variable.symbol.empty())
        diagnostics.error(variable.name.where,
                          "the default of an enum is one of its values, and this is empty");
    if (variable.default_items.size() > type.capacity) {
        diagnostics.error(variable.default_items[type.capacity].text.where,
                          fmt::format("the default of '{}' has {} items, but its capacity is {}",
                                      variable.name.value, variable.default_items.size(), type.capacity));
    }
    check_default_keys(variable, diagnostics);
    return diagnostics.count() == errors;
}

}  // namespace formic::model
