#pragma once

#include <gmock/gmock.h>

#include <memory>

#include "runtime/journal.hpp"

namespace formic::testing {

/// Takes a Journal from one version of its behaviour to the next: by a reload, or by a save that a new world
/// loads.
class Versions : public ::testing::TestWithParam<std::string_view> {
protected:
    Journal& begin(std::string_view body) {
        now = std::make_unique<Journal>(body);
        now->take();
        return *now;
    }

    /// Gives the words of the change itself.
    std::string change_to(std::string_view body) {
        if (GetParam() == "Reload") {
            migration = *now->world.reload(Journal::behavior(body));
        } else {
            const std::vector<std::byte> bytes = *now->world.save_bytes();
            migration = *begin(body).world.load_bytes(bytes);
        }
        return now->take();
    }

    /// How many agents the report counts for that part and fate.
    [[nodiscard]] std::size_t losers(Change::Part part, Change::Fate fate) const {
        std::size_t agents = 0;
        for (const Change& change : migration.changes)
            agents += change.part == part && change.fate == fate ? change.agents : 0;
        return agents;
    }

    std::unique_ptr<Journal> now;
    Migration migration;
};

inline const auto both_ways = ::testing::Values("Reload", "OlderSave");
inline const auto by_way = [](const auto& way) { return std::string(way.param); };

}  // namespace formic::testing
