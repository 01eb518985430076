#pragma once

#include <span>
#include <string>
#include <vector>

#include "record/acts.hpp"
#include "record/row_ranges.hpp"
#include "runtime/agents/agent_table.hpp"

namespace formic::runtime {

/// A copy of a population's columns, by which to find what the host has written to them.
class WriteTracker {
public:
    explicit WriteTracker(const TickContext& context) : context_(context) {}

    // These look only at the rows that they are given.
    void catch_up(const AgentTable& table, RowRange rows);
    void catch_up(const AgentTable& table, std::span<const Agent> agents);
    void find_writes(const AgentTable& table, RowRange rows, std::vector<Act>& acts);
    void find_writes(const AgentTable& table, std::span<const Agent> agents, std::vector<Act>& acts);

private:
    template <class Visit>
    void for_each_column(const AgentTable& table, const Visit& visit);

    const TickContext& context_;
    std::vector<std::string> columns_;  ///< By variable.
    std::vector<RowRange> pieces_;
};

}  // namespace formic::runtime
