// The behaviours' own functions, and the calls of them.
#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "property/code_writer.hpp"
#include "property/vocabulary.hpp"

namespace formic::property {
namespace {

// A base cannot name the kinds of its users.
constexpr std::string_view signature_sorts = "fffiiibbuwscem";

Lines signature(const Callable& function) {
    Lines params;
    for (const char sort : function.params)
        params.push_back(fmt::format("arg{}: {}", params.size(), type_text(sort, 0)));
    if (function.store) params.push_back(fmt::format("things: \"{}\"", function.store->type(false)));
    Lines keys = params.empty() ? params : nested("params:", params);
    if (function.declares_result) keys.push_back("returns: " + type_text(function.result, 0));
    return keys;
}

}  // namespace

Callable::Callable(Dice& dice, std::size_t number, std::span<const Store> stores)
    : name(fmt::format("fn{}", number)), result(dice.chance(0.6) ? dice.pick(signature_sorts) : '\0') {
    declares_result = result != '\0' && dice.chance(0.6);
    while (dice.chance(0.5)) params += dice.pick(signature_sorts);
    if (dice.chance(0.5)) return;

    // The code must suit every variable that may be passed.
    Store param = dice.pick(stores);
    param.name = "things";
    param.role = Role::Hidden;
    param.read_only = result != '\0';
    for (const Store& other : stores) {
        if (!other.has_types_of(param) || !other.when_full.empty()) continue;
        param.capacity = param.when_full.empty() ? std::min(param.capacity, other.capacity) : other.capacity;
        param.when_full = "";
    }
    store = param;
}

Lines Callable::without_code(bool is_abstract) const {
    Lines keys = signature(*this);
    keys.push_back(is_abstract ? "abstract: true"
                               : fmt::format("{}: {}()", result != '\0' ? "value" : "do", replaced));
    return nested(name + ":", keys);
}

Lines CodeWriter::define(const Callable& function) {
    for (const char sort : function.params) locals_.push_back({fmt::format("arg{}", locals_.size()), sort});
    if (function.store) stores_.push_back(*function.store);
    ++loops_;  // It may be called in one.
    Lines keys = signature(function);
    if (function.result == '\0') {
        append(keys, statement_lines(dice_, "do", statements(dice_.between(1, 3))));
    } else {
        keys.push_back("value: " + in_quotes(function.declares_result ? value_to_store(function.result)
                                                                      : expression(function.result, 2)));
    }
    --loops_;
    if (function.store) stores_.pop_back();
    locals_.clear();
    labels_.clear();  // Nothing is sent with them unless the function is called.
    return nested(function.name + ":", keys);
}

std::optional<std::string> CodeWriter::call(char result) {
    std::vector<const Callable*> fitting;
    for (const Callable& function : functions_) {
        if (function.result == result && loops_ <= 1) fitting.push_back(&function);
    }
    if (fitting.empty()) return std::nullopt;
    const Callable& function = *dice_.pick(fitting);
    std::vector<std::string> arguments;
    for (const char sort : function.params) arguments.push_back(value_to_store(sort));
    if (const std::optional<Store>& param = function.store) {
        const auto is_own = [&](const Store& one) { return one.has_types_of(*param) && one.is_changeable(); };
        arguments.push_back((param->read_only ? store_like(*param, true) : any_store(is_own)).value().name);
    }
    return fmt::format("{}({})", function.name, fmt::join(arguments, ", "));
}

}  // namespace formic::property
