#include "loader/arguments.hpp"

#include <map>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "formats/yaml/declarations.hpp"

namespace formic::loader {

GivenArguments::GivenArguments(std::span<const model::Argument> written, const Draft& giver,
                               Diagnostics& diagnostics)
    : written_(written), giver_(giver), diagnostics_(diagnostics) {
    for (const model::Argument& argument : written) {
        if (!values_.emplace(argument.name.value, &argument.value).second)
            diagnostics.error(argument.name.where, fmt::format("'{}' is given twice", argument.name.value));
    }
}

// A param that is not given is passed on as `name: name`, so that it means what the user's code means by it,
// even if that is an argument too.
std::vector<Binding> GivenArguments::bind(model::Behavior& used, const Draft& file, const Location& use) {
    behaviors_.push_back(used.name.value);
    std::vector<Binding> bindings;
    for (const model::Variable& variable : used.variables) {
        const auto value = values_.find(variable.name.value);
        const bool is_written = value != values_.end();
        if (variable.role != Role::Param || variable.is_resource) {
            if (is_written) other_data_.emplace(variable.name.value, formats::section_of(variable));
            continue;
        }
        params_.push_back(variable.name.value);
        if (is_written) taken_.insert(variable.name.value);
        const Text name{variable.name.value, is_written ? value->second->where : use};
        model::Variable param = variable;
        // It may have come from a third file, and it is this one's code that is to read the argument.
        if (param.name.where.file != used.name.where.file) param.name.where = used.name.where;
        bindings.push_back(
            {{name, is_written ? *value->second : name, std::move(param)}, &file, &giver_, is_written});
    }
    std::erase_if(used.variables, [&](const model::Variable& variable) {
        return variable.role == Role::Param && !variable.is_resource && values_.contains(variable.name.value);
    });
    return bindings;
}

void GivenArguments::check(const formats::Names& dropped) const {
    for (const model::Argument& argument : written_) {
        const Text& name = argument.name;
        if (taken_.contains(name.value) || dropped.contains(name.value) || diagnostics_.full()) continue;
        const bool is_one = behaviors_.size() == 1;
        const auto other = other_data_.find(name.value);
        const std::string hint =
            other == other_data_.end()
                ? did_you_mean(name.value, params_)
                : fmt::format("; it is one of {} {}", is_one ? "its" : "their", other->second);
        diagnostics_.error(name.where,
                           fmt::format("'{}' {} no param '{}'{}", fmt::join(behaviors_, "' and '"),
                                       is_one ? "has" : "have", name.value, hint));
    }
}

std::vector<model::Argument> choose_arguments(std::span<const Binding> bindings, const FileLinks& links,
                                              Diagnostics& diagnostics) {
    struct Way {
        const Binding* binding;
        const Text* value;  ///< What it comes to under some `with`.
        const Draft* file;  ///< Where that is written.
    };
    struct Param {
        const Binding* first;
        std::vector<Way> ways{};
    };
    std::map<std::pair<const Draft*, std::string_view>, Param> params;
    std::vector<const Param*> in_order;
    for (const Binding& binding : bindings) {
        const std::string_view name = binding.argument.name.value;
        const auto [entry, is_new] = params.try_emplace({binding.reader, name}, Param{&binding});
        if (is_new) in_order.push_back(&entry->second);
        if (binding.is_written) {
            links.add_rival(entry->second.ways, Way{&binding, &binding.argument.value, binding.giver});
        } else if (const auto outer = params.find({binding.giver, name});
                   outer != params.end() && !outer->second.ways.empty()) {
            const Way& passed = outer->second.ways.front();
            links.add_rival(entry->second.ways, Way{&binding, passed.value, passed.file});
        }
    }
    std::vector<model::Argument> arguments;
    for (const Param* param : in_order) {
        arguments.push_back((param->ways.empty() ? param->first : param->ways.front().binding)->argument);
        for (const Way& way : param->ways) {
            const Text& chosen = *param->ways.front().value;
            if (way.value->value == chosen.value) continue;
            diagnostics.error(
                chosen.where,
                fmt::format("{} gives '{}' another value, and {} is joined only once; a file that "
                            "uses both must use that one too, and choose under 'with'",
                            place_of(*way.value), arguments.back().name.value, param->first->reader->file));
        }
    }
    return arguments;
}

}  // namespace formic::loader
