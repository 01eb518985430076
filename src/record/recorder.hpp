#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include <formic/saving.hpp>

#include "base/output_file.hpp"
#include "record/world_digester.hpp"
#include "record/write_tracker.hpp"
#include "runtime/world/simulation.hpp"
#include "save/bytes.hpp"
#include "save/parcels.hpp"

namespace formic::runtime {

/// Writes down what the host does to a world. It is called on the world's own thread.
class Recorder final : public Observer {
public:
    Recorder(Simulation& simulation, std::string path, RecordOptions options)
        : simulation_(simulation), path_(std::move(path)), options_(std::move(options)) {}

    /// Null unless the world is being recorded.
    static Recorder* of(Simulation& simulation) { return find_observer<Recorder>(simulation.observers()); }

    Status open();
    Status close();

    [[nodiscard]] std::FILE& file() const { return *file_; }
    [[nodiscard]] const Status& status() const { return status_; }

    bool gives_way = false;  ///< It is a tool's, and ends if the host starts a recording of its own.

private:
    /// The rows whose code runs while no other does.
    struct LoneTurn {
        const AgentTable* table = nullptr;
        RowRange rows;
    };

    void agents_created(const AgentTable& table, std::span<const Agent> agents) override;
    void spawn_requested(const AgentTable& table, std::span<const NamedValue> values,
                         const SpawnOptions& options) override {
        note(act::Spawn::of(table.index(), values, options));
    }
    void request_made(const HostRequest& request, std::span<const Word> payload) override {
        note(act::Request::of(request, simulation_.event_types(), payload));
    }
    void param_set(const AgentTable& table, Agent agent, const NamedValue& param) override;
    void global_set(const NamedValue& global) override {
        note(act::SetGlobal{{std::string(global.name), global.value}});
    }
    void param_items_set(const AgentTable& table, Agent agent, std::string_view name,
                         const Items& items) override {
        note(act::SetParamItems{table.index(), agent, {std::string(name), {items}}});
    }
    void global_items_set(std::string_view name, const Items& items) override {
        note(act::SetGlobalItems{{std::string(name), {items}}});
    }
    void given_set(Agent agent, const Variable& variable, bool given) override {
        note(act::SetGiven{agent, variable.name, given});
    }
    void user_value_set(Agent agent, std::uint64_t value) override { note(act::SetUserValue{agent, value}); }
    void pause_set(Agent agent, bool paused) override { note(act::Pause{agent, paused}); }
    void interval_set(Agent agent, std::uint32_t interval) override { note(act::Pace{agent, interval}); }
    void symbol_named(std::string_view text) override { note(act::NameSymbol{std::string(text)}); }
    void task_completed(const detail::TaskRun& run, detail::TaskResult result) override;
    void spawn_begins(const AgentTable& table, std::span<const NamedValue> values,
                      const SpawnOptions& options) override {
        begin_alone(table, {}, act::Spawn::of(table.index(), values, options));
    }
    void despawn_begins(const AgentTable& table, Agent agent) override {
        begin_alone(table, agent, act::Despawn{agent});
    }
    void restart_begins(const AgentTable& table, Agent agent) override {
        begin_alone(table, agent, act::Restart{agent});
    }
    void spawn_or_despawn_ends(const AgentTable& table, Agent agent) override;
    void start_begins() override { begin(act::Start{}); }
    void start_ends() override { catch_up(); }
    void tick_begins(double dt) override { begin(act::Tick{dt}); }
    void lone_turn_begins(const AgentTable& table, std::uint32_t block) override;
    void lone_turns_end() override;
    void tick_ends() override;
    /// A keyframe is written before any code runs again.
    void world_replaced() override;
    void reports_shown() override;
    void world_ends() override { close(); }
    [[nodiscard]] bool needs_host_calls_in_order() const override { return true; }
    void host_call_begins(std::uint32_t function, const detail::Batch& batch) override;
    void host_call_ends(std::uint32_t function, const detail::Batch& batch) override;

    /// For an act that runs no code.
    void note(Act act);
    void begin(Act act);
    /// For an act that runs the code of one agent, which for a spawn is `none`.
    void begin_alone(const AgentTable& table, Agent agent, Act act);
    [[nodiscard]] bool listens() const { return !jumped_ && status_; }
    void catch_up();
    void find_writes();
    /// Moves the acts from this one on into the latest call of a host function.
    void move_into_latest_call(std::size_t first);
    void take_output();
    void write_passage(ParcelHead::Kind kind);
    void write_keyframe(ParcelHead::Kind kind);
    void write(ParcelHead::Kind kind, std::string_view body);

    Simulation& simulation_;
    std::string path_;
    RecordOptions options_;
    FileHandle file_{nullptr, &std::fclose};
    Packer packer_{Packer::Effort::Least};
    std::string unwritten_;
    Status status_;

    std::vector<WriteTracker> trackers_;  ///< By population.
    std::vector<Act> acts_;
    SavedReports output_;          ///< Since the latest passage, as far as it has been taken.
    bool is_ending_tick_ = false;  ///< The reports that are about to be shown have been written.
    LoneTurn turn_;
    /// A host function may have written to rows outside `turn_`. Those are compared just before their own
    /// code runs, as comparing all rows after each call would take the square of their number.
    bool has_unseen_writes_ = false;

    std::optional<WorldDigester> digester_;
    WorldDigest last_digest_;
    // These keep their memory from tick to tick.
    Passage passage_;
    ByteWriter writer_;
    std::uint32_t ticks_since_keyframe_ = 0;
    bool jumped_ = false;
};

}  // namespace formic::runtime
