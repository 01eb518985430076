#include "record/explainer.hpp"

#include <fmt/core.h>

#include "runtime/world/simulation.hpp"

namespace formic::runtime {

using Verdict = TransitionTest::Verdict;

void Witness::judge(Entry& entry, Verdict verdict, std::string reason) {
    entry.test.verdict = verdict;
    entry.test.reason.text = std::move(reason);
}

void Witness::open(const LinkedTransition& transition, Evaluator& evaluator, bool too_late) {
    if (terse) return;
    const Crowd& crowd = *simulation_.crowd_of(agent);
    const ProgramData& program = crowd.program();
    const Transition& source = *transition.source;
    Entry& entry = entries_.emplace_back(Entry{&source,
                                               {.state = crowd.front().id_of(transition.state),
                                                .cause = source.cause,
                                                .target = program.target_of(source.routes),
                                                .reason = source.where.diagnose({})}});
    const auto left = [&](const LinkedTimer* timer) {
        const Flicks deadline = timer != nullptr ? evaluator.column<Flicks>(timer->deadline)[row()] : 0;
        return deadline == never ? never : deadline - evaluator.now();
    };
    const LinkedRoute& first = transition.routes[0];
    if (too_late)
        return judge(entry, Verdict::Outranked, "it was not tested, as another transition had fired first");
    if (const Flicks time = left(transition.timer); time > 0) {
        return judge(entry, Verdict::NotDue,
                     time == never ? "it has fired already in this visit"
                                   : fmt::format("its timer has {:.6g} s to go", to_seconds(time)));
    }
    if (first.kind == Route::Kind::Push &&
        !program.contains(first.domain, evaluator.region(program.states[first.domain].region)[row()]))
        return judge(entry, Verdict::NoTarget, fmt::format("'{}' is not active", program.path(first.domain)));
    if (const Flicks time = left(transition.cooldown); time > 0) {
        return judge(entry, Verdict::CoolingDown,
                     time > longest_time / 2
                         ? "it fires only once, and has done so"
                         : fmt::format("its cooldown has {:.6g} s to go", to_seconds(time)));
    }
    judge(entry, Verdict::ConditionFalse, "its condition is false");
    const Row own = row();
    evaluator.run(transition.narration, Rows(&own, 1));
}

void Witness::read(std::string_view code, const Value& value) {
    if (terse) return;
    std::vector<Reading>& values = entries_.back().test.values;
    const auto is_same = [&](const Reading& other) { return other.code == code && other.value == value; };
    if (std::none_of(values.begin(), values.end(), is_same)) values.push_back({std::string(code), value});
}

void Witness::pass() {
    if (!terse) judge(entries_.back(), Verdict::NoTarget, "none of its targets was chosen");
}

void Witness::choose(const LinkedRoute& route, bool is_held_up) {
    if (terse) return;
    const auto index = static_cast<std::size_t>(&route - route.transition->routes.data());
    entries_.back().test.target =
        simulation_.crowd_of(agent)->program().target_of({&route.transition->source->routes[index], 1});
    is_held_up ? judge(entries_.back(), Verdict::HeldUp, "it waits for an uninterruptible state")
               : judge(entries_.back(), Verdict::Outranked, "it lost a conflict with another transition");
}

void Witness::fire(const LinkedRoute& route) {
    const LinkedTransition& transition = *route.transition;
    if (route.kind != Route::Kind::Stay && observations_.firings.size() < Observations::most) {
        const Transition* const first = simulation_.crowd_of(agent)->program().transitions.data();
        observations_.firings.push_back({static_cast<std::uint32_t>(transition.source - first),
                                         static_cast<std::uint32_t>(&route - transition.routes.data())});
    }
    const auto found = std::find_if(entries_.rbegin(), entries_.rend(), [&](const Entry& entry) {
        return entry.transition == transition.source;
    });
    if (found != entries_.rend()) judge(*found, Verdict::Fired, "it fired");
}

void Witness::fault(const Location& where) {
    const auto found = std::find_if(entries_.rbegin(), entries_.rend(),
                                    [&](const Entry& entry) { return &entry.transition->where == &where; });
    if (found != entries_.rend()) judge(*found, Verdict::Faulted, "it faulted the agent");
}

void Witness::begin_conditions(const Evaluator& evaluator) {
    first_condition_ = entries_.size();
    tested_states_.clear();
    const std::vector<LinkedState>& states = evaluator.environment().linked.states;
    for (std::uint32_t region = 0; region < evaluator.slots().region_count(); ++region) {
        for (StateIndex state = evaluator.region(region)[row()]; state != no_state;
             state = states[state].parent)
            tested_states_.push_back(state);
    }
}

StateIndex Witness::state_on(StateGroupIndex state_group, const LinkedProgram& linked) const {
    const auto found = std::find_if(tested_states_.begin(), tested_states_.end(), [&](StateIndex state) {
        return linked.states[state].state_group == state_group;
    });
    return found != tested_states_.end() ? *found : no_state;
}

bool Witness::has_just_seen(const LinkedTransition& transition) const {
    const std::span since = std::span(entries_).subspan(first_condition_);
    return std::any_of(since.begin(), since.end(),
                       [&](const Entry& entry) { return entry.transition == transition.source; });
}

const Word* Witness::note(Observations::Note::Kind kind, const std::string& event,
                          const std::vector<Field>& fields, const Word* payload) {
    Observations::Note& added = observations_.notes.emplace_back(Observations::Note{kind, event});
    for (const Field& field : fields) {
        added.fields.push_back({field.name, value_from(payload, field.initial.type())});
        payload += words_in(field.initial.type());
    }
    return payload;
}

void Witness::begin_tick(const Block& block) {
    observations_.tick = simulation_.ticks();
    observations_.agent = agent;
    observations_.terse = terse;
    observations_.firings.clear();
    observations_.drives.clear();
    observations_.calls.clear();
    observations_.notes.clear();
    for (const Delivery& delivery : block.inbox) {
        if (delivery.row != row() || observations_.notes.size() == Observations::most) continue;
        const QueuedEvent& letter = QueuedEvent::at(block.pool, delivery.letter);
        const EventType& event_type = simulation_.event_types()[letter.event_type];
        note(Observations::Note::Kind::Received, event_type.name, event_type.fields,
             QueuedEvent::payload(block.pool, delivery.letter));
        observations_.notes.back().other = letter.sender;
    }
}

void Witness::end_tick(const Block& block) {
    using Kind = Observations::Note::Kind;
    const std::uint64_t first = std::uint64_t{agent.row} << 32U;
    for (const auto* order = std::lower_bound(block.outbox_order.begin(), block.outbox_order.end(), first);
         order != block.outbox_order.end() && *order >> 32U == agent.row; ++order) {
        const Word* const entry = &block.outbox[static_cast<Word>(*order)];
        if (entry[0] == Block::undelivered || observations_.notes.size() == Observations::most) continue;
        const Effect& effect = simulation_.crowd_of(agent)->program().effects[entry[0]];
        const bool logs = effect.kind == Effect::Kind::Log;
        if (!logs && !effect.is_message() && effect.kind != Effect::Kind::Emit) continue;
        if (logs && effect.scripted) {
            note(Kind::Logged, std::string(reinterpret_cast<const char*>(entry + 3), entry[2]), {}, nullptr);
            continue;
        }
        const Kind kind = logs ? Kind::Logged : effect.is_message() ? Kind::Sent : Kind::Emitted;
        const EventType* const event_type = effect.scripted ? &simulation_.event_types()[entry[2]] : nullptr;
        const Word* const rest = event_type != nullptr
                                     ? note(kind, event_type->name, event_type->fields, entry + 3)
                                     : note(kind, effect.event.name, effect.event.fields, entry + 2);
        if (effect.kind == Effect::Kind::Send) observations_.notes.back().other = {rest[0], rest[1]};
    }
}

void Witness::drive(const TreeNode& node, Observations::Drive::Status status) {
    const auto index =
        static_cast<TreeIndex>(&node - simulation_.crowd_of(agent)->program().tree_nodes.data());
    observations_.drives.push_back({index, status});
}

void Witness::calculate(std::uint32_t calculation, std::span<const float* const> inputs, Rows rows) {
    const auto place = static_cast<std::size_t>(std::find(rows.begin(), rows.end(), row()) - rows.begin());
    std::vector<Observations::Call>& calls = observations_.calls;
    if (place == rows.size() || calls.size() == Observations::most) return;
    Observations::Call call{calculation};
    for (const float* input : inputs) call.inputs.push_back(input[place]);
    if (std::find(calls.begin(), calls.end(), call) == calls.end()) calls.push_back(std::move(call));
}

std::vector<TransitionTest> Witness::take() {
    std::vector<TransitionTest> tests;
    tests.reserve(entries_.size());
    for (Entry& entry : entries_) tests.push_back(std::move(entry.test));
    entries_.clear();
    return tests;
}

}  // namespace formic::runtime
