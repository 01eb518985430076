#include <fstream>
#include <thread>

#include "commands.hpp"
#include "console.hpp"
#include "inspect/live_run.hpp"
#include "inspector/export.hpp"
#include "inspector/page.hpp"
#include "save/parcels.hpp"
#include "tools/scenario/find.hpp"

namespace formic::cli {
namespace {

bool is_recording(const std::string& path) {
    std::string start(runtime::recording_file.magic.size(), '\0');
    std::ifstream(path, std::ios::binary).read(start.data(), static_cast<std::streamsize>(start.size()));
    return start == runtime::recording_file.magic;
}

Status write_export(const InspectCommand& command, inspector::Session& session, Replay& replay,
                    const scenario::Namebook& names) {
    const std::string& path = *command.export_to;
    if (const auto objection = scenario::objection_to_writing(path, {&command.file, 1}, ".html"))
        return error_in(path, *objection);
    if (command.exported_agents.size() > inspector::most_exported_agents)
        return Error(fmt::format("an export can have at most {} agents", inspector::most_exported_agents));
    if (Status reached = replay.seek(session.board.standing().tick); !reached) return reached;
    std::vector<Agent> agents;
    for (const std::string& name : command.exported_agents) {
        const Result<Agent> agent = names.find(replay.world(), name);
        if (!agent) return agent.error();
        if (std::find(agents.begin(), agents.end(), *agent) == agents.end()) agents.push_back(*agent);
    }
    const Result<std::string> page = inspector::export_page(session, std::move(agents), show_progress);
    if (!page) return page.error();
    if (const inspector::Standing end = session.board.standing(); !end.past_note.empty())
        write_note(fmt::format("{}: warning: the page ends at tick {}. {}\n", command.file, end.tick,
                               end.past_note));
    return write_file(path, *page);
}

Status inspect_recording(const InspectCommand& command) {
    if (command.agents || command.seed || command.threads || command.history || command.host ||
        command.paused)
        return error_in(command.file, "a recording takes only --port, --export and --agent");
    Result<Replay> replay = Replay::open(command.file);
    if (!replay) return replay.error();
    const auto names = scenario::Namebook::from_note(replay->note());
    inspector::Session session(title_of(command), naming_by(names));
    if (Status opened = session.open_recording(command.file); !opened) return opened;
    if (command.export_to) return write_export(command, session, *replay, names);
    const auto server = serve(session, command);
    if (!server) return server.error();
    while (!interrupted()) std::this_thread::sleep_for(std::chrono::milliseconds(50));
    return {};
}

}  // namespace

std::string title_of(const InspectCommand& command) {
    return command.file.substr(command.file.rfind('/') + 1);
}

inspector::Naming naming_by(const scenario::Namebook& names) {
    return [names](std::string_view behavior, Agent agent) { return names.name_of(behavior, agent); };
}

Result<std::unique_ptr<inspector::Server>> serve(inspector::Session& session, const InspectCommand& command) {
    auto server = inspector::Server::start(session, static_cast<std::uint16_t>(command.port.value_or(0)));
    if (!server) return server;
    go_live();
    write_note("Open this address in a browser. Ctrl-C ends the inspector.\n");
    write_output((*server)->url() + '\n');
    return server;
}

Status execute(const InspectCommand& command) {
    if (const auto page = inspector::page(); !page) return page.error();
    return is_recording(command.file) ? inspect_recording(command) : inspect_live(command);
}

}  // namespace formic::cli
