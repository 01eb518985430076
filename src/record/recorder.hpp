#pragma once

#include <span>
#include <string>
#include <vector>

#include <formic/saving.hpp>

#include "base/output_file.hpp"
#include "record/write_tracker.hpp"
#include "save/parcels.hpp"

namespace formic::runtime {

/// Writes down what the host does to a world. It is called on the world's own thread.
class Recorder {
public:
    /// Brackets an act that runs code, if there is a recorder.
    class Scene {
    public:
        Scene(Recorder* recorder, Act act) : recorder_(recorder) {
            if (recorder_ != nullptr) recorder_->begin(std::move(act));
        }
        Scene(const Scene&) = delete;
        Scene& operator=(const Scene&) = delete;
        ~Scene() {
            if (recorder_ != nullptr) recorder_->catch_up();
        }

    private:
        Recorder* recorder_;
    };

    Recorder(Simulation& simulation, std::string path, RecordOptions options)
        : simulation_(simulation), path_(std::move(path)), options_(std::move(options)) {}

    Status open();
    Status close();

    /// For an act that runs no code.
    void note(Act act);
    void note_creation(const Crowd& crowd, std::span<const Agent> agents);
    void note_completion(const detail::TaskRun& run, detail::TaskResult result);
    /// For a change that has no act. A keyframe is written before any code runs again.
    void jump();

    void begin(Act act);
    void end_tick();
    // These two bracket the spawn or despawn of one agent. For a spawn, `begin_alone` gets `none`.
    void begin_alone(const Crowd& crowd, Agent agent, Act act);
    void end_alone(const Crowd& crowd, Agent agent);
    void begin_call(std::uint32_t function, const detail::Batch& batch);
    void end_call(std::uint32_t function, const detail::Batch& batch);

    [[nodiscard]] std::FILE& file() const { return *file_; }
    [[nodiscard]] const Status& status() const { return status_; }

    bool gives_way = false;  ///< It is a tool's, and ends if the host starts a recording of its own.

private:
    [[nodiscard]] bool listens() const { return !jumped_ && status_; }
    void catch_up();
    void find_writes();
    void write_passage(ParcelHead::Kind kind);
    void write_keyframe(ParcelHead::Kind kind);
    void write(ParcelHead::Kind kind, const std::string& body);

    Simulation& simulation_;
    std::string path_;
    RecordOptions options_;
    FileHandle file_{nullptr, &std::fclose};
    Packer packer_;
    std::string unwritten_;
    Status status_;

    std::vector<WriteTracker> trackers_;  ///< By population.
    std::vector<Act> acts_;
    WorldDigest last_digest_;
    std::uint32_t ticks_since_keyframe_ = 0;
    bool jumped_ = false;
};

}  // namespace formic::runtime
