// FORMIC_FUZZ_TARGET names the target. With FORMIC_FUZZ_SEEDS, the seeds that it makes go to that folder.
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>

#include <fmt/core.h>

#include "fuzz/input.hpp"
#include "fuzz/targets.hpp"
#include "support/temporary_folder.hpp"

namespace formic::fuzz {
namespace {

struct Target {
    std::string_view name;
    void (*run)(std::string_view input);
    std::vector<std::string> (*seeds)() = nullptr;
};

constexpr auto targets = std::to_array<Target>({{"behavior", behavior},
                                                {"code", code},
                                                {"table", table},
                                                {"scxml", scxml},
                                                {"lua", lua},
                                                {"fuzzy", fuzzy_system},
                                                {"numbers", numbers},
                                                {"automaton", automaton},
                                                {"scenario", scenario_file},
                                                {"inspector", inspector_requests, inspector_seeds},
                                                {"save", save, save_seeds},
                                                {"recording", recording, recording_seeds},
                                                {"checkpoint", checkpoint, checkpoint_seeds}});

const Target& chosen_target() {
    const char* const name = std::getenv("FORMIC_FUZZ_TARGET");
    const auto* found = std::find_if(targets.begin(), targets.end(),
                                     [&](const Target& t) { return name != nullptr && t.name == name; });
    insist(found != targets.end(), "FORMIC_FUZZ_TARGET must name a target");
    return *found;
}

}  // namespace
}  // namespace formic::fuzz

// NOLINTBEGIN(readability-identifier-naming)
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
    const auto& target = formic::fuzz::chosen_target();
    const char* const folder = std::getenv("FORMIC_FUZZ_SEEDS");
    if (folder == nullptr || target.seeds == nullptr) return 0;
    for (int number = 0; const std::string& seed : target.seeds())
        formic::testing::overwrite(fmt::format("{}/made{}", folder, ++number), seed);
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    static const auto& target = formic::fuzz::chosen_target();
    target.run({reinterpret_cast<const char*>(bytes), size});
    return 0;
}
// NOLINTEND(readability-identifier-naming)
