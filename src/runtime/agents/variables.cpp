#include "runtime/agents/variables.hpp"

#include <fmt/format.h>

#include "base/diagnostics.hpp"

namespace formic::runtime {
namespace {

Status check_enum(const Variable& variable, const SharedEnumeration& enumeration, const Value& value) {
    if (!enumeration || enumeration->has(value.as<Symbol>().value_or(Symbol()))) return {};
    constexpr std::size_t most_listed = 12;
    const std::vector<std::string>& values = enumeration->values;
    return Error(fmt::format("'{}' takes a value of the enum '{}': {}{}", variable.name, enumeration->name,
                             fmt::join(std::span(values).first(std::min(values.size(), most_listed)), ", "),
                             values.size() > most_listed ? ", ..." : ""));
}

}  // namespace

Status accept_collection(const Variable& variable, const Collection& contents) {
    if (!variable.collection) return Error(fmt::format("'{}' is no list or map", variable.name));
    for (std::uint32_t i = 0; i < contents.size(); ++i) {
        if (Status fine = check_enum(variable, variable.enumeration, contents.item(i)); !fine) return fine;
        if (Status fine = check_enum(variable, variable.collection->key_enumeration, contents.element(i));
            !fine)
            return fine;
    }
    return {};
}

Result<Value> accept_value(const Variable& variable, const Value& value) {
    if (variable.collection)
        return Error(
            fmt::format("'{}' is a {}, not a single value", variable.name, name_of(variable.type())));
    const auto converted = convert(value, variable.type());
    if (!converted) {
        return Error(fmt::format("'{}' has the type {}, not {}", variable.name, name_of(variable.type()),
                                 name_of(value.type())));
    }
    if (const Status fine = check_enum(variable, variable.enumeration, *converted); !fine)
        return fine.error();
    if ((variable.role != Role::Param && variable.role != Role::Global) || (!variable.min && !variable.max))
        return *converted;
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
        if (storage.has(index)) (variable.collection ? collections_ : per_agent_).push_back(index);
        shared_.push_back(variable.initial);
        if (variable.collection) {
            shared_rows_.resize(program.variables.size());
            shared_rows_[index] = variable.collection->initial;
            if (variable.collection->shape.key == Type::Agent) maps_of_agents_.push_back(index);
        }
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
    const Value& shared = shared_[variable];
    return storage_.has(variable) && !is_collection(shared.type())
               ? storage_.read(variable, row, shared.type())
               : shared;
}

Collection Variables::shared_collection(std::uint32_t variable) const {
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access): the caller knows the type.
    return {program_.variables[variable].collection->shape, shared_rows_[variable].data()};
}

Collection Variables::collection(std::uint32_t variable, std::uint32_t row) const {
    const Collection shared = shared_collection(variable);
    return storage_.has(variable) ? Collection(shared.shape(), storage_.at(variable, row)) : shared;
}

void Variables::reset_collection(std::uint32_t variable, std::uint32_t row) const {
    static_cast<void>(collection(variable, row).assign(shared_collection(variable)));
}

void Variables::set(std::uint32_t variable, std::uint32_t row, const Value& value) {
    storage_.write(variable, row, value);
    note_set(variable, row);
}

void Variables::set(std::uint32_t variable, std::uint32_t row, const Collection& contents) {
    static_cast<void>(collection(variable, row).assign(contents));
    note_set(variable, row);
}

// Any value but the default shows by itself that it was given.
void Variables::note_set(std::uint32_t variable, std::uint32_t row) {
    if (const auto flags = companion(override_flags_, variable)) storage_.values<bool>(*flags)[row] = true;
    const std::optional<std::uint32_t>& given = program_.variables[variable].given;
    if (given && storage_.values<StateIndex>(storage_.slots().regions)[row] == no_state)
        storage_.values<bool>(*given)[row] = has_default(variable, row);
}

bool Variables::has_default(std::uint32_t variable, std::uint32_t row) const {
    if (is_collection(shared_[variable].type()))
        return collection(variable, row).has_contents_of(shared_collection(variable));
    return get(variable, row) == shared_[variable];
}

bool Variables::take_initial(std::uint32_t variable, std::uint32_t row) const {
    const bool was_given =
        std::exchange(storage_.values<bool>(program_.variables[variable].given.value_or(0))[row], false);
    return !was_given && has_default(variable, row);
}

void Variables::set_shared(std::uint32_t variable, const Value& value) {
    shared_[variable] = value;
    spread(variable);
}

void Variables::set_shared(std::uint32_t variable, const Collection& contents) {
    static_cast<void>(shared_collection(variable).assign(contents));
    spread(variable);
}

void Variables::spread(std::uint32_t variable) {
    changed_ = true;
    if (!storage_.has(variable)) return;
    for (std::uint32_t row = 0; row < storage_.rows(); ++row) {
        if (overridden(variable, row)) continue;
        if (is_collection(shared_[variable].type())) {
            reset_collection(variable, row);
        } else {
            storage_.write(variable, row, shared_[variable]);
        }
    }
}

void Variables::forget_dead_keys(const TickContext& context) const {
    for (const std::uint32_t variable : maps_of_agents_) {
        context.forget_dead_keys(shared_collection(variable));
        if (!storage_.has(variable)) continue;
        storage_.for_each_occupied([&](std::uint32_t first, std::uint32_t end) {
            for (std::uint32_t row = first; row < end; ++row)
                context.forget_dead_keys(collection(variable, row));
        });
    }
}

Status Variables::set_param(std::uint32_t variable, const Collection& contents) {
    if (Status accepted = accept_collection(program_.variables[variable], contents); !accepted)
        return accepted;
    set_shared(variable, contents);
    is_set_[variable] = 1;
    return {};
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
    if (!flags || !storage_.try_add_column(variable, program_.variables[variable].width()))
        return no_memory_for_column();
    override_flags_.push_back({variable, *flags});
    (is_collection(shared_[variable].type()) ? collections_ : per_agent_).push_back(variable);
    spread(variable);
    return {};
}

bool Variables::overridden(std::uint32_t variable, std::uint32_t row) const {
    const auto flags = companion(override_flags_, variable);
    return flags && storage_.values<bool>(*flags)[row];
}

void Variables::copy(SnapshotStream& stream) {
    stream.copy_bytes(shared_.data(), shared_.size() * sizeof(Value));
    stream.copy_bytes(is_set_.data(), is_set_.size());
    for (std::vector<std::byte>& row : shared_rows_) {
        if (!row.empty()) stream.copy_bytes(row.data(), row.size());
    }
    changed_ = changed_ || stream.restores();
    // Params that have got a column since then.
    for (const auto& [variable, flags] :
         std::span(override_flags_).subspan(stream.as_it_was(override_flags_.size())))
        spread(variable);
}

Status Variables::make_public(std::uint32_t variable) {
    if (companion(published_, variable)) return {};
    if (const auto copy = companion(copies_, variable)) {
        published_.push_back({variable, *copy});
        return {};
    }
    if (Status made = make_per_agent(variable); !made) return made;
    if (!entering_) entering_ = storage_.try_new_column(sizeof(bool));
    const auto copy = storage_.try_new_column(storage_.width(variable));
    if (!entering_ || !copy) return no_memory_for_column();
    copies_.push_back({variable, *copy});
    published_.push_back({variable, *copy});
    return {};
}

void Variables::publish(std::uint32_t first_row, std::uint32_t end) const {
    storage_.for_each_occupied([&](std::uint32_t from, std::uint32_t to) {
        from = std::max(from, first_row);
        to = std::max(from, std::min(to, end));
        for (const auto& [variable, copy] : published_)
            std::copy(storage_.at(variable, from), storage_.at(variable, to), storage_.at(copy, from));
    });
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
