#include "tools/scenario/condition.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/diagnostics.hpp"

namespace formic::scenario {
namespace {

using runtime::ProgramData;
using runtime::Remote;
using runtime::StateIndex;

template <class Declared>
bool was_called(const Declared& declared, std::string_view name) {
    return std::ranges::count(declared.renamed_from, name) > 0;
}

/// With no kind, it gives all.
std::vector<std::size_t> behaviors_of_kind(std::span<const Program> behaviors, std::string_view kind) {
    std::vector<std::size_t> kin;
    for (std::size_t i = 0; i < behaviors.size(); ++i) {
        const ProgramData& program = ProgramData::of(behaviors[i]);
        if (kind.empty() || program.is_a(kind) || was_called(program, kind)) kin.push_back(i);
    }
    return kin;
}

std::optional<std::uint32_t> variable_called(const ProgramData& program, std::string_view name) {
    const auto found = std::ranges::find_if(program.variables, [&](const runtime::Variable& variable) {
        return variable.name == name || was_called(variable, name);
    });
    if (found == program.variables.end()) return std::nullopt;
    return static_cast<std::uint32_t>(found - program.variables.begin());
}

/// `wanted` is a `Variable` or a `Remote`.
bool has_type_of(const runtime::Variable& variable, const auto& wanted) {
    if (variable.collection && wanted.collection)
        return variable.collection->shape.has_layout_of(wanted.collection->shape);
    return !variable.collection && !wanted.collection && variable.type() == wanted.initial.type();
}

std::optional<std::uint32_t> column_for(const Remote& remote, const ProgramData& program) {
    const std::optional<std::uint32_t> index = variable_called(program, remote.variable);
    if (!index) return std::nullopt;
    const runtime::Variable& variable = program.variables[*index];
    if (variable.role == Role::Global || !has_type_of(variable, remote)) return std::nullopt;
    return remote.of_resource == Remote::OfResource::Holders ? variable.holders : index;
}

bool is_ending_of(std::string_view ending, std::string_view path) {
    return path == ending || path.ends_with(fmt::format(".{}", ending));
}

/// Empty if the behaviour has no such state. An error if it has several.
Result<std::optional<StateIndex>> state_called(const ProgramData& program, std::string_view name) {
    const Result<StateIndex> found = program.find_state(name);
    if (found) return std::optional(*found);
    std::optional<StateIndex> heir;
    for (StateIndex state = runtime::root_state + 1; state < program.states_end(); ++state) {
        if (is_ending_of(name, program.path(state))) return found.error();
        const std::string parent = program.path(program.states[state].parent);
        for (const std::string& earlier : program.states[state].renamed_from) {
            if (is_ending_of(name, earlier) || is_ending_of(name, fmt::format("{}.{}", parent, earlier)))
                heir = state;
        }
    }
    return heir;
}

class SourceFinder {
public:
    using Source = ConditionSources::Source;

    SourceFinder(std::span<const Program> behaviors, Diagnostics& diagnostics)
        : behaviors_(behaviors), diagnostics_(diagnostics) {}

    std::vector<Source> variables(const Remote& remote) {
        std::vector<Source> sources;
        for (const std::size_t behavior : behaviors_of_kind(behaviors_, remote.behavior)) {
            if (const auto column = column_for(remote, program(behavior))) {
                sources.push_back({behavior, *column});
                continue;
            }
            diagnostics_.error(remote.where,
                               fmt::format("'{}' has no {} called '{}'", program(behavior).name,
                                           remote.collection ? remote.collection->shape.spell()
                                                             : std::string(name_of(remote.initial.type())),
                                           remote.variable));
        }
        return sources;
    }

    /// It is enough that one behaviour of the kind has the state.
    std::vector<Source> states(const Remote& remote) {
        std::vector<Source> sources;
        const std::vector<std::size_t> kin = behaviors_of_kind(behaviors_, remote.behavior);
        for (const std::size_t behavior : kin) {
            const auto state = state_called(program(behavior), remote.variable);
            if (!state) {
                report(remote.where, state.error());
                return {};
            }
            if (const std::optional<StateIndex> found = *state) sources.push_back({behavior, *found});
        }
        if (sources.empty() && !kin.empty())
            report(remote.where, program(kin.front()).find_state(remote.variable).error());
        return sources;
    }

    std::optional<Source> global(const Text& name, const runtime::Variable& wanted) {
        for (std::size_t behavior = 0; behavior < behaviors_.size(); ++behavior) {
            const std::optional<std::uint32_t> index = variable_called(program(behavior), name.value);
            if (!index) continue;
            const runtime::Variable& variable = program(behavior).variables[*index];
            if (variable.role == Role::Global && has_type_of(variable, wanted))
                return Source{behavior, *index};
        }
        diagnostics_.error(name.where, fmt::format("no behaviour here has a global {} called '{}'",
                                                   name_of(wanted.type()), name.value));
        return std::nullopt;
    }

private:
    [[nodiscard]] const ProgramData& program(std::size_t behavior) const {
        return ProgramData::of(behaviors_[behavior]);
    }
    void report(const Location& where, const Error& error) {
        diagnostics_.error(where, error.diagnostics().front().text);
    }

    std::span<const Program> behaviors_;
    Diagnostics& diagnostics_;
};

}  // namespace

Result<ConditionSources> find_sources(const Condition& condition, std::span<const Program> behaviors) {
    const ProgramData& program = ProgramData::of(condition.program);
    Diagnostics diagnostics;
    SourceFinder finder(behaviors, diagnostics);
    ConditionSources sources;
    for (std::uint32_t index = 0; const Remote& remote : program.remotes) {
        const bool is_state = std::ranges::count(condition.state_remotes, index++) > 0;
        sources.remotes.push_back(is_state ? finder.states(remote) : finder.variables(remote));
    }
    for (const runtime::AskedKind& kind : program.kinds_asked)
        sources.kinds.push_back(behaviors_of_kind(behaviors, kind.behavior));
    for (auto variable = program.variables.begin(); const auto& [name, who, is_time] : condition.inputs) {
        sources.globals.push_back(who || is_time ? std::nullopt : finder.global(name, *variable));
        ++variable;
    }
    for (const Text& kind : condition.kinds) {
        if (behaviors_of_kind(behaviors, kind.value).empty())
            diagnostics.error(kind.where, fmt::format("no behaviour here is a '{}'", kind.value));
    }
    if (diagnostics.failed()) return diagnostics.to_error();
    return sources;
}

}  // namespace formic::scenario
