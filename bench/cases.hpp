// The things that are measured.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "formic_sentry.hpp"
#include "report.hpp"

namespace formic::bench {

struct Settings {
    std::size_t runs = 5;
    VectorTarget target;
};

struct Case {
    std::string name;
    std::string summary;
    std::function<void(const Settings&, Report&)> run;
};

/// How fast a tick is.
std::vector<Case> speed_cases();
/// How machines that a generator invents compare with a `switch`.
std::vector<Case> invented_cases();
/// How sensing compares with a hand-written grid.
std::vector<Case> sensing_cases();
/// How sensing holds up when the agents are not spread evenly over a plane.
std::vector<Case> shape_cases();
/// What a message costs.
std::vector<Case> mail_cases();
/// How trees, squads and sensing scale.
std::vector<Case> skirmish_cases();
/// How a whole game compares with its hand-written twin.
std::vector<Case> mixed_cases();
/// What tick intervals and pauses save.
std::vector<Case> interval_cases();
/// What a second thread gives a battle.
std::vector<Case> thread_cases();
/// How a neural network compares with Eigen.
std::vector<Case> network_cases();
/// How fuzzy systems compare with fuzzylite.
std::vector<Case> fuzzy_cases();
/// What an agent costs to keep and to spawn.
std::vector<Case> cost_cases();
/// What a rollback, a reload and a save cost.
std::vector<Case> saving_cases();
/// Whether a job's cost grows with what it does not touch.
std::vector<Case> growth_cases();
/// What it costs to load many behaviours.
std::vector<Case> loading_cases();
/// How minimising compares with OpenFst.
std::vector<Case> automata_cases();
/// What the inspector costs a game, and how quickly it seeks.
std::vector<Case> inspector_cases();

}  // namespace formic::bench
