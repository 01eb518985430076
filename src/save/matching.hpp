#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include <formic/saving.hpp>

#include "program/program_data.hpp"

namespace formic::runtime {

/// Which parts of an earlier version of a behaviour are which parts of the present one, going by names.
class Matching {
public:
    /// For an earlier field.
    struct Field {
        const MemoryField* now = nullptr;  ///< Null if it is gone.
        Flicks longer_by = 0;
    };
    /// For an earlier state.
    struct State {
        StateIndex now = no_state;

        bool keeps_tree = false;
        std::vector<const MemoryField*> new_fields;  ///< Of those that it has while it is active.
    };

    Matching(const MemoryDescription& earlier, const ProgramData& program);

    /// The earlier variable that a present one takes its values from.
    [[nodiscard]] std::optional<std::uint32_t> source_of(std::uint32_t variable) const {
        return sources_[variable];
    }
    [[nodiscard]] const State& operator[](StateIndex earlier) const { return states_[earlier]; }
    [[nodiscard]] const Field& operator[](const MemoryField& earlier) const { return fields_[earlier.index]; }
    /// For each earlier state, the present one or `no_state`.
    [[nodiscard]] std::vector<StateIndex> states() const;
    [[nodiscard]] const MemoryDescription& earlier() const { return earlier_; }

    // These add to the report.
    void reset_variable(std::uint32_t variable, std::string why);
    /// For agents that cannot stay in the earlier state, or lose its tree, its stack or their squad.
    void lose(Change::Part part, StateIndex earlier, std::size_t agents);
    [[nodiscard]] const std::vector<Change>& changes() const { return changes_; }

private:
    [[nodiscard]] StateIndex earlier_end() const { return static_cast<StateIndex>(states_.size()); }
    void match_variables();
    void match_states();
    void match_by_parent(std::vector<StateIndex>& sources, bool movers);
    /// Gives those of `after` that are new.
    std::vector<const MemoryField*> match_fields(std::span<const MemoryField> before,
                                                 std::span<const MemoryField> after, StateIndex state);

    [[nodiscard]] bool is_same_tree(StateIndex earlier) const;
    std::size_t report(Change::Part part, Change::Fate fate, std::string name, std::string detail = {});

    const MemoryDescription& earlier_;
    const ProgramData& program_;
    const MemoryDescription& present_;
    std::vector<std::optional<std::uint32_t>> sources_;
    std::vector<State> states_;
    std::vector<Field> fields_;
    std::vector<Change> changes_;
    std::vector<std::size_t> variable_changes_;
    std::map<std::pair<Change::Part, StateIndex>, std::size_t> losses_;
};

}  // namespace formic::runtime
