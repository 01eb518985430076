// All that there is to see of one agent.
#include <map>
#include <set>

#include "base/wording.hpp"
#include "inspector/claims.hpp"
#include "inspector/frame.hpp"
#include "program/node_cells.hpp"
#include "runtime/agents/column_cursor.hpp"

namespace formic::inspector {
namespace {

using runtime::AgentView;

constexpr std::size_t most_stack_frames = 64;
constexpr std::size_t most_letters = 50;
constexpr std::size_t most_members = 100;

/// Lists the states that are active or suspended, with their stacks, timers, trees and claims.
class MemoryLister : public runtime::MemoryVisitor {
public:
    MemoryLister(const Lens& lens, const runtime::AgentTable& table, std::uint32_t row, Flicks now)
        : lens_(lens),
          is_paused_((table.holds(row) & runtime::hold::paused) != 0 && table.pacing().paused_at(row) != now),
          now_(is_paused_ ? table.pacing().paused_at(row) : now) {
        visit_memory(table, row, *this);
    }

    void state(StateIndex index, const AgentView& view) {
        if (!is_shown(view)) return;
        in_use_.insert(index);
        states_[view.frame_id()].insert(shown_index(index));
    }
    void field(StateIndex state, const runtime::MemoryField& field, const AgentView& view) {
        if (field.kind == runtime::MemoryField::Kind::Bookmark && view.get(field) != 0) {
            const runtime::NodeMemory& node =
                view.program().memory.states[state].tree[field.place.value_or(0)];
            bookmarks_.push_back(
                {{"state", shown_index(state)}, {"node", node.source}, {"child", view.get(field) - 1}});
        }
        if (!field.is_timer() || !is_shown(view) || !in_use_.contains(state)) return;
        const Flicks deadline = view.get(field);
        const bool is_cooldown = field.kind == runtime::MemoryField::Kind::Cooldown;
        const bool is_for_ever = deadline > longest_time / 2;
        if (is_cooldown ? deadline <= now_ || is_for_ever : deadline == never || deadline == unarmed) return;
        const Flicks left = deadline - (stops_.empty() ? present_of(view) : stops_.back().since);
        timers_.emplace(state, Json{{"state", shown_index(state)},
                                    {"text", field.text},
                                    {"left", to_seconds(std::max<Flicks>(left, 0))},
                                    {"cooldown", is_cooldown},
                                    {"frozen", view.is_suspended() || is_paused_ || !stops_.empty()}});
    }
    void node(const runtime::NodeMemory& node, runtime::Word progress, const AgentView& view) {
        while (!stops_.empty() && &node >= stops_.back().end) stops_.pop_back();
        if (progress == 0 || !is_shown(view)) return;
        const char* status = "running";
        if (node.kind == TreeKind::WaitFor && progress == runtime::wait_for_phase::waiting)
            status = "waiting";
        if (node.kind == TreeKind::Claim && !is_held(progress)) status = "waiting";
        const bool is_suspended = view.is_suspended() || !stops_.empty();
        nodes.emplace(node.source, is_suspended ? "suspended" : status);
        if (node.kind == TreeKind::Claim) add_claim(node, progress, is_suspended, view);
    }
    void end_tree(StateIndex /*state*/, const AgentView& /*view*/) { stops_.clear(); }
    void frame(StateIndex owner, const AgentView& view) {
        if (frames_.size() == most_stack_frames) return;
        frames_.emplace(owner, view.frame_id());
        states_.try_emplace(view.frame_id());
    }

    /// Outer states come first in each list.
    void add_to(Json& detail) {
        for (const auto& [node, status] : nodes)
            detail["nodes"].push_back({{"node", node}, {"status", status}});
        detail["active"] = states_[0];
        detail["claims"] = std::move(claims_);
        detail["bookmarks"] = std::move(bookmarks_);
        for (const auto& [owner, id] : frames_)
            detail["stack"].push_back({{"owner", shown_index(owner)}, {"states", states_[id]}});
        for (auto& [state, timer] : timers_) detail["timers"].push_back(std::move(timer));
    }

    std::map<runtime::TreeIndex, const char*> nodes;

private:
    /// A claim whose child stands still until the resource is granted.
    struct Stop {
        const runtime::NodeMemory* end;  ///< Of the nodes below it.
        Flicks since;
    };

    static bool is_held(runtime::Word phase) {
        return phase == runtime::claim_phase::granted || phase == runtime::claim_phase::holding;
    }

    // The clocks in a frame count from its suspension.
    [[nodiscard]] Flicks present_of(const AgentView& view) const { return view.is_suspended() ? 0 : now_; }

    void add_claim(const runtime::NodeMemory& memory, runtime::Word phase, bool is_suspended,
                   const AgentView& view) {
        const runtime::TreeNode& node = view.program().tree_nodes[memory.source];
        const Flicks since =
            view.get({.kind = runtime::MemoryField::Kind::Moment, .column = node.claim->since});
        const bool waits = phase == runtime::claim_phase::waiting;
        const char* const status = is_held(phase) ? "holding" : "waiting";
        claims_.push_back({{"node", memory.source},
                           {"resource", view.program().remotes[node.claim->capacity].variable},
                           {"owner", lens_.refer_to(owner_of(node, view))},
                           {"status", is_suspended ? "suspended" : status},
                           {"waited", waits && !is_suspended ? to_seconds(now_ - since) : 0.0},
                           {"priority", json_of(priority_of(node, view))}});
        if (waits || phase == runtime::claim_phase::granted) stops_.push_back({&memory + memory.size, since});
    }

    [[nodiscard]] bool is_shown(const AgentView& view) const {
        return !view.is_suspended() || states_.contains(view.frame_id());
    }

    const Lens& lens_;
    bool is_paused_;
    Flicks now_;
    std::set<StateIndex> in_use_;
    std::map<runtime::WordPool::Id, std::set<int>> states_;  // By frame, with 0 for the active ones.
    std::multimap<StateIndex, runtime::WordPool::Id> frames_;
    std::multimap<StateIndex, Json> timers_;
    std::vector<Stop> stops_;  // Around the node that is being visited.
    Json claims_ = Json::array();
    Json bookmarks_ = Json::array();
};

Json describe_mail(Lens& lens, const runtime::AgentTable& table, Agent agent) {
    struct Waiting {
        Flicks due;
        std::uint64_t serial;
        Agent sender;
        runtime::EventTypeId event_type;
        const runtime::Word* payload;
        const char* kept = nullptr;
    };
    std::vector<Waiting> mail;
    table.for_each_kept_event(agent.row,
                              [&](const runtime::QueuedEvent& event, const runtime::Word* payload) {
                                  mail.push_back({-1, mail.size(), event.sender, event.event_type, payload,
                                                  event.reach.is_deferred ? "deferred" : "held_up"});
                              });
    lens.simulation().post_office().for_each_to(agent, [&](const runtime::Message& message,
                                                           const runtime::Word* payload) {
        const bool frozen =
            runtime::is_timer(message) && (table.holds(agent.row) & runtime::hold::paused) != 0;
        const Flicks stood =
            frozen ? lens.simulation().context().now - table.pacing().paused_at(agent.row) : 0;
        mail.push_back({message.due + stood, message.serial, message.sender, message.event_type, payload});
    });
    std::ranges::sort(mail, [](const Waiting& a, const Waiting& b) {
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
             {"kept", letter.kept != nullptr ? Json(letter.kept) : Json()},
             {"fields", std::move(fields)}});
    }
    return list;
}

Json describe_test(Lens& lens, const runtime::AgentTable& table, const TransitionTest& test) {
    const runtime::ProgramData& program = table.program();
    const StateIndex state = lens.simulation().handles_of(table).state_of(test.state);
    const std::vector<std::uint32_t>& own = program.states[state].transitions;
    const auto transition = std::ranges::find_if(own, [&](std::uint32_t index) {
        if (program.transitions[index].cause != test.cause) return false;
        const Diagnostic place = program.transitions[index].where.diagnose({});
        return place.line == test.reason.line && place.column == test.reason.column;
    });
    const bool is_deferral = test.verdict == TransitionTest::Verdict::Deferred;
    if (transition == own.end() && !is_deferral) return nullptr;  // It was tested before a reload.
    Json values = Json::array();
    for (const Reading& reading : test.values) values.push_back(lens.show(reading.code, reading.value));
    return {{"transition", is_deferral ? Json() : Json(*transition)},
            {"state", shown_index(state)},
            {"cause", test.cause},
            {"target", test.target},
            {"verdict", spelling_of(test.verdict)},
            {"reason", test.reason.text},
            {"place", json_of(test.reason)},
            {"values", std::move(values)}};
}

void add_testimony(Lens& lens, const runtime::AgentTable& table, const Testimony& testimony,
                   MemoryLister& memory, Json& detail) {
    using Status = runtime::Observations::Drive::Status;
    for (const auto& [node, status] : testimony.observations.drives) {
        if (status != Status::Running)
            memory.nodes.emplace(node, status == Status::Success ? "success" : "failure");
    }
    for (const TransitionTest& test : testimony.tests) {
        if (Json shown = describe_test(lens, table, test); !shown.is_null())
            detail["tests"].push_back(std::move(shown));
    }
    for (const auto& [calculation, inputs] : testimony.observations.calls) {
        if (Json shown = testimony.chart.explain_call(calculation, inputs); !shown.is_null())
            detail["fuzzy"].push_back(std::move(shown));
    }
}

}  // namespace

Json describe_agent(Lens& lens, Agent agent) {
    const runtime::AgentTable* const table = lens.simulation().agents().table_of_living(agent);
    if (table == nullptr) return nullptr;
    const runtime::ProgramData& program = table->program();
    Json detail = lens.refer_to(agent);
    for (const char* list : {"nodes", "values", "members", "tests", "fuzzy", "stack", "timers"})
        detail[list] = Json::array();
    detail["tick"] = lens.world().ticks();
    detail["behavior"] = program.name;
    detail["chart"] = lens.chart_of(*table).id;
    detail["status"] = spelling_of(lens.simulation().population_of(*table).status(agent));
    const Vec2 position = position_of(*table, agent.row);
    const bool placed = program.position && std::isfinite(position.x) && std::isfinite(position.y);
    detail["position"] = placed ? json_of_plain(position) : Json();
    for (std::uint32_t index = 0; const runtime::Variable& variable : program.variables) {
        if (variable.is_column() || variable.role == Role::Param)
            detail["values"].push_back(lens.show(*table, index, agent.row));
        ++index;
    }
    detail["mail"] = describe_mail(lens, *table, agent);
    detail["resources"] = describe_resources(lens, *table, agent);
    detail["leader"] = lens.refer_to(lens.world().leader(agent));
    for (const Agent member : lens.simulation().squads().members_of(agent)) {
        if (detail["members"].size() == most_members) break;
        if (member != Agent{}) detail["members"].push_back(lens.refer_to(member));
    }

    MemoryLister memory(lens, *table, agent.row, lens.simulation().context().now);
    const std::optional<Testimony> testimony = lens.testimony_of(agent);
    detail["explained"] = testimony && !testimony->observations.terse;
    if (testimony) add_testimony(lens, *table, *testimony, memory, detail);
    memory.add_to(detail);
    return detail;
}

}  // namespace formic::inspector
