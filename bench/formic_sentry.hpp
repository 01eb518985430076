// Formic as a contender.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include <formic/formic.hpp>

#include "contender.hpp"
#include "sentry_events.hpp"

namespace formic::bench {

enum class Variant : std::uint8_t {
    Plain,
    Distinct,  ///< The agents are spread over copies of the machine, and no two have equal code.
    Tree,      ///< A behaviour tree.
    Host,      ///< Every update is a C++ lambda, called for one agent at a time.
};

/// The Highway target to run on; the best one if empty.
using VectorTarget = std::optional<std::int64_t>;

/// Sets the tick intervals and pauses of a crowd that has just started.
using Pacing = std::function<void(World&, Population&)>;

Program load_sentry(Variant variant);
World make_world(const WorldOptions& options, VectorTarget target);
std::unique_ptr<Contender> make_formic(std::size_t agents, Variant variant, World world);
std::unique_ptr<Contender> make_formic(std::size_t agents, const Pacing& pacing, World world);
/// The schedule takes the place of the inputs, and must outlive the contender.
std::unique_ptr<Contender> make_formic(std::size_t agents, const Schedule& schedule, World world);

}  // namespace formic::bench
