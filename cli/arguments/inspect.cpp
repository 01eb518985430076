#include "inspect/inspect.hpp"

#include "arguments/flags.hpp"

namespace formic::cli {

void add_inspect(CLI::App& parent, Action& action) {
    CLI::App& app =
        *parent.add_subcommand("inspect", "Watch a run or a recording in a browser, and see why agents act");
    auto& command = command_of<InspectCommand>(app, action);
    app.add_option("FILE", command.file, "A behaviour, a scenario or a recording")->required()->type_name("");
    CLI::Option* port =
        add_number(app, {"--port", "P", 0, UINT16_MAX, "The port to listen on (default: any that is free)"},
                   command.port);
    add_cast_flags(app, command.agents, command.host);
    add_world_flags(app, command.seed, command.threads);
    add_number(
        app,
        {"--history", "MB", 0, UINT32_MAX, "Disk space for the recent past, or 0 for none (default: 512)"},
        command.history);
    app.add_flag("--paused", command.paused, "Wait before the first tick");
    CLI::Option* page =
        add_text(app, "--export", command.export_to, "Write a recording as one page, and serve nothing")
            ->type_name("OUT")
            ->excludes(port);
    app.add_option("--agent", command.exported_agents,
                   "Export g, ants.3 or ant#7 in full (default: a sample)")
        ->type_name("AGENT")
        ->allow_extra_args(false)
        ->needs(page);
}

}  // namespace formic::cli
