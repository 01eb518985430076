#include "inspect/inspect.hpp"

#include <memory>

#include "arguments/flags.hpp"
#include "scenario/scenario.hpp"

namespace formic::cli {

void add_inspect(CLI::App& parent, Action& action) {
    const auto command = std::make_shared<InspectCommand>();
    CLI::App& app =
        *parent.add_subcommand("inspect", "Watch a run or a recording in a browser, and see why agents act");
    app.add_option("FILE", command->file, "A behaviour, a scenario or a recording")
        ->required()
        ->type_name("");
    CLI::Option* port =
        add_number(app, {"--port", "P", 0, UINT16_MAX, "The port to listen on (default: any that is free)"},
                   command->port);
    add_number(app,
               {"--agents", "N", 0, scenario::max_agents,
                "Agents to spawn (default: 1); in a scenario, the size of its largest group"},
               command->agents);
    add_number(app, {"--seed", "S", 0, UINT64_MAX, "Seed for random numbers (default: the scenario's, or 0)"},
               command->seed);
    add_number(app, {"--threads", "K", 1, 256, "Threads that share a tick (default: 1)"}, command->threads);
    add_number(
        app,
        {"--history", "MB", 0, UINT32_MAX, "Disk space for the recent past, or 0 for none (default: 512)"},
        command->history);
    app.add_flag("--paused", command->paused, "Wait before the first tick");
    CLI::Option* page =
        add_text(app, "--export", command->export_to, "Write a recording as one page, and serve nothing")
            ->type_name("OUT")
            ->excludes(port);
    app.add_option("--agent", command->exported_agents,
                   "Export g, ants.3 or ant#7 in full (default: a sample)")
        ->type_name("AGENT")
        ->allow_extra_args(false)
        ->needs(page);
    app.callback([command, &action] { action = [command] { return execute(*command); }; });
}

}  // namespace formic::cli
