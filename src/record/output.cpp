#include "record/output.hpp"

#include <utility>
#include <vector>

#include <xxhash.h>

namespace formic::runtime {

Output Output::of(SavedReports all, std::uint32_t detailed_rows) {
    if (all.emitted.empty() && all.logged.empty()) return {};
    const std::string bytes = encode(all);
    const auto is_beyond = [&](const auto& item) { return item.agent.row >= detailed_rows; };
    std::erase_if(all.emitted, is_beyond);
    std::erase_if(all.logged, is_beyond);
    return {XXH3_64bits(bytes.data(), bytes.size()), std::move(all)};
}

}  // namespace formic::runtime
