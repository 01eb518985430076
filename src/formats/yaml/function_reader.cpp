#include <array>
#include <optional>

#include <fmt/core.h>

#include "formats/yaml/declarations.hpp"
#include "formats/yaml/keys.hpp"

namespace formic::formats {
namespace {

using model::Function;

// Null if the param is written as data with a default is.
const Node* type_of_param(const Node& written) {
    if (written.kind == Node::Kind::Map) return written.entries.size() == 1 ? written.find("type") : nullptr;
    const bool is_value = written.kind == Node::Kind::List || is_number(written.text.value) ||
                          parse_bool(written.text.value).has_value();
    return is_value ? nullptr : &written;
}

void read_function_params(const Node& value, Function& function, Draft& draft) {
    Diagnostics& diagnostics = draft.diagnostics;
    for (const Entry* entry :
         read_ordered_entries(value, "a param with its type, such as {amount: float}", diagnostics)) {
        const Node* written = type_of_param(entry->value);
        if (written == nullptr) {
            diagnostics.error(entry->value.text.where,
                              fmt::format("a function's param has only a type, and no default; write it as "
                                          "in {{{}: float}}",
                                          entry->key.value));
        } else if (auto type = read_type(*written, diagnostics, model::Capacity::Optional)) {
            function.params.push_back({entry->key, std::move(*type)});
        }
    }
}

void read_function_value(const Node& value, Function& function, Draft& draft) {
    function.value = read_expression(value, draft.diagnostics);
}

void read_function_result(const Node& value, Function& function, Draft& draft) {
    function.result = read_type(value, draft.diagnostics);
}

constexpr auto function_keys = std::to_array<Key<Function>>({
    {"params", read_function_params},
    {"value", read_function_value},
    {"do", read_code<&Function::actions>},
    {"returns", read_function_result},
    {"abstract", read_flag<&Function::abstract>},
});

const char* function_shape_problem(const Function& function, bool has_do) {
    if (function.abstract)
        return has_do || function.value ? "an abstract function has no 'value' or 'do'" : nullptr;
    if (has_do && function.value) return "a function has either 'value' or 'do', not both";
    if (!has_do && !function.value) return "a function needs 'value', 'do' or 'abstract: true'";
    if (has_do && function.result)
        return "a function with 'do' returns nothing; for a result, give it 'value'";
    return nullptr;
}

std::optional<Function> read_function(const Entry& named, Draft& draft) {
    const Node& body = named.value;
    if (body.kind != Node::Kind::Map) {
        report_expected(body, "{value: EXPRESSION} or {do: STATEMENTS}", draft.diagnostics);
        return std::nullopt;
    }
    const std::size_t errors = draft.diagnostics.count();
    Function function{.name = named.key};
    for (const Entry& entry : body.entries) {
        if (!read_key(entry, function_keys, function, draft))
            refuse_key(entry, fmt::format("the function '{}'", named.key.value), draft, function_keys);
    }
    if (draft.diagnostics.count() > errors || has_rejected_part(body)) return std::nullopt;
    const char* problem = function_shape_problem(function, body.find("do") != nullptr);
    if (problem == nullptr) return function;
    draft.diagnostics.error(named.key.where, problem);
    return std::nullopt;
}

}  // namespace

void read_functions(const Node& value, model::Behavior& behavior, Draft& draft) {
    for (const Entry& entry : read_section(value, "functions, each as 'name: {value: EXPRESSION}'", draft))
        declare(entry, read_function(entry, draft), behavior.functions, draft);
}

}  // namespace formic::formats
