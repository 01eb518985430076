#include "record/player.hpp"

#include <algorithm>
#include <limits>
#include <map>

#include <fmt/core.h>

#include "record/comparison.hpp"
#include "record/explainer.hpp"
#include "record/host_playback.hpp"
#include "record/recording_file.hpp"
#include "runtime/world/internals.hpp"
#include "save/rebuild.hpp"

namespace formic {

using replay::RecordingFile;

class replay::Player {
public:
    Player(std::shared_ptr<const RecordingFile> source, std::span<const Program> replacements,
           CompileOrigin compile)
        : recording(std::move(source)),
          parcels_(recording->parcels()),
          replacements_(replacements.begin(), replacements.end()),
          compile_origin_(std::move(compile)) {}

    static Replay wrap(std::unique_ptr<Player> player) { return Replay(std::move(player)); }

    /// Starts from a keyframe, in a new world.
    Status jump_to(std::size_t index) {
        auto keyframe = recording->read<runtime::Keyframe>(parcels_[index]);
        if (!keyframe) return keyframe.error();
        if (!keyframe->world.is_sound() || keyframe->world.populations.size() != keyframe->behaviors.size())
            return recording->damaged_at(parcels_[index].head.tick);
        World fresh;
        runtime::Explainer::of(runtime::simulation_of(fresh))
            .follow(runtime::Explainer::of(runtime::simulation_of(world)).followed());
        fresh.set_tracing(runtime::simulation_of(world).context().tracing);
        std::map<std::string_view, Program> by_name;
        for (const runtime::Keyframe::Behavior& behavior : keyframe->behaviors) {
            const auto program = compile(behavior.source);
            if (!program) return program.error();
            const auto other = std::find_if(replacements_.begin(), replacements_.end(),
                                            [&](const Program& p) { return p.name() == program->name(); });
            const auto population = fresh.add(other != replacements_.end() ? *other : *program);
            if (!population) return population.error();
            playback_.bind(*population, behavior.bound);
            by_name.emplace(program->name(), *program);
        }
        if (const auto loaded =
                runtime::load_keyframe(runtime::simulation_of(fresh), std::move(keyframe->world));
            !loaded)
            return error_in(recording->path(), loaded.error().diagnostics().front().text);
        world = std::move(fresh);
        recorded_.clear();
        for (const Population* population : world.populations())
            recorded_.push_back(by_name.at(population->program().name()));
        last_digest_ = {};
        difference.reset();
        next_ = index + 1;
        return {};
    }

    /// A behaviour may have been added in any jump.
    Status check_replacements() const {
        std::vector<Program> unknown = replacements_;
        for (const RecordingFile::Parcel& parcel : parcels_) {
            if (unknown.empty() || parcel.head.kind != RecordingFile::Kind::Jump) continue;
            const auto keyframe = recording->read<runtime::Keyframe>(parcel);
            if (!keyframe) return keyframe.error();
            for (const runtime::SavedPopulation& saved : keyframe->world.populations)
                std::erase_if(unknown, [&](const Program& program) {
                    return program.name() == saved.description.name;
                });
        }
        if (unknown.empty()) return {};
        return error_at(runtime::ProgramData::of(unknown[0]).where,
                        fmt::format("the recording has no behaviour called '{}'", unknown[0].name()));
    }

    [[nodiscard]] bool finished() const {
        return std::all_of(parcels_.begin() + static_cast<std::ptrdiff_t>(next_), parcels_.end(),
                           [](const RecordingFile::Parcel& parcel) {
                               return parcel.head.kind == RecordingFile::Kind::Keyframe ||
                                      parcel.head.kind == RecordingFile::Kind::End;
                           });
    }

    Status step() {
        if (difference) return error_in(recording->path(), difference->text);
        if (finished()) return error_in(recording->path(), "the recording has ended");
        for (bool ticked = false; !ticked && !finished();) {
            ticked = parcels_[next_].head.kind == RecordingFile::Kind::Tick;
            if (Status played = play_next(); !played) return played;
        }
        return {};
    }

    Status seek(std::uint64_t tick) {
        auto found =
            std::find_if(parcels_.rbegin(), parcels_.rend(), [&](const RecordingFile::Parcel& parcel) {
                return parcel.head.tick == tick && parcel.head.kind == RecordingFile::Kind::Tick;
            });
        if (found == parcels_.rend())
            found =
                std::find_if(parcels_.rbegin(), parcels_.rend(), [&](const RecordingFile::Parcel& parcel) {
                    return parcel.head.tick == tick && parcel.head.kind == RecordingFile::Kind::Jump;
                });
        if (found == parcels_.rend())
            return error_in(recording->path(),
                            fmt::format("the recording has no tick {}; it goes from {} to {}", tick,
                                        ticks().first, ticks().second));
        const auto target = static_cast<std::size_t>(parcels_.rend() - found) - 1;
        // Comparing takes longer than a tick, and if the last is as recorded, the others do not matter.
        if (replacements_.empty() && play_up_to(target, false)) return {};
        return play_up_to(target, true);
    }

    [[nodiscard]] std::pair<std::uint64_t, std::uint64_t> ticks() const {
        const auto [first, last] =
            std::minmax_element(parcels_.begin(), parcels_.end(),
                                [](const auto& a, const auto& b) { return a.head.tick < b.head.tick; });
        return {first->head.tick, last->head.tick};
    }

    std::shared_ptr<const RecordingFile> recording;
    World world;
    std::optional<Difference> difference;

private:
    Result<Program> compile(const runtime::Keyframe::Source& source) {
        std::string key = runtime::encode(source);
        if (const auto known = compiled_.find(key); known != compiled_.end()) return known->second;
        runtime::Origin origin{{}, source.given, source.own, source.on_disk};
        for (const auto& [path, name, text] : source.files)
            origin.files.push_back({path, std::make_shared<SourceFile>(name, text)});
        auto program = compile_origin_(origin);
        if (program) compiled_.emplace(std::move(key), *program);
        return program;
    }

    [[nodiscard]] std::size_t keyframe_before(std::size_t index) const {
        while (!parcels_[index].is_keyframe()) --index;
        return index;
    }

    Status play_up_to(std::size_t target, bool compares_all) {
        // A keyframe on the way has what the recorded behaviours made of it.
        Status status = jump_to(replacements_.empty() ? keyframe_before(target) : 0);
        while (status && next_ <= target) status = play_next(compares_all || next_ == target);
        return status;
    }

    Status play_next(bool compares = true) {
        const RecordingFile::Parcel& parcel = parcels_[next_];
        if (parcel.head.kind == RecordingFile::Kind::Jump) return jump_to(next_);
        if (parcel.is_keyframe()) {
            ++next_;
            last_digest_ = {};
            return {};
        }
        auto passage = recording->read<runtime::Passage>(parcel);
        if (!passage) return passage.error();
        ++next_;
        passage->outcome.against(last_digest_);
        last_digest_ = std::move(passage->outcome);
        difference = playback_.perform(passage->acts);
        if (!difference && compares) {
            difference = replay::compare(world, last_digest_, recorded_, !replacements_.empty());
            if (difference && difference->agent == Agent{}) look_ahead_for_agent(*difference);
        }
        if (!difference) return {};
        difference->tick = parcel.head.tick;
        difference->text =
            fmt::format("{} tick {}, {}", parcel.head.kind == RecordingFile::Kind::Tick ? "in" : "after",
                        parcel.head.tick, difference->text);
        return error_in(recording->path(), difference->text);
    }

    /// Runs a copy of the world on to the next keyframe, which has every row.
    void look_ahead_for_agent(Difference& found) {
        Player runner(recording, replacements_, compile_origin_);
        if (!runner.jump_to(keyframe_before(next_ - 1)) ||
            !runtime::load_keyframe(runtime::simulation_of(runner.world),
                                    runtime::capture(runtime::simulation_of(world))))
            return;
        std::size_t index = next_;
        for (; index < parcels_.size() && !parcels_[index].is_keyframe(); ++index) {
            const auto passage = recording->read<runtime::Passage>(parcels_[index]);
            if (!passage || runner.playback_.perform(passage->acts)) return;
        }
        Player original(recording, {}, compile_origin_);
        if (index == parcels_.size() || parcels_[index].head.kind == RecordingFile::Kind::Jump ||
            !original.jump_to(index))
            return;
        const auto digest = runtime::WorldDigest::of(runtime::simulation_of(original.world),
                                                     std::numeric_limits<std::uint32_t>::max());
        const auto later = replay::compare(runner.world, digest, original.recorded_, !replacements_.empty());
        if (!later || later->agent == Agent{}) return;
        found.behavior = later->behavior;
        found.agent = later->agent;
        found.text += fmt::format("; at the keyframe of tick {}, {}", parcels_[index].head.tick, later->text);
    }

    std::span<const RecordingFile::Parcel> parcels_;
    std::vector<Program> replacements_;
    CompileOrigin compile_origin_;
    std::map<std::string, Program> compiled_;  // By their sources.
    std::vector<Program> recorded_;            // For each population.
    replay::HostPlayback playback_{world};
    runtime::WorldDigest last_digest_;
    std::size_t next_ = 0;
};

Result<Replay> replay::open(std::string_view path, std::span<const Program> replacements,
                            CompileOrigin compile) {
    auto recording = RecordingFile::open(std::string(path));
    if (!recording) return recording.error();
    auto player = std::make_unique<Player>(std::make_shared<const RecordingFile>(std::move(*recording)),
                                           replacements, std::move(compile));
    if (const Status started = player->jump_to(0); !started) return started.error();
    if (const Status known = player->check_replacements(); !known) return known.error();
    return Player::wrap(std::move(player));
}

Replay::Replay(std::unique_ptr<replay::Player> player) : player_(std::move(player)) {}
Replay::Replay(Replay&& other) noexcept = default;
Replay& Replay::operator=(Replay&& other) noexcept = default;
Replay::~Replay() = default;

World& Replay::world() {
    return player_->world;
}

std::uint64_t Replay::first_tick() const {
    return player_->ticks().first;
}

std::uint64_t Replay::last_tick() const {
    return player_->ticks().second;
}

bool Replay::cut_short() const {
    return player_->recording->parcels().back().head.kind != RecordingFile::Kind::End;
}

const std::string& Replay::note() const {
    return player_->recording->note();
}

bool Replay::finished() const {
    return player_->finished();
}

Status Replay::step() {
    return player_->step();
}

Status Replay::seek(std::uint64_t tick) {
    return player_->seek(tick);
}

const std::optional<Difference>& Replay::difference() const {
    return player_->difference;
}

}  // namespace formic
