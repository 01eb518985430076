#pragma once

#include <map>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include <formic/saving.hpp>

#include "program/program_data.hpp"
#include "save/tree_matching.hpp"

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
        TreeMatching tree;
        bool is_kept_machine = false;                ///< The node that runs it is kept.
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

    /// Whether the behaviour is not as it was.
    [[nodiscard]] bool is_patch() const;

    // These add to the report.
    void reset_variable(std::uint32_t variable, std::string why, std::size_t agents);
    /// For agents that cannot stay in the earlier state, or lose its stack or their squad.
    void lose(Change::Part part, StateIndex earlier, std::size_t agents);
    /// For an agent that loses a node of the earlier state's tree. `how` is a verb, such as "stopped".
    void lose_step(StateIndex earlier, const NodeMemory& node, std::string_view how);
    /// For an agent that loses only a part of such a node, such as "the memory".
    void lose_part(StateIndex earlier, const NodeMemory& node, std::string_view part);
    /// Adds its `agents` to the line that says the same, if there is one. It fills in the behaviour.
    void count(Change change);
    [[nodiscard]] const std::vector<Change>& changes() const { return changes_; }

private:
    using Names = std::map<std::string_view, std::string_view>;

    [[nodiscard]] StateIndex earlier_end() const { return static_cast<StateIndex>(states_.size()); }
    /// For the vars of the subtrees whose nodes match, the earlier name by the present one.
    [[nodiscard]] Names follow_vars_of_subtrees() const;
    void match_variables();
    void match_givens();
    /// Gives the earlier state for each present one.
    std::vector<StateIndex> match_states();
    void report_states(std::span<const StateIndex> sources);
    void match_by_parent(std::vector<StateIndex>& sources, bool movers);
    void match_fields_of_nodes(StateIndex earlier);
    void match_fields_of_node(const NodeMemory& before, const NodeMemory& after, bool with_cells);
    void match_fields(std::span<const MemoryField> before, std::span<const MemoryField> after);
    void match_moved_fields();
    void pair(const MemoryField& earlier, const MemoryField& present);
    /// Lists the fields that are new or gone.
    void report_fields(StateIndex earlier);
    std::size_t report(Change::Part part, Change::Fate fate, std::string name, std::string detail = {});

    const MemoryDescription& earlier_;
    const ProgramData& program_;
    const MemoryDescription& present_;
    std::vector<std::optional<std::uint32_t>> sources_;
    std::vector<State> states_;
    std::vector<Field> fields_;
    std::vector<Change> changes_;
    std::vector<std::size_t> variable_changes_;
    std::vector<bool> matched_fields_;  ///< By present field.
    std::map<std::tuple<Change::Part, Change::Fate, std::string, std::string>, std::size_t> counted_;
};

}  // namespace formic::runtime
