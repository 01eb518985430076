#include "runtime/agents/variables.hpp"

#include <fmt/core.h>

#include "base/diagnostics.hpp"

namespace formic::runtime {

Result<Value> accept_value(const Variable& variable, const Value& value) {
    const auto converted = convert(value, variable.type());
    if (!converted) {
        return Error(fmt::format("'{}' has the type {}, not {}", variable.name, name_of(variable.type()),
                                 name_of(value.type())));
    }
    if (variable.role != Role::Param && variable.role != Role::Global) return *converted;
    // A float is compared with the limits as floats, so that a limit of 0.1 admits 0.1.
    const auto real = converted->as<float>();
    const double number = real ? double{*real} : converted->as<std::int32_t>().value_or(0);
    const auto limit = [&](double bound) { return real ? double{static_cast<float>(bound)} : bound; };
    const std::string shown = real ? fmt::format("{}", *real) : fmt::format("{}", number);
    if (variable.min && !(number >= limit(*variable.min))) {
        return Error(fmt::format("'{}' must be at least {}, not {}", variable.name, *variable.min, shown));
    }
    if (variable.max && !(number <= limit(*variable.max))) {
        return Error(fmt::format("'{}' must be at most {}, not {}", variable.name, *variable.max, shown));
    }
    return *converted;
}

Variables::Variables(const ProgramData& program, Storage& storage) : program_(program), storage_(storage) {
    for (std::uint32_t index = 0; const Variable& variable : program.variables) {
        if (variable.role != Role::Hidden) by_name_.emplace(variable.name, index);
        if (storage.has(index)) per_agent_.push_back(index);
        shared_.push_back(variable.initial);
        ++index;
    }
    is_set_.resize(shared_.size());
}

Result<std::uint32_t> Variables::find(std::string_view name) const {
    const auto found = by_name_.find(name);
    if (found == by_name_.end()) {
        NearestName nearest(name);
        for (const Variable& variable : program_.variables) {
            if (variable.role != Role::Hidden) nearest.consider(variable.name);
        }
        return Error(
            fmt::format("'{}' has no param, input or var '{}'{}", program_.name, name, nearest.hint()));
    }
    if (program_.variables[found->second].role == Role::Global) {
        return Error(fmt::format("'{}' is a global: it belongs to the world, not to an agent", name));
    }
    return found->second;
}

Value Variables::get(std::uint32_t variable, std::uint32_t row) const {
    return storage_.has(variable) ? storage_.read(variable, row, shared_[variable].type())
                                  : shared_[variable];
}

void Variables::set(std::uint32_t variable, std::uint32_t row, const Value& value) {
    storage_.write(variable, row, value);
    if (const auto flags = companion(override_flags_, variable)) storage_.values<bool>(*flags)[row] = true;
}

void Variables::set_shared(std::uint32_t variable, const Value& value) {
    shared_[variable] = value;
    changed_ = true;
    if (!storage_.has(variable)) return;
    for (std::uint32_t row = 0; row < storage_.rows(); ++row) {
        if (!overridden(variable, row)) storage_.write(variable, row, value);
    }
}

Status Variables::set_param(std::uint32_t variable, const Value& value) {
    const auto accepted = accept_value(program_.variables[variable], value);
    if (!accepted) return accepted.error();
    set_shared(variable, *accepted);
    is_set_[variable] = 1;
    return {};
}

Status Variables::make_per_agent(std::uint32_t variable) {
    if (storage_.has(variable)) return {};
    const auto flags = storage_.try_new_column(sizeof(bool));
    if (!flags || !storage_.try_add_column(variable, bytes_in(shared_[variable].type())))
        return no_memory_for_column();
    override_flags_.push_back({variable, *flags});
    per_agent_.push_back(variable);
    set_shared(variable, shared_[variable]);
    return {};
}

bool Variables::overridden(std::uint32_t variable, std::uint32_t row) const {
    const auto flags = companion(override_flags_, variable);
    return flags && storage_.values<bool>(*flags)[row];
}

void Variables::copy(SnapshotStream& stream) {
    stream.copy_bytes(shared_.data(), shared_.size() * sizeof(Value));
    stream.copy_bytes(is_set_.data(), is_set_.size());
    changed_ = changed_ || stream.restores();
    // Params that have got a column since then.
    for (const auto& [variable, flags] :
         std::span(override_flags_).subspan(stream.as_it_was(override_flags_.size())))
        set_shared(variable, shared_[variable]);
}

Status Variables::make_public(std::uint32_t variable) {
    if (companion(published_, variable)) return {};
    if (Status made = make_per_agent(variable); !made) return made;
    if (!entering_) entering_ = storage_.try_new_column(sizeof(bool));
    const auto copy = storage_.try_new_column(storage_.width(variable));
    if (!entering_ || !copy) return no_memory_for_column();
    published_.push_back({variable, *copy});
    return {};
}

void Variables::publish() const {
    for (const auto& [variable, copy] : published_) {
        std::copy(storage_.at(variable, 0), storage_.at(variable, storage_.rows()), storage_.at(copy, 0));
    }
}

void Variables::mark_entering(std::uint32_t row, bool entering) const {
    storage_.values<bool>(*entering_)[row] = entering;
    if (!entering) return;
    for (const auto& [variable, copy] : published_)
        std::copy_n(storage_.at(variable, row), storage_.width(copy), storage_.at(copy, row));
}

RemoteColumn Variables::remote_column(std::uint32_t variable) const {
    return {&storage_.roster(), storage_.at(variable, 0), storage_.at(*companion(published_, variable), 0),
            storage_.values<std::uint8_t>(*entering_), program_.variables[variable].initial};
}

std::optional<Slot> Variables::companion(const std::vector<Companion>& companions, std::uint32_t variable) {
    for (const Companion& candidate : companions) {
        if (candidate.variable == variable) return candidate.slot;
    }
    return std::nullopt;
}

}  // namespace formic::runtime
