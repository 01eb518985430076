// All that there is to see of one agent.
#include <map>

#include "base/wording.hpp"
#include "inspector/frame.hpp"
#include "runtime/agents/agent_view.hpp"

namespace formic::inspector {
namespace {

using runtime::AgentView;

constexpr std::size_t most_stack_frames = 64;
constexpr std::size_t most_letters = 50;
constexpr std::size_t most_members = 100;

/// Goes through the states that are active or suspended, with their stacks, timers and trees.
class MachineWalk {
public:
    MachineWalk(const runtime::Crowd& crowd, std::uint32_t row)
        : program_(crowd.program()),
          world_now_(crowd.simulation().context().now),
          now_((crowd.holds(row) & runtime::hold::paused) != 0 ? crowd.pacing().paused_at(row) : world_now_) {
        descend(runtime::no_state, runtime::root_state, AgentView(crowd, row), active);
    }

    std::vector<int> active;
    Json stack = Json::array();
    Json timers = Json::array();
    std::map<runtime::TreeIndex, const char*> nodes;

private:
    /// Through the region that `head` is in, from below `outer`.
    void descend(StateIndex outer, StateIndex head, const AgentView& view, std::vector<int>& found) {
        const StateIndex tip = view.innermost(program_.states[head].region);
        if (!program_.contains(head, tip)) return;
        std::vector<StateIndex> chain;
        for (StateIndex state = tip; state != outer; state = program_.states[state].parent)
            chain.push_back(state);
        std::reverse(chain.begin(), chain.end());
        for (const StateIndex state : chain) {
            found.push_back(shown_index(state));
            visit(state, view);
        }
        if (!program_.states[tip].parallel) return;
        for (const StateIndex child : program_.children(tip)) descend(tip, child, view, found);
    }

    void visit(StateIndex index, const AgentView& view) {
        const runtime::State& state = program_.states[index];
        for (const std::uint32_t number : state.transitions) {
            const runtime::Transition& transition = program_.transitions[number];
            if (transition.timer) add_timer(index, transition.cause, *transition.timer, view);
            if (transition.cooldown) add_cooldown(index, transition.cause, *transition.cooldown, view);
        }
        if (state.tree) visit_node(index, *state.tree, true, view);
        for (runtime::WordPool::Id id = state.stack ? view.cell(*state.stack) : 0;
             id != 0 && stack.size() < most_stack_frames; id = view.in_frame(state, id).frame().below()) {
            const std::size_t place = stack.size();
            stack.push_back(Json{{"owner", shown_index(index)}});
            std::vector<int> suspended;
            descend(index, index, view.in_frame(state, id), suspended);
            stack[place]["states"] = suspended;
        }
    }

    // Children that take turns share their cells, so a cell counts only for the one whose turn it is.
    void visit_node(StateIndex state, runtime::TreeIndex index, bool has_turn, const AgentView& view) {
        const runtime::TreeNode& node = program_.tree_nodes[index];
        const bool running = has_turn && view.is_running(node);
        if (running) nodes.emplace(index, view.is_suspended() ? "suspended" : "running");
        if (node.timer) {
            const std::string text = fmt::format("{} {}", info_of(node.kind).name, node.label);
            if (node.kind == TreeKind::Cooldown) {
                add_cooldown(state, text, *node.timer, view);
            } else if (running) {
                add_timer(state, text, *node.timer, view);
            }
        }
        for (runtime::Word number = 1; const runtime::TreeIndex child : node.children) {
            visit_node(state, child, running && (!node.numbers_child() || view.cell(*node.cell) == number),
                       view);
            ++number;
        }
    }

    void add_timer(StateIndex state, const std::string& text, const runtime::Timer& timer,
                   const AgentView& view) {
        const Flicks deadline = view.clock(timer.deadline);
        if (deadline == never || deadline == unarmed) return;
        add(state, text, deadline - (view.is_suspended() ? 0 : now_), false,
            view.is_suspended() || now_ != world_now_);
    }

    void add_cooldown(StateIndex state, const std::string& text, const runtime::Timer& timer,
                      const AgentView& view) {
        const Flicks end = view.cooldown(timer.deadline);
        const bool is_for_ever = end > longest_time / 2;
        if (end > now_ && !is_for_ever) add(state, text, end - now_, true, now_ != world_now_);
    }

    void add(StateIndex state, const std::string& text, Flicks left, bool cooldown, bool frozen) {
        timers.push_back({{"state", shown_index(state)},
                          {"text", text},
                          {"left", to_seconds(std::max<Flicks>(left, 0))},
                          {"cooldown", cooldown},
                          {"frozen", frozen}});
    }

    const runtime::ProgramData& program_;
    Flicks world_now_;
    Flicks now_;
};

Json describe_mail(Lens& lens, const runtime::Crowd& crowd, Agent agent) {
    struct Waiting {
        Flicks due;
        std::uint64_t serial;
        Agent sender;
        runtime::EventTypeId event_type;
        const runtime::Word* payload;
    };
    std::vector<Waiting> mail;
    const runtime::Storage& storage = crowd.storage();
    if (storage.has(storage.slots().kept)) {
        const runtime::WordPool& pool = crowd.block_of(agent.row).pool;
        for (auto kept = storage.values<runtime::EventQueue>(storage.slots().kept)[agent.row];
             kept.size > 0;) {
            const runtime::WordPool::Id id = kept.pop(pool);
            const runtime::QueuedEvent& letter = runtime::QueuedEvent::at(pool, id);
            mail.push_back(
                {-1, mail.size(), letter.sender, letter.event_type, runtime::QueuedEvent::payload(pool, id)});
        }
    }
    lens.simulation().post_office().for_each(
        [&](const runtime::Message& message, const runtime::Word* payload) {
            if (message.receiver == agent)
                mail.push_back({message.due, message.serial, message.sender, message.event_type, payload});
        });
    std::sort(mail.begin(), mail.end(), [](const Waiting& a, const Waiting& b) {
        return a.due != b.due ? a.due < b.due : a.serial < b.serial;
    });
    Json list = Json::array();
    for (Waiting& letter : std::span(mail).first(std::min(mail.size(), most_letters))) {
        const runtime::EventType& event_type = lens.simulation().event_types()[letter.event_type];
        Json fields = Json::array();
        for (const runtime::Field& field : event_type.fields) {
            fields.push_back(
                lens.show(field.name, runtime::value_from(letter.payload, field.initial.type())));
            letter.payload += words_in(field.initial.type());
        }
        list.push_back(
            {{"event", event_type.name},
             {"sender", lens.refer_to(letter.sender)},
             {"due", to_seconds(std::max<Flicks>(letter.due - lens.simulation().context().now, 0))},
             {"fields", std::move(fields)}});
    }
    return list;
}

Json describe_test(Lens& lens, const runtime::Crowd& crowd, const TransitionTest& test) {
    const runtime::ProgramData& program = crowd.program();
    const StateIndex state = crowd.front().state_of(test.state);
    const std::vector<std::uint32_t>& own = program.states[state].transitions;
    const auto transition = std::find_if(own.begin(), own.end(), [&](std::uint32_t index) {
        if (program.transitions[index].cause != test.cause) return false;
        const Diagnostic place = program.transitions[index].where.diagnose({});
        return place.line == test.reason.line && place.column == test.reason.column;
    });
    if (transition == own.end()) return nullptr;  // It was tested before a reload.
    Json values = Json::array();
    for (const Reading& reading : test.values) values.push_back(lens.show(reading.code, reading.value));
    return {
        {"transition", *transition},     {"state", shown_index(state)},          {"cause", test.cause},
        {"target", test.target},         {"verdict", spelling_of(test.verdict)}, {"reason", test.reason.text},
        {"place", json_of(test.reason)}, {"values", std::move(values)}};
}

void add_testimony(Lens& lens, const runtime::Crowd& crowd, const Testimony& testimony, MachineWalk& walk,
                   Json& detail) {
    using Status = runtime::Observations::Drive::Status;
    for (const auto& [node, status] : testimony.observations.drives) {
        if (status != Status::Running)
            walk.nodes.emplace(node, status == Status::Success ? "success" : "failure");
    }
    for (const TransitionTest& test : testimony.tests) {
        if (Json shown = describe_test(lens, crowd, test); !shown.is_null())
            detail["tests"].push_back(std::move(shown));
    }
    for (const auto& [calculation, inputs] : testimony.observations.calls) {
        if (Json shown = testimony.chart.explain_call(calculation, inputs); !shown.is_null())
            detail["fuzzy"].push_back(std::move(shown));
    }
}

}  // namespace

Json describe_agent(Lens& lens, Agent agent) {
    const runtime::Crowd* const crowd = lens.simulation().crowd_of_living(agent);
    if (crowd == nullptr) return nullptr;
    const runtime::ProgramData& program = crowd->program();
    Json detail = lens.refer_to(agent);
    for (const char* list : {"nodes", "values", "members", "tests", "fuzzy"}) detail[list] = Json::array();
    detail["tick"] = lens.world().ticks();
    detail["behavior"] = program.name;
    detail["chart"] = lens.chart_of(*crowd).id;
    detail["status"] = spelling_of(crowd->population().status(agent));
    const Vec2 position = position_of(*crowd, agent.row);
    const bool placed = program.position && std::isfinite(position.x) && std::isfinite(position.y);
    detail["position"] = placed ? json_of_plain(position) : Json();
    for (std::uint32_t index = 0; const runtime::Variable& variable : program.variables) {
        if (variable.is_column() || variable.role == Role::Param)
            detail["values"].push_back(lens.show(variable.name, crowd->variables().get(index, agent.row)));
        ++index;
    }
    detail["mail"] = describe_mail(lens, *crowd, agent);
    detail["leader"] = lens.refer_to(lens.world().leader(agent));
    for (const Agent member : lens.simulation().squads().members_of(agent)) {
        if (detail["members"].size() == most_members) break;
        if (member != Agent{}) detail["members"].push_back(lens.refer_to(member));
    }

    MachineWalk walk(*crowd, agent.row);
    const std::optional<Testimony> testimony = lens.testimony_of(agent);
    detail["explained"] = testimony && !testimony->observations.terse;
    if (testimony) add_testimony(lens, *crowd, *testimony, walk, detail);
    for (const auto& [node, status] : walk.nodes)
        detail["nodes"].push_back({{"node", node}, {"status", status}});
    detail["active"] = walk.active;
    detail["stack"] = std::move(walk.stack);
    detail["timers"] = std::move(walk.timers);
    return detail;
}

}  // namespace formic::inspector
