#include "record/explainer.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "program/node_cells.hpp"
#include "runtime/agents/agent_view.hpp"
#include "runtime/interpret/interpreter.hpp"
#include "runtime/world/internals.hpp"

namespace formic::runtime {

using Verdict = TransitionTest::Verdict;

Explainer& Explainer::of(Simulation& simulation) {
    if (auto* const known = find_observer<Explainer>(simulation.observers())) return *known;
    simulation.observers().push_back(std::make_unique<Explainer>(simulation.runners(), simulation.context()));
    return of(simulation);
}

void Explainer::follow(Agent agent) {
    const std::uint32_t earlier = population_of(std::exchange(agent_, agent));
    if (earlier == population_of(agent)) return;
    for (const std::uint32_t population : {earlier, population_of(agent)}) {
        if (population < runners_.size()) runners_[population]->relink_soon();
    }
}

bool Explainer::watches(Interpreter& interpreter) {
    const Evaluator& evaluator = interpreter.evaluator();
    if (agent_.row - evaluator.block().first_row >= evaluator.block().capacity ||
        population_of(agent_) != evaluator.environment().table.index() ||
        !evaluator.environment().table.storage().roster().holds(agent_))
        return false;
    first_row_ = evaluator.block().first_row;
    interpreter_ = &interpreter;
    return true;
}

std::size_t Explainer::place_in(Rows rows) const {
    return static_cast<std::size_t>(std::find(rows.begin(), rows.end(), row()) - rows.begin());
}

// Tests of transitions.

void Explainer::judge(Entry& entry, Verdict verdict, std::string reason) {
    entry.test.verdict = verdict;
    entry.test.reason.text = std::move(reason);
}

void Explainer::transition_tested(const LinkedTransition& transition, Rows rows) {
    if (is_among(rows)) open_test(transition, false);
}

void Explainer::open_test(const LinkedTransition& transition, bool too_late) {
    if (terse) return;
    Evaluator& evaluator = interpreter_->evaluator();
    const ProgramData& program = runner().program();
    const Transition& source = *transition.source;
    Entry& entry = entries_.emplace_back(Entry{&source,
                                               {.state = runner().handles().id_of(transition.state),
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
    if (source.listening && !is_listening(source))
        return judge(entry, Verdict::NotDue, "the node is not waiting, so it misses the event");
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

bool Explainer::is_listening(const Transition& listener) const {
    const ProgramData& program = runner().program();
    const AgentView view(runner().table(), agent_.row);
    const auto is_set = [&](const CellValue& step) { return view.cell(step.cell) == step.value; };
    return std::ranges::any_of(program.memory.states[listener.source].tree, [&](const NodeMemory& memory) {
        const TreeNode& node = program.tree_nodes[memory.source];
        return node.listener && &program.transitions[*node.listener] == &listener &&
               std::ranges::all_of(node.path, is_set) &&
               is_set({node.cell.value_or(0), wait_for_phase::waiting});
    });
}

void Explainer::guard_part_shown(const Field& part, const void* values, Rows rows) {
    if (terse || !is_among(rows)) return;
    const Type type = part.initial.type();
    const Value value =
        value_at(static_cast<const std::byte*>(values) + place_in(rows) * bytes_in(type), type);
    std::vector<Reading>& readings = entries_.back().test.values;
    const auto is_same = [&](const Reading& other) {
        return other.code == part.name && other.value == value;
    };
    if (std::ranges::none_of(readings, is_same)) readings.push_back({part.name, value});
}

void Explainer::guard_passed(const LinkedTransition& transition, Rows rows, const std::int32_t* routes) {
    if (terse || !is_among(rows)) return;
    Entry& entry = entries_.back();
    const auto index = static_cast<std::size_t>(routes != nullptr ? routes[place_in(rows)] : 0);
    if (index >= transition.routes.size())
        return judge(entry, Verdict::NoTarget, "none of its targets was chosen");
    entry.test.target = runner().program().target_of({&transition.source->routes[index], 1});
    if (interpreter_->stepper().is_held_up(transition.routes[index], row()))
        return judge(entry, Verdict::HeldUp, "it waits for an uninterruptible state");
    judge(entry, Verdict::Outranked, "it lost a conflict with another transition");
}

void Explainer::route_taken(const LinkedRoute& route, Rows rows) {
    if (!is_among(rows)) return;
    const LinkedTransition& transition = *route.transition;
    if (route.kind != Route::Kind::Stay && observations_.firings.size() < Observations::most) {
        const Transition* const first = runner().program().transitions.data();
        observations_.firings.push_back({static_cast<std::uint32_t>(transition.source - first),
                                         static_cast<std::uint32_t>(&route - transition.routes.data())});
    }
    const auto found = std::find_if(entries_.rbegin(), entries_.rend(), [&](const Entry& entry) {
        return entry.transition == transition.source;
    });
    if (found != entries_.rend())
        judge(*found, Verdict::Fired, transition.source->listening ? "the node heard the event" : "it fired");
}

void Explainer::event_deferred(const Transition& deferral, Rows rows) {
    if (terse || !is_among(rows)) return;
    const ProgramData& program = runner().program();
    const Event& event = program.events[interpreter_->evaluator().mailroom().key(row()) - first_event_key];
    entries_.push_back({&deferral,
                        {.state = runner().handles().id_of(deferral.source),
                         .cause = deferral.cause,
                         .verdict = Verdict::Deferred,
                         .reason = deferral.where.diagnose(
                             fmt::format("'{}' is kept until the state is left", event.name))}});
}

void Explainer::agent_faulted(Row faulted, const Location& where) {
    if (faulted != row()) return;
    const auto found = std::find_if(entries_.rbegin(), entries_.rend(),
                                    [&](const Entry& entry) { return &entry.transition->where == &where; });
    if (found != entries_.rend()) judge(*found, Verdict::Faulted, "it faulted the agent");
}

void Explainer::conditions_begin() {
    const Evaluator& evaluator = interpreter_->evaluator();
    first_condition_ = entries_.size();
    tested_states_.clear();
    const std::vector<LinkedState>& states = evaluator.environment().linked.states;
    for (std::uint32_t region = 0; region < evaluator.slots().region_count(); ++region) {
        for (StateIndex state = evaluator.region(region)[row()]; state != no_state;
             state = states[state].parent)
            tested_states_.push_back(state);
    }
}

// The agent may have failed the first test, or have left the state, before `transition_tested`.
void Explainer::condition_ends(StateGroupIndex group, std::size_t condition) {
    const Evaluator& evaluator = interpreter_->evaluator();
    const std::vector<LinkedState>& states = evaluator.environment().linked.states;
    const auto state = std::ranges::find_if(
        tested_states_, [&](StateIndex tested) { return states[tested].state_group == group; });
    if (state == tested_states_.end() || !evaluator.block().runs(row())) return;
    const LinkedTransition& transition = *states[*state].conditions[condition];
    const std::span since = std::span(entries_).subspan(first_condition_);
    if (std::ranges::find(since, transition.source, &Entry::transition) != since.end()) return;

    const auto has_changed = [&](StateIndex inner) {
        return interpreter_->stepper().intact_depths(states[inner].region)[row()] != Stepper::unchanged;
    };
    const LinkedRoute& first = transition.routes[0];
    const bool stacks = first.kind == Route::Kind::Push || first.kind == Route::Kind::Pop;
    open_test(transition, has_changed(*state) || (stacks && has_changed(first.domain)));
}

void Explainer::reports_shown() {
    shown_.clear();
    for (Entry& entry : entries_) shown_.push_back(std::move(entry.test));
    entries_.clear();
}

// The rest of a tick.

const Word* Explainer::note(Observations::Note::Kind kind, const std::string& event,
                            const std::vector<Field>& fields, const Word* payload) {
    Observations::Note& added = observations_.notes.emplace_back(Observations::Note{kind, event});
    for (const Field& field : fields) {
        added.fields.push_back({field.name, value_from(payload, field.initial.type())});
        payload += words_in(field.initial.type());
    }
    return payload;
}

void Explainer::block_tick_begins() {
    const Block& block = interpreter_->evaluator().block();
    observations_.tick = context_.ticks;
    observations_.agent = agent_;
    observations_.terse = terse;
    observations_.firings.clear();
    observations_.drives.clear();
    observations_.calls.clear();
    observations_.notes.clear();
    for (const Delivery& delivery : block.inbox) {
        if (delivery.row != row() || observations_.notes.size() == Observations::most) continue;
        const QueuedEvent& event = QueuedEvent::at(block.pool, delivery.event);
        const EventType& event_type = runner().table().event_types()[event.event_type];
        note(Observations::Note::Kind::Received, event_type.name, event_type.fields,
             QueuedEvent::payload(block.pool, delivery.event));
        observations_.notes.back().other = event.sender;
    }
}

void Explainer::block_tick_ends() {
    using Kind = Observations::Note::Kind;
    const Block& block = interpreter_->evaluator().block();
    const std::uint64_t first = std::uint64_t{agent_.row} << 32U;
    for (const auto* order = std::lower_bound(block.outbox_order.begin(), block.outbox_order.end(), first);
         order != block.outbox_order.end() && *order >> 32U == agent_.row; ++order) {
        const Word* const entry = &block.outbox[static_cast<Word>(*order)];
        if (entry[0] == Block::undelivered || observations_.notes.size() == Observations::most) continue;
        const Effect& effect = runner().program().effects[entry[0]];
        const bool logs = effect.kind == Effect::Kind::Log;
        if (!logs && !effect.is_message() && effect.kind != Effect::Kind::Emit) continue;
        if (logs && effect.scripted) {
            note(Kind::Logged, std::string(reinterpret_cast<const char*>(entry + 3), entry[2]), {}, nullptr);
            continue;
        }
        const Kind kind = logs ? Kind::Logged : effect.is_message() ? Kind::Sent : Kind::Emitted;
        const EventType* const event_type =
            effect.scripted ? &runner().table().event_types()[entry[2]] : nullptr;
        const Word* const rest = event_type != nullptr
                                     ? note(kind, event_type->name, event_type->fields, entry + 3)
                                     : note(kind, effect.event.name, effect.event.fields, entry + 2);
        if (effect.kind == Effect::Kind::Send) observations_.notes.back().other = {rest[0], rest[1]};
    }
}

void Explainer::node_driven(const TreeNode& node, Rows rows, Rows succeeded, Rows failed) {
    using Status = Observations::Drive::Status;
    if (!is_among(rows)) return;
    const Status status = is_among(succeeded) ? Status::Success
                          : is_among(failed)  ? Status::Failure
                                              : Status::Running;
    const auto index = static_cast<TreeIndex>(&node - runner().program().tree_nodes.data());
    observations_.drives.push_back({index, status});
}

void Explainer::calculation_called(std::uint32_t calculation, std::span<const float* const> inputs,
                                   Rows rows) {
    const std::size_t place = place_in(rows);
    std::vector<Observations::Call>& calls = observations_.calls;
    if (place == rows.size() || calls.size() == Observations::most) return;
    Observations::Call call{calculation};
    for (const float* input : inputs) call.inputs.push_back(input[place]);
    if (std::find(calls.begin(), calls.end(), call) == calls.end()) calls.push_back(std::move(call));
}

}  // namespace formic::runtime

namespace formic {

Status World::explain(Agent agent) {
    if (simulation_->busy()) return runtime::Simulation::refuse_while_busy("choose the agent to explain");
    if (agent != Agent{} && simulation_->agents().table_of(agent) == nullptr)
        return Error("the handle is not from this world");
    runtime::Explainer::of(*simulation_).follow(agent);
    return {};
}

std::span<const TransitionTest> World::explanation() const {
    const auto* const explainer = runtime::find_observer<runtime::Explainer>(simulation_->observers());
    return explainer != nullptr ? explainer->tests() : std::span<const TransitionTest>();
}

}  // namespace formic
