#include <limits>
#include <memory>
#include <sstream>

#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include "arguments/flags.hpp"
#include "base/diagnostics.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "runtime/agents/limits.hpp"
#include "tools/analysis/budget.hpp"
#include "tools/scenario/scenario.hpp"
#include "tools/tune/settings.hpp"

namespace formic::cli {
namespace {

Result<Exit> outcome(Result<Exit> exit) {
    return exit;
}

Result<Exit> outcome(const Status& status) {
    return status ? Result<Exit>(Exit::Fine) : status.error();
}

/// Gives the command for the flags of `app` to fill. If `app` is chosen, `action` executes it.
template <class Command>
Command& command_of(CLI::App& app, Action& action) {
    const auto command = std::make_shared<Command>();
    app.callback([command, &action] { action = [command] { return outcome(execute(*command)); }; });
    return *command;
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

void add_output_flags(CLI::App& app, bool& json, bool& trace) {
    app.add_flag("--json", json, "Print JSON Lines");
    app.add_flag("--trace", trace, "List every transition, and every message that is dropped");
}

void add_run_flags(CLI::App& app, RunFlags& flags) {
    add_world_flags(app, flags.seed, flags.threads);
    add_output_flags(app, flags.json, flags.trace);
}

void add_run(CLI::App& parent, Action& action) {
    CLI::App& app = *parent.add_subcommand("run", "Run a behaviour or a scenario");
    auto& command = command_of<RunCommand>(app, action);
    app.add_option("FILE", command.file, "A behaviour or a scenario")->required()->type_name("");
    add_cast_flags(app, command.agents, command.host);
    add_number(app,
               {"--ticks", "T", 0, scenario::max_ticks,
                "Ticks to run (default: 60); in a scenario, more ticks after its steps"},
               command.ticks);
    add_text(app, "--record", command.record, "Write a recording for 'formic replay'")->type_name("OUT");
    app.add_flag("--watch", command.watch,
                 "Run in real time until Ctrl-C, and reload files as they are saved");
    add_run_flags(app, command.flags);
}

void add_replay(CLI::App& parent, Action& action) {
    CLI::App& app = *parent.add_subcommand("replay", "Run a recording again, and compare it");
    auto& command = command_of<ReplayCommand>(app, action);
    app.add_option("FILE", command.file, "A recording")->required()->type_name("");
    CLI::Option* tick = add_number(
        app,
        {"--tick", "T", 0, std::numeric_limits<std::uint64_t>::max(), "Show the world right after this tick"},
        command.tick);
    add_text(app, "--why", command.why, "List the transitions that were tested for g, ants.3 or ant#7")
        ->type_name("AGENT")
        ->needs(tick);
    app.add_option("--with", command.replacements, "Run this in place of the recorded behaviour of its name")
        ->type_name("BEHAVIOUR")
        ->allow_extra_args(false);
    add_output_flags(app, command.json, command.trace);
}

void add_test(CLI::App& parent, Action& action) {
    CLI::App& app = *parent.add_subcommand("test", "Run scenarios and say which of them pass");
    auto& command = command_of<TestCommand>(app, action);
    app.add_option("PATH", command.paths, "Scenarios, or folders to search for them")
        ->required()
        ->type_name("");
    add_run_flags(app, command.flags);
}

void add_check(CLI::App& parent, Action& action) {
    CLI::App& app = *parent.add_subcommand("check", "Find bugs in behaviours without running them");
    auto& command = command_of<CheckCommand>(app, action);
    app.add_option("PATH", command.paths, "Behaviours, scenarios, or folders to search for behaviours")
        ->required()
        ->type_name("");
    add_number(app,
               {"--effort", "N", 1, analysis::SolverBudget::most_effort,
                "How hard to try before saying 'unknown' (default: 5000)"},
               command.effort);
    app.add_flag("--json", command.json, "Print JSON Lines");
}

void add_graph(CLI::App& parent, Action& action) {
    CLI::App& app =
        *parent.add_subcommand("graph", "Draw a behaviour's states, its curves, or a fuzzy system");
    auto& command = command_of<GraphCommand>(app, action);
    app.add_option("FILE", command.file, "A behaviour, or an FLL or FCL file")->required()->type_name("");
    add_text(app, "--format", command.format,
             "dot (the default) or mermaid for states, svg for a fuzzy system or curves")
        ->check(CLI::IsMember({"dot", "mermaid", "svg"}).description(""))
        ->type_name("dot|mermaid|svg");
    add_text(app, "--fuzzy", command.fuzzy, "Draw this fuzzy system of the behaviour")->type_name("NAME");
    add_text(app, "--curve", command.curve, "Draw this curve of the behaviour")
        ->type_name("NAME")
        ->excludes("--fuzzy");
}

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

void add_disassemble(CLI::App& parent, Action& action) {
    CLI::App& app = *parent.add_subcommand("disassemble", "Show what a behaviour is compiled to");
    auto& command = command_of<DisassembleCommand>(app, action);
    app.add_option("FILE", command.file, "A behaviour")->required()->type_name("");
}

void add_eval(CLI::App& parent, Action& action) {
    CLI::App& app =
        *parent.add_subcommand("eval", "Evaluate a fuzzy system or a network for rows of numbers");
    auto& command = command_of<EvalCommand>(app, action);
    app.add_option("MODEL", command.model, "An FLL, FCL, weights or ONNX file")->required()->type_name("");
    app.add_option("ROWS", command.rows, "A row of inputs a line, or - for standard input")
        ->required()
        ->type_name("");
    add_text(app, "--output,--tensor", command.tensor, "The ONNX tensor to print (default: the first output)")
        ->type_name("TENSOR");
    app.add_flag("--json", command.json, "Print JSON");
}

void add_convert(CLI::App& parent, Action& action) {
    CLI::App& app = *parent.add_subcommand(
        "convert", "Write a behaviour in any format as YAML, or an ONNX network as weights");
    auto& command = command_of<ConvertCommand>(app, action);
    app.add_option("FILE", command.file, "A behaviour, or an ONNX file")->required()->type_name("");
    app.add_option("OUT,-o,--output", command.output, "The file to write (default: standard output)")
        ->type_name("");
    add_text(app, "--tensor", command.tensor, "The ONNX tensor to compute (default: the first policy)")
        ->type_name("TENSOR");
}

void add_tune(CLI::App& parent, Action& action) {
    CLI::App& app = *parent.add_subcommand("tune", "Search for the values that do best in a scenario");
    auto& command = command_of<TuneCommand>(app, action);
    app.add_option("SCENARIO", command.file, "A scenario that has 'tune'")->required()->type_name("");
    for (const tuning::NamedSetting& setting : tuning::named_settings) {
        const std::string flag = tuning::flag_of(setting);
        const auto store = [flag, &command](const std::string& text) { command.settings[flag] = text; };
        app.add_option_function<std::string>(flag, store, std::string(setting.help))
            ->type_name(setting.name == "method" ? "cmaes|genetic" : "X");
    }
    add_number(app, {"--seed", "S", 0, UINT64_MAX, "The first seed (default: the scenario's)"}, command.seed);
    add_number(app, {"--threads", "K", 1, runtime::most_threads, "Runs at a time (default: all cores)"},
               command.threads);
    app.add_option("-o,--output", command.output, "The folder for all files written")->type_name("FOLDER");
    app.add_flag("--resume", command.resume, "Go on from the checkpoint");
    app.add_flag("--json", command.json, "Print JSON Lines");
}

// The command, and each subcommand that was given.
std::vector<const CLI::App*> chosen_commands(const CLI::App& app) {
    std::vector<const CLI::App*> chosen{&app};
    while (!chosen.back()->get_subcommands().empty())
        chosen.push_back(chosen.back()->get_subcommands().front());
    return chosen;
}

std::string usage_problem(const CLI::App& app, const CLI::ParseError& error) {
    const std::vector<std::string> unknown = app.remaining(true);
    if (unknown.empty()) return error.what();
    const CLI::App& scope = *chosen_commands(app).back();
    NearestName nearest(unknown.front());
    for (const CLI::App* command : scope.get_subcommands(nullptr)) nearest.consider(command->get_name());
    for (const CLI::Option* option : scope.get_options()) {
        if (option->nonpositional()) nearest.consider(option->get_name());
    }
    return fmt::format("unexpected argument '{}'{}", unknown.front(), nearest.hint());
}

Exit refuse_or_help(const CLI::App& app, const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) {
        std::ostringstream help;
        app.exit(error, help);
        write_output(help.str());
        return Exit::Fine;
    }
    std::string words;
    for (const CLI::App* command : chosen_commands(app)) words += command->get_name() + ' ';
    write_error(Error(usage_problem(app, error)));
    write_note(fmt::format("Try '{}--help'.\n", words));
    return Exit::BadInput;
}

}  // namespace

Result<Exit> dispatch(int argc, const char* const* argv) {
    CLI::App app("Formic runs, tests, checks, inspects and tunes the behaviours of game characters.",
                 "formic");
    app.set_version_flag("--version", "formic " FORMIC_VERSION, "Print the version and exit");
    app.footer(
        "Exit status: 0 fine, 1 a failed expectation, a fault, a finding or a difference, 2 bad input or "
        "usage.");
    app.require_subcommand(1);
    Action action;
    for (const auto add : {add_run, add_test, add_check, add_graph, add_inspect, add_replay, add_eval,
                           add_convert, add_disassemble, add_tune, add_automaton})
        add(app, action);
    if (argc > 1 && argv[1] == completion_request) {
        write_output(completions(app, {argv + 2, argv + argc}));
        return Exit::Fine;
    }
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return refuse_or_help(app, error);
    }
    return action();
}

}  // namespace formic::cli
