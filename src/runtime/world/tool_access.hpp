// What Formic's own tools, tests and benchmarks need beyond the public API.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include <formic/world.hpp>

#include "runtime/link/kernels/targets.hpp"

namespace formic::runtime {

/// Holds for the populations that are added afterwards.
void use_vector_target(World& world, std::int64_t target);

/// Fills the world's lists with what has run since the latest tick, which the next one then leaves out.
void show_reports(World& world);

/// Looks up a column whose type is known only at run time. With `List` or `Map`, any items will do.
Result<const detail::ColumnView&> find_column(Population& population, std::string_view name, Type type);
/// The same for a map of these types, or with no `key` a list.
Result<const detail::ColumnView&> find_collection(Population& population, std::string_view name,
                                                  std::optional<Type> key, Type item);

/// Binds a host function whose types are known only at run time.
Status bind(Population& population, std::string_view name, detail::HostFunction function,
            Threading threading);

}  // namespace formic::runtime
