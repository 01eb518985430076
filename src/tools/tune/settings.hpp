// The settings by name, for scenarios and flags.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>
#include <variant>

#include <formic/tune.hpp>

#include "base/diagnostics.hpp"
#include "formats/document.hpp"

namespace formic::tuning {

/// In the order of `TuneMethod`.
inline constexpr std::array<std::string_view, 2> method_names{"cmaes", "genetic"};

struct NamedSetting {
    std::string_view name;
    std::variant<TuneMethod TuneSettings::*, std::uint32_t TuneSettings::*, double TuneSettings::*> member;
    double least;
    double most;
    std::string_view help;
};

inline constexpr auto named_settings = std::to_array<NamedSetting>({
    {"method", &TuneSettings::method, 0, 1, "cmaes or genetic"},
    {"generations", &TuneSettings::generations, 0, 100'000, "How many generations to run"},
    {"population", &TuneSettings::population, 4, 10'000, "Candidates in a generation"},
    {"seeds", &TuneSettings::seeds, 1, 1000, "Runs that a candidate's fitness is the mean of"},
    {"unseen_seeds", &TuneSettings::unseen_seeds, 1, 100'000, "Other runs, which test the winner"},
    {"spread", &TuneSettings::spread, 1e-6, 10, "The size of the first steps, as a part of a range"},
    {"crossover", &TuneSettings::crossover, 0, 1, "Genetic: the chance that a child has two parents"},
    {"mutation", &TuneSettings::mutation, 0, 1, "Genetic: the chance that a number changes"},
    {"elites", &TuneSettings::elites, 0, 9999, "Genetic: how many of the best go on unchanged"},
});

/// Such as `--unseen-seeds`.
std::string flag_of(const NamedSetting& setting);
double value_of(const NamedSetting& setting, const TuneSettings& settings);
void read_setting(const NamedSetting& setting, const formats::Node& node, TuneSettings& settings,
                  Diagnostics& diagnostics);
Status check_settings(const TuneSettings& settings, std::size_t genes);

}  // namespace formic::tuning
