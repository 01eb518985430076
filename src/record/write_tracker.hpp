#pragma once

#include <span>
#include <string>
#include <vector>

#include "record/acts.hpp"

namespace formic::runtime {

class Crowd;

/// A copy of a population's columns, by which to find what the host has written to them.
class WriteTracker {
public:
    // Those with `agents` look only at their rows.
    void catch_up(const Crowd& crowd);
    void catch_up(const Crowd& crowd, std::span<const Agent> agents);
    void find_writes(const Crowd& crowd, std::vector<Act>& acts);
    void find_writes(const Crowd& crowd, std::span<const Agent> agents, std::vector<Act>& acts);

private:
    template <class Visit>
    void for_each_column(const Crowd& crowd, const Visit& visit);

    std::vector<std::string> columns_;  ///< By variable.
};

}  // namespace formic::runtime
