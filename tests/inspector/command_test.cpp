// formic inspect
#include <sys/wait.h>

#include <csignal>
#include <cstdio>
#include <thread>

#include "inspector/game.hpp"
#include "support/temporary_folder.hpp"

namespace formic::testing {
namespace {

using ::testing::HasSubstr;

/// The command, running in a folder, until this ends.
class Running {
public:
    Running(const TemporaryFolder& folder, const std::string& arguments)
        : output_(popen(
              ("cd '" + folder / "" + "' && echo $$ && exec '" FORMIC_COMMAND "' " + arguments + " 2>errors")
                  .c_str(),
              "r")),
          process_(std::stoi(read_line())) {}
    Running(const Running&) = delete;
    Running& operator=(const Running&) = delete;
    ~Running() {
        if (output_ == nullptr) return;
        kill(process_, SIGINT);
        EXPECT_EQ(finish(), 0);
    }

    std::string read_line() {
        std::string line;
        for (int c = 0; (c = std::fgetc(output_)) != EOF && c != '\n';) line += static_cast<char>(c);
        return line;
    }
    /// Gives the exit status.
    int finish() {
        while (std::fgetc(output_) != EOF) {
        }
        const int status = pclose(std::exchange(output_, nullptr));
        return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    }

private:
    std::FILE* output_;
    pid_t process_;
};

class InspectCommand : public ::testing::Test {
protected:
    InspectCommand() {
        overwrite(folder_ / "walker.yaml", walker_yaml);
        overwrite(folder_ / "walk.yaml", R"(
agents:
  - {name: lead, behavior: walker.yaml, set: {goal: 10, mood: "</script><!-- é"}}
  - {name: rest, behavior: walker.yaml, count: 20}
steps:
  - tick: 30
  - expect: {lead: {in: walk}}
)");
    }

    int run(const std::string& arguments) { return Running(folder_, arguments).finish(); }

    Json export_with(const std::string& arguments) {
        constexpr std::string_view start = R"(id="formic-export">)";
        EXPECT_EQ(run("inspect walk.rec --export out.html " + arguments), 0)
            << contents_of(folder_ / "errors");
        const std::string html = contents_of(folder_ / "out.html");
        const std::size_t first = html.find(start) + start.size();
        return Json::parse(html.substr(first, html.find('<', first) - first));
    }

    static Json get(const Client& client, const std::string& route) {
        return Json::parse(client.exchange(client.request("GET", "/api/" + route)).body);
    }
    static Json await_notice(const Client& client, const char* kind, const Json& state = {}) {
        for (;; std::this_thread::sleep_for(std::chrono::milliseconds(20))) {
            for (const Json& notice : client.status().value("notices", Json())) {
                if (notice["kind"] == kind && notice.value("state", Json()) == state) return notice;
            }
        }
    }

    TemporaryFolder folder_;
};

TEST_F(InspectCommand, RunsAScenarioAndReloadsItsFiles) {
    Running command(folder_, "inspect walk.yaml --paused --agents 7");
    const Client client(command.read_line());
    EXPECT_EQ(client.status()["tick"], 0);
    EXPECT_EQ(get(client, "search?text=rest.")["total"], 7);
    EXPECT_EQ(get(client, "search?text=walker+lead")["total"], 1);
    overwrite(folder_ / "walker.yaml", std::string(walker_yaml) + "  forgotten:\n");
    EXPECT_EQ(await_notice(client, "reload")["severity"], "info");
    EXPECT_EQ(get(client, "frame")["crowds"][0]["counts"].size(), 5);
    EXPECT_THAT(await_notice(client, "check", "forgotten").value("text", ""), HasSubstr("unreachable"));
    for (const char* order : {R"({"do": "speed", "speed": 20})", R"({"do": "resume"})"})
        EXPECT_EQ(client.exchange(client.command(order)).status, 200);
    EXPECT_EQ(await_notice(client, "scenario")["place"]["line"], 7);
}

TEST_F(InspectCommand, ShowsWhatALuaFunctionDoes) {
    overwrite(folder_ / "caller.lua", R"(return {
  behavior = "caller",
  events = { call = { volume = "float" } },
  initial = "quiet",
  states = {
    quiet = { update = function(self)
      self:send(self, "call", { volume = 3 })
      print("calling")
      self:transition("hoarse")
    end },
    hoarse = {},
  },
})");
    run("run caller.lua --ticks 2 --record walk.rec");
    const Json page = export_with("");
    EXPECT_EQ(page["charts"][0]["arrows"], Json::array());
    EXPECT_EQ(page["charts"][0]["events"].size(), 1);
    const Json marks = page["agents"][0]["history"]["marks"];
    EXPECT_EQ(entry_of(marks, "kind", "sent")["text"], "call(volume = 3) to caller#0");
    EXPECT_EQ(entry_of(marks, "kind", "logged")["text"], "calling");
    EXPECT_THAT(entry_of(marks, "kind", "transition").value("text", ""), HasSubstr("-> hoarse on request"));
}

TEST_F(InspectCommand, ServesARecordingUpToWhereItWasCut) {
    run("run walk.yaml --record walk.rec");
    const std::string whole = contents_of(folder_ / "walk.rec");
    overwrite(folder_ / "cut", whole.substr(0, whole.size() - 10));
    Running command(folder_, "inspect cut");
    const Client client(command.read_line());
    EXPECT_EQ(client.status()["live"], false);
    EXPECT_THAT(client.status().value("pastNote", ""), HasSubstr("cut short"));
    const std::string lead = get(client, "search?text=lead")["agents"][0]["id"];
    EXPECT_EQ(get(client, "frame?tick=11&agent=" + lead)["agent"]["tests"][0]["verdict"], "fired");
    EXPECT_EQ(client.exchange(client.command(R"({"do": "pause"})")).status, 400);
}

TEST_F(InspectCommand, WarnsThatAnExportEndsEarly) {
    run("run walk.yaml --record walk.rec");
    export_with("");
    EXPECT_EQ(contents_of(folder_ / "errors"), "");
    const std::string whole = contents_of(folder_ / "walk.rec");
    overwrite(folder_ / "walk.rec", whole.substr(0, whole.size() - 10));
    export_with("");
    EXPECT_THAT(contents_of(folder_ / "errors"), HasSubstr("walk.rec: warning: the page ends at tick 30."));
}

TEST_F(InspectCommand, ShowsARecordingFromTheFirstReleaseToItsEnd) {
    overwrite(folder_ / "walk.rec",
              contents_of(FORMIC_SOURCE_DIR "/tests/saving/samples/version1/ember.rec"));
    const Json page = export_with("");
    EXPECT_THAT(page["status"].value("pastNote", ""), HasSubstr("From tick 9 on"));
    EXPECT_THAT(contents_of(folder_ / "errors"), HasSubstr("earlier release"));
    EXPECT_EQ(page["frames"].size(), 13);
    const Json& details = page["agents"][0]["details"];
    ASSERT_EQ(details.size(), 13);
    EXPECT_GT(value_in(details[9]["values"], "heat"), 0);
}

TEST_F(InspectCommand, TakesHostFunctionsFromALuaFile) {
    overwrite(folder_ / "asker.yaml",
              "host: {ask: {query: [], returns: float}}\nvars: {answer: 0}\nenter: answer = ask()");
    overwrite(folder_ / "game.lua", "return {ask = function() return 42 end}");
    Running command(folder_, "inspect asker.yaml --host game.lua --paused");
    const Client client(command.read_line());
    const std::string asker = get(client, "search?text=asker")["agents"][0]["id"];
    EXPECT_EQ(value_in(get(client, "frame?agent=" + asker)["agent"]["values"], "answer"), 42);
}

TEST_F(InspectCommand, ExportsChosenAgentsAndKeepsTextAsText) {
    run("run walk.yaml --record walk.rec");
    const Json chosen = export_with("--agent lead --agent rest.3");
    EXPECT_EQ(chosen["frames"].size(), 31);
    EXPECT_EQ(chosen["agents"][1]["name"], "rest.3");
    const Json& lead = chosen["agents"][0];
    EXPECT_EQ(lead["history"]["bands"].back()["tick"], 11);
    EXPECT_EQ(lead["details"][11]["tests"][0]["verdict"], "fired");
    EXPECT_EQ(value_in(lead["details"][0]["values"], "mood"), "</script><!-- é");
    EXPECT_EQ(export_with("")["agents"].size(), 6);
}

TEST_F(InspectCommand, RefusesWhatCannotWork) {
    run("run walk.yaml --record walk.rec");
    overwrite(folder_ / "bad.rec", contents_of(folder_ / "walk.rec").substr(0, 40));
    const Game game;
    for (const auto& [arguments, error] : std::vector<std::pair<std::string, std::string>>{
             {"missing.yaml", "missing.yaml"},
             {"bad.rec", "cut short"},
             {"walk.yaml --export out.html", "takes a recording"},
             {"walk.rec --paused", "takes only"},
             {"walk.rec --export walk.rec", "another name"},
             {"walk.rec --export out.html --agent laed", "did you mean 'lead'"},
             {"walk.yaml --port " + std::to_string(game.client.port), "is in use"},
         }) {
        EXPECT_EQ(run("inspect " + arguments), 2) << arguments;
        EXPECT_THAT(contents_of(folder_ / "errors"), HasSubstr(error));
    }
    EXPECT_FALSE(std::filesystem::exists(folder_ / "out.html"));
}

}  // namespace
}  // namespace formic::testing
