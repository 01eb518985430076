#include "arguments/flags.hpp"

#include <fmt/core.h>

#include "base/number_text.hpp"
#include "runtime/agents/limits.hpp"
#include "tools/scenario/scenario.hpp"

namespace formic::cli {

// CLI11's own conversion would wrap -1 around and read 010 as octal.
CLI::Option* add_number(CLI::App& app, const NumberFlag& flag, std::optional<std::uint64_t>& target) {
    const auto store = [flag, &target](const std::string& text) {
        const auto value = number_from<std::uint64_t>(text);
        if (!value || *value < flag.min || *value > flag.max) {
            throw CLI::ValidationError(fmt::format("{} takes a whole number from {} to {}, not '{}'",
                                                   flag.name, flag.min, flag.max, text));
        }
        target = value;
    };
    return app.add_option_function<std::string>(flag.name, store, flag.help)->type_name(flag.placeholder);
}

CLI::Option* add_text(CLI::App& app, const char* name, std::optional<std::string>& target, const char* help) {
    return app.add_option_function<std::string>(
        name, [&target](const std::string& text) { target = text; }, help);
}

void add_world_flags(CLI::App& app, std::optional<std::uint64_t>& seed,
                     std::optional<std::uint64_t>& threads) {
    add_number(app, {"--seed", "S", 0, UINT64_MAX, "Seed for random numbers (default: the scenario's, or 0)"},
               seed);
    add_number(app, {"--threads", "K", 1, runtime::most_threads, "Threads that share a tick (default: 1)"},
               threads);
}

void add_cast_flags(CLI::App& app, std::optional<std::uint64_t>& agents, std::optional<std::string>& host) {
    add_number(app,
               {"--agents", "N", 0, scenario::max_agents,
                "Agents to spawn (default: 1); in a scenario, the size of its largest group"},
               agents);
    add_text(app, "--host", host, "Take host functions from this Lua file")->type_name("FILE");
}

}  // namespace formic::cli
