#pragma once

#include <cstddef>
#include <memory>

#include "formic_sentry.hpp"
#include "invented/crowd.hpp"

namespace formic::bench::invented {

/// Reads the behaviour that the generator has written.
Program load_machine(std::size_t leaves);
std::unique_ptr<Crowd> make_formic_crowd(const Program& machine, std::size_t agents, VectorTarget target);

}  // namespace formic::bench::invented
