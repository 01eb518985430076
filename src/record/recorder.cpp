#include "record/recorder.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include <xxhash.h>

#include "runtime/agents/column_cursor.hpp"
#include "runtime/world/internals.hpp"
#include "runtime/world/items.hpp"
#include "save/hash.hpp"
#include "save/saved_reports.hpp"

namespace formic::runtime {
namespace {

using ParcelKind = ParcelHead::Kind;

// Whether the code that one of its agents runs can neither read nor change the columns of another.
bool keeps_to_itself(const ProgramData& program) {
    return program.remotes.empty() && program.kinds_asked.empty() && program.host.empty() &&
           std::none_of(program.effects.begin(), program.effects.end(), [](const Effect& effect) {
               return effect.kind == Effect::Kind::Spawn || effect.kind == Effect::Kind::Despawn;
           });
}

Status check_recordable(const ProgramData& program) {
    const auto has_source = [](const auto& script) { return script->has_source(); };
    if (!program.script || std::ranges::all_of(program.script->scripts, has_source)) return {};
    return Error("a recording cannot hold the functions of '" + program.name + "'; load it from a file");
}

act::Return runs_in(const detail::Batch& batch) {
    act::Return returned;
    for (std::size_t i = 0; i < batch.agents.size(); ++i) {
        const detail::TaskCall& call = batch.tasks[i];
        returned.results.push_back(static_cast<char>(call.result));
        if (call.value == nullptr || !*call.value) continue;
        returned.values.resize(batch.agents.size());
        returned.values[i] = plain_task_value(*call.value);
    }
    return returned;
}

act::GiveLists lists_in(const detail::Batch& batch) {
    act::GiveLists given;
    for (std::size_t i = 0; i < batch.agents.size(); ++i) {
        auto* const row = static_cast<std::byte*>(batch.results) + i * batch.result_shape->width();
        given.lists.push_back({items_of({*batch.result_shape, row})});
    }
    return given;
}

Keyframe::Behavior describe_behavior(const PopulationRunner& runner) {
    const Origin& origin = runner.program().origin;
    Keyframe::Behavior behavior{{{}, origin.given, origin.own, origin.on_disk}};
    for (const auto& [path, source] : origin.files)
        behavior.source.files.push_back({path, source->name(), source->text()});
    for (std::uint32_t function = 0; function < runner.program().host.size(); ++function) {
        if (!runner.host().is_bound(function)) continue;
        behavior.bound.push_back({runner.program().host[function].name,
                                  runner.host().all()[function].threading == Threading::ThreadSafe});
    }
    return behavior;
}

}  // namespace

act::Request act::Request::of(const HostRequest& request, const EventTypes& event_types,
                              std::span<const Word> payload) {
    const Message& m = request.message;
    return {request.kind,
            request.population,
            request.agent,
            request.leader,
            {m.due, 0, m.sender, m.receiver, 0, m.label, m.from_host, m.counted, m.cancellable},
            SavedEventType::of(event_types[m.event_type]),
            {payload.begin(), payload.end()}};
}

act::Call act::Call::of(const HostDeclaration& function, const detail::Batch& batch) {
    Call call{population_of(batch.agents[0]), function.name, batch.phase};
    for (const Agent agent : batch.agents) call.rows.push_back(agent.row);
    if (function.arguments.empty() || batch.phase != detail::TaskPhase::Start) return call;
    call.arguments.resize(call.rows.size());
    for (const void* const* column = batch.arguments; const Type type : function.arguments) {
        const auto* next = static_cast<const char*>(*column++);
        for (std::uint32_t& digest : call.arguments) {
            digest = static_cast<std::uint32_t>(XXH3_64bits_withSeed(next, bytes_in(type), digest));
            next += bytes_in(type);
        }
    }
    return call;
}

Status Recorder::open() {
    unwritten_ = signature_of(recording_file);
    write(ParcelKind::Note, options_.note);
    write_keyframe(ParcelKind::Jump);
    if (!status_) return status_;
    auto file = replace_file(path_, std::exchange(unwritten_, {}));
    if (!file) return file.error();
    file_ = std::move(*file);
    return {};
}

Status Recorder::close() {
    simulation_.take_completions();
    if (jumped_) write_keyframe(ParcelKind::Jump);
    find_writes();
    if (!acts_.empty()) write_passage(ParcelKind::Acts);
    write_keyframe(ParcelKind::End);
    return status_;
}

void Recorder::note(Act act) {
    if (listens()) acts_.push_back(std::move(act));
}

void Recorder::agents_created(const AgentTable& table, std::span<const Agent> agents) {
    if (!listens()) return;
    note(act::Create{table.index(), static_cast<std::uint32_t>(agents.size())});
    trackers_[table.index()].catch_up(table, agents);
}

void Recorder::param_set(const AgentTable& table, Agent agent, const NamedValue& param) {
    const SavedValue value{std::string(param.name), param.value};
    note(agent != Agent{} ? Act(act::Override{agent, value}) : Act(act::SetParam{table.index(), value}));
}

void Recorder::task_completed(const detail::TaskRun& run, detail::TaskResult result) {
    const AgentTable& table = *simulation_.agents().table_of(run.agent);
    const std::vector<WordPool::Id> tasks = tasks_of(table, run.agent.row);
    const auto place =
        static_cast<std::uint32_t>(std::find(tasks.begin(), tasks.end(), run.record) - tasks.begin());
    note(act::Complete{run.agent, place, result == detail::TaskResult::Success,
                       TaskRecord::value_of(table.block_of(run.agent.row).tasks, run.record)});
}

void Recorder::world_replaced() {
    jumped_ = true;
    acts_.clear();
    output_ = {};
}

void Recorder::begin(Act act) {
    turn_ = {};  // An exception may have ended a tick.
    has_unseen_writes_ = false;
    if (jumped_) write_keyframe(ParcelKind::Jump);
    find_writes();
    note(std::move(act));
}

// A tool may look at them between ticks too, which a replay does not repeat.
void Recorder::reports_shown() {
    if (!std::exchange(is_ending_tick_, false) && listens()) take_output();
}

void Recorder::take_output() {
    SavedReports more = capture_reports(simulation_.pending_reports());
    std::ranges::move(more.emitted, std::back_inserter(output_.emitted));
    std::ranges::move(more.logged, std::back_inserter(output_.logged));
}

void Recorder::lone_turn_begins(const AgentTable& table, std::uint32_t block) {
    const LoneTurn earlier =
        std::exchange(turn_, {&table, {block * table.block_rows(), (block + 1) * table.block_rows()}});
    if (!has_unseen_writes_ || !listens()) return;
    trackers_[earlier.table->index()].catch_up(*earlier.table, earlier.rows);
    const std::size_t first = acts_.size();
    trackers_[table.index()].find_writes(table, turn_.rows, acts_);
    move_into_latest_call(first);
}

void Recorder::lone_turns_end() {
    const LoneTurn last = std::exchange(turn_, {});
    if (!std::exchange(has_unseen_writes_, false) || !listens()) return;
    trackers_[last.table->index()].catch_up(*last.table, last.rows);
    const std::size_t first = acts_.size();
    find_writes();
    move_into_latest_call(first);
}

void Recorder::move_into_latest_call(std::size_t first) {
    if (first == acts_.size()) return;
    const auto moved = acts_.begin() + static_cast<std::ptrdiff_t>(first);
    auto returned = moved - 1;
    while (!std::holds_alternative<act::Return>(*returned)) --returned;
    std::rotate(returned, moved, acts_.end());
}

void Recorder::tick_ends() {
    is_ending_tick_ = true;
    write_passage(ParcelKind::Tick);
    if (++ticks_since_keyframe_ < options_.keyframe_interval) return catch_up();
    write_keyframe(ParcelKind::Keyframe);
}

void Recorder::begin_alone(const AgentTable& table, Agent agent, Act act) {
    if (!listens() || !keeps_to_itself(table.program())) return begin(std::move(act));
    if (agent != Agent{}) trackers_[table.index()].find_writes(table, {&agent, 1}, acts_);
    note(std::move(act));
}

void Recorder::spawn_or_despawn_ends(const AgentTable& table, Agent agent) {
    if (!listens()) return;
    if (!keeps_to_itself(table.program())) return catch_up();
    trackers_[table.index()].catch_up(table, {&agent, 1});
}

// A thread-safe function keeps to the data of its own agents.
void Recorder::host_call_begins(std::uint32_t function, const detail::Batch& batch) {
    if (!listens() || batch.agents.empty()) return;
    const AgentTable& table = *simulation_.agents().table_of(batch.agents[0]);
    if (simulation_.runner_of(table).host().all()[function].threading == Threading::ThreadSafe) {
        trackers_[table.index()].catch_up(table, batch.agents);
    } else if (has_unseen_writes_) {
        trackers_[turn_.table->index()].catch_up(*turn_.table, turn_.rows);
    } else {
        catch_up();
    }
    note(act::Call::of(table.program().host[function], batch));
}

void Recorder::host_call_ends(std::uint32_t function, const detail::Batch& batch) {
    if (!listens() || batch.agents.empty()) return;
    const AgentTable& table = *simulation_.agents().table_of(batch.agents[0]);
    const auto& [bound, threading] = simulation_.runner_of(table).host().all()[function];
    if (threading == Threading::ThreadSafe) {
        trackers_[table.index()].find_writes(table, batch.agents, acts_);
    } else if (turn_.table != nullptr) {
        trackers_[turn_.table->index()].find_writes(*turn_.table, turn_.rows, acts_);
        has_unseen_writes_ = true;
    } else {
        find_writes();
    }
    for (const auto& [index, why] : *batch.failures)
        note(act::Fail{static_cast<std::uint32_t>(index), why.text, why.file, why.line});
    if (batch.result_shape != nullptr) note(lists_in(batch));
    act::Return returned;
    if (bound.result && batch.results != nullptr && batch.result_shape == nullptr)
        returned.results.assign(static_cast<const char*>(batch.results),
                                batch.agents.size() * bytes_in(*bound.result));
    note(batch.tasks != nullptr ? runs_in(batch) : std::move(returned));
}

void Recorder::catch_up() {
    if (!listens()) return;
    while (trackers_.size() < simulation_.agents().tables().size())
        trackers_.emplace_back(simulation_.context());
    for (const AgentTable* const table : simulation_.agents().tables())
        trackers_[table->index()].catch_up(*table, RowRange());
}

void Recorder::find_writes() {
    if (!listens()) return;
    for (const AgentTable* const table : simulation_.agents().tables())
        trackers_[table->index()].find_writes(*table, RowRange(), acts_);
}

void Recorder::write_passage(ParcelKind kind) {
    if (!status_) return;
    simulation_.take_completions();  // First, as it notes the latest tokens.
    take_output();
    if (!digester_) digester_.emplace(simulation_, WorldDigester::Options{options_.detailed_rows});
    const WorldDigest& digest = digester_->take();
    passage_.outcome = digest;
    passage_.outcome.against(last_digest_);
    last_digest_ = digest;
    const auto is_detailed = [&](const AgentTable* table) {
        return table->storage().rows() <= options_.detailed_rows;
    };
    if (std::ranges::all_of(simulation_.agents().tables(), is_detailed))
        passage_.outcome.hash = hash_without_new_results(simulation_);
    passage_.output = Output::of(std::exchange(output_, {}), options_.detailed_rows);
    std::swap(passage_.acts, acts_);
    acts_.clear();
    writer_.bytes.clear();
    writer_(passage_);
    write(kind, writer_.bytes);
}

void Recorder::write_keyframe(ParcelKind kind) {
    for (const AgentTable* const table : simulation_.agents().tables()) {
        if (status_) status_ = check_recordable(table->program());
    }
    if (!status_) return;
    Keyframe keyframe{.world = capture(simulation_)};
    status_ = check_room_for_dead_rows(keyframe.world);
    if (kind == ParcelKind::Jump) {
        // At the other keyframes, a passage has them already.
        keyframe.world.unreported = capture_reports(simulation_.pending_reports());
        digester_.reset();
    } else {
        keyframe.hash = hash_without_new_results(simulation_);
    }
    for (const auto& runner : simulation_.runners()) keyframe.behaviors.push_back(describe_behavior(*runner));
    // A replay has no use for what tasks keep, and it may be pointers.
    for (SavedPopulation& population : keyframe.world.populations) {
        for (SavedTask& task : population.tasks) task.data.clear();
    }
    write(kind, encode(keyframe));
    jumped_ = false;
    last_digest_ = {};
    ticks_since_keyframe_ = 0;
    catch_up();
}

void Recorder::write(ParcelKind kind, std::string_view body) {
    if (status_) status_ = packer_.add(unwritten_, kind, simulation_.context().ticks, body);
    if (!status_ || !file_) return;
    if (!append_to(*file_, unwritten_)) status_ = file_failure(path_, "write");
    unwritten_.clear();
}

}  // namespace formic::runtime

namespace formic {

Status World::record(std::string_view path, const RecordOptions& options) {
    if (simulation_->busy()) return runtime::Simulation::refuse_while_busy("start a recording");
    if (options.keyframe_interval == 0) return Error("a keyframe interval must be at least 1");
    if (const runtime::Recorder* const earlier = runtime::Recorder::of(*simulation_)) {
        if (!earlier->gives_way) return Error("the world is being recorded already");
        stop_recording();
    }
    simulation_->take_completions();
    auto recorder = std::make_unique<runtime::Recorder>(*simulation_, std::string(path), options);
    if (Status opened = recorder->open(); !opened) return opened;
    simulation_->observers().push_back(std::move(recorder));
    return {};
}

Status World::stop_recording() {
    if (simulation_->busy()) return runtime::Simulation::refuse_while_busy("stop a recording");
    runtime::Recorder* const recorder = runtime::Recorder::of(*simulation_);
    if (recorder == nullptr) return Error("the world is not being recorded");
    Status closed = recorder->close();
    std::erase_if(simulation_->observers(), [&](const auto& observer) { return observer.get() == recorder; });
    return closed;
}

}  // namespace formic
