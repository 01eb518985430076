#include "inspector/frame.hpp"
#include "inspector/server.hpp"
#include "inspector/session.hpp"

namespace formic::inspector {
namespace {

constexpr std::size_t sampled_agents = 6;
constexpr std::size_t most_frames = 200;
constexpr std::uint32_t most_exported_dots = 1000;
constexpr std::size_t most_details = 6000;

void add_sample(const runtime::Simulation& simulation, std::vector<Agent>& chosen) {
    std::vector<std::vector<Agent>> populations;
    const auto choose = [&](Agent agent, std::size_t most) {
        if (chosen.size() < most && std::ranges::find(chosen, agent) == chosen.end()) chosen.push_back(agent);
    };
    for (const runtime::AgentTable* const table : simulation.agents().tables()) {
        std::vector<Agent>& living = populations.emplace_back();
        for (std::uint32_t row = 0; row < table->storage().rows(); ++row) {
            const Agent agent = table->storage().agent_at(row);
            if (agent != Agent{}) living.push_back(agent);
            if (simulation.population_of(*table).status(agent) == AgentStatus::Faulted)
                choose(agent, sampled_agents / 2);
        }
    }
    for (std::size_t round = 0; round < sampled_agents; ++round) {
        for (const std::vector<Agent>& living : populations) {
            if (!living.empty()) choose(living[living.size() * round / sampled_agents], sampled_agents);
        }
    }
}

class Exporter {
public:
    Exporter(Session& session, std::vector<Agent> agents, const Progress& progress)
        : session_(session),
          playhead_(session.archive, session.atlas, session.naming),
          agents_(std::move(agents)),
          progress_(progress) {
        const std::uint64_t last = session.board.standing().tick;
        const Lens& end = playhead_.go(last, {});
        ticks_ = playhead_.ticks();
        std::erase_if(ticks_, [&](std::uint64_t tick) { return tick > last; });
        if (agents_.empty()) add_sample(end.simulation(), agents_);
        if (agents_.empty()) add_sample(playhead_.go(ticks_[ticks_.size() / 2], {}).simulation(), agents_);
    }

    Json gather() {
        Json all{{"status", session_.board.describe()}};
        for (const char* list : {"charts", "frames", "agents"}) all[list] = Json::array();
        for (std::size_t index = 0; index < ticks_.size(); ++index) {
            if (!has_frame(index)) continue;
            const FrameRequest request{.most_dots = most_exported_dots, .always_drawn = agents_};
            all["frames"].push_back(WorldFrame::of(playhead_.go(ticks_[index], {}), request).describe());
            progress_(index, total());
        }
        for (const Agent agent : agents_) all["agents"].push_back(follow(agent, all["agents"].size() + 1));
        for (std::size_t id = 0; const PageChart* chart = session_.atlas.find(id); ++id)
            all["charts"].push_back(chart->describe());
        return all;
    }

private:
    [[nodiscard]] std::uint64_t total() const { return ticks_.size() * (agents_.size() + 1); }
    [[nodiscard]] bool has_frame(std::size_t index) const {
        return index % ((ticks_.size() - 1) / most_frames + 1) == 0 || index + 1 == ticks_.size();
    }

    Json follow(Agent agent, std::size_t pass) {
        const std::size_t share = most_details / agents_.size();
        const auto is_transition = [](const JournalEntry::Mark& mark) {
            return std::string_view(mark.kind) == "transition";
        };
        Journal journal;
        Json details = Json::array();
        std::size_t extra = 0;
        for (std::size_t index = 0; index < ticks_.size(); ++index) {
            Lens& lens = playhead_.go(ticks_[index], agent);
            JournalEntry moment = JournalEntry::of(lens, agent);
            const bool wanted = ticks_.size() <= share || has_frame(index) ||
                                (std::ranges::any_of(moment.marks, is_transition) && extra++ < share);
            if (wanted && moment.chart != nullptr) details.push_back(describe_agent(lens, agent));
            journal.add(std::move(moment));
            progress_(pass * ticks_.size() + index, total());
        }
        if (details.empty()) require(Error("one of the agents is not alive in any tick that is exported"));
        Json shown{{"history", journal.describe(ticks_.front(), ticks_.back(), false)}};
        for (const char* key : {"id", "name", "behavior"}) shown[key] = details[0][key];
        shown["details"] = std::move(details);
        return shown;
    }

    Session& session_;
    Playhead playhead_;
    std::vector<Agent> agents_;
    const Progress& progress_;
    std::vector<std::uint64_t> ticks_;
};

}  // namespace

Result<std::string> export_page(Session& session, std::vector<Agent> agents, const Progress& progress) {
    constexpr std::string_view head = "<head>";
    const auto html = page();
    if (!html) return html.error();
    if (html->find(head) == std::string_view::npos) return Error("the inspector's page has no <head>");
    const std::size_t place = html->find(head) + head.size();
    std::string file(html->substr(0, place));
    // A browser looks for the encoding only near the start.
    file += R"(<meta charset="utf-8"><script type="application/json" id="formic-export">)";
    try {
        // With no `<` in it, nothing from a file can end the element or start a comment.
        for (const char c : to_text(Exporter(session, std::move(agents), progress).gather()))
            file += c == '<' ? std::string_view("\\u003c") : std::string_view(&c, 1);
    } catch (const RequestError& refusal) {
        return Error(refusal.text);
    }
    return file.append("</script>").append(html->substr(place));
}

}  // namespace formic::inspector
